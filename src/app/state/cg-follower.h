/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Watches the files that a document has open or has failed to read. One that is still being written
 * is read again and again, with pauses that keep the work to a fifth of one processor. Only the
 * main loop may use it. Signal: "changed" (CgChanges). */
#pragma once

#include "app/state/cg-navigation.h"

typedef enum
{
  CG_FILES_AT_REST,
  CG_FILES_GROWING,
  CG_FILES_REPLACED, /* What is open is no longer on disk, so it is not read again unasked. */
} CgFilesState;

#define CG_TYPE_FOLLOWER (cg_follower_get_type ())
G_DECLARE_FINAL_TYPE (CgFollower, cg_follower, CG, FOLLOWER, GObject)

/* It keeps references to both. */
CgFollower *cg_follower_new (CgDocument *document, CgNavigation *navigation);

CgFilesState cg_follower_get_state (const CgFollower *self);

/* Leaves a growing file alone until it is read again. It then counts as replaced. */
void cg_follower_stop (CgFollower *self);
