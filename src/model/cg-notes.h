/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user has written about functions and ranges of time. A list of notes is a GPtrArray of
 * CgNote that owns them. Any thread may call these. */
#pragma once

#include "model/cg-function-key.h"

typedef struct
{
  CgFunctionKey *function; /* NULL for a note on a range */
  gint64 from;             /* of that range */
  gint64 until;
  char *text; /* valid UTF-8 */
} CgNote;

#define CG_NOTES_TYPE "a(m" CG_FUNCTION_KEY_TYPE "xxs)"

GPtrArray *cg_notes_new (void);

/* Whether both are pinned to the same function or range. */
gboolean cg_note_has_same_subject (const CgNote *a, const CgNote *b);

/* Copies @note into the list, in place of one on the same subject. An empty text only removes. */
void cg_notes_set (GPtrArray *notes, const CgNote *note);

/* Returns a floating variant of CG_NOTES_TYPE. */
GVariant *cg_notes_to_variant (const GPtrArray *notes);

/* @variant must be of that type, or NULL for no notes. */
GPtrArray *cg_notes_from_variant (GVariant *variant);
