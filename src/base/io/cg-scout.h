/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A scout decodes a part of an input ahead of its reader, so that a second core shares the work. */
#pragma once

#include "base/cg-text.h"

#define CG_SCOUT_ROOM (512 << 10)

/* Writes notes on @bytes into the CG_SCOUT_ROOM bytes at @notes, and returns their size. What a
 * note is, is between the scout and its reader.
 *
 * @bytes may begin and end anywhere in the input. A scout runs on whichever thread has time, so it
 * must depend on nothing else. */
typedef gsize (*CgScout) (CgText bytes, gpointer notes);
