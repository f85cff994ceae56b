/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows of a table that the user has marked, and the means to find them again after a sort, a
 * search or a filter has made a new outline. One thread owns each of these structs at a time. */
#pragma once

#include "analysis/rows/cg-outline.h"

#include <gtk/gtk.h>

/* Positions in one outline. The struct owns its bitset. */
typedef struct
{
  GtkBitset *selected;
  guint32 current; /* The row that was last picked by itself, or CG_NONE. */
  guint32 cursor; /* The row that keys act on, or CG_NONE. Shift and Ctrl part it from `current`. */
} CgRowMarks;

/* Marks one row in all three ways, or no row if @position is CG_NONE. */
CgRowMarks cg_row_marks_new (guint32 position);
void cg_row_marks_clear (CgRowMarks *marks);

/* The marked rows and their ancestors, in a form that no longer depends on their outline. */
typedef struct _CgSavedMarks CgSavedMarks;

/* This only copies, so that it is quick enough for the main thread. */
CgSavedMarks *cg_saved_marks_new (const CgOutline *outline, const CgRowMarks *marks);
void cg_saved_marks_free (CgSavedMarks *saved);

/* Finds the rows in another outline of the same profile set, by their paths from a root. A row that
 * @outline lacks loses its marks. This looks at every row, so call it in a job. */
CgRowMarks cg_saved_marks_find (const CgSavedMarks *saved, const CgOutline *outline);
