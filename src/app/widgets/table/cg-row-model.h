/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The list model and the selection model of a table.
 *
 * It owns an outline, makes a CgRowItem for a row when someone asks for it, and reports opening and
 * closing as the rows that came or went. It keeps the selection itself, because GtkMultiSelection
 * would make an object for each of a million selected rows. Only the main thread may use it.
 *
 * GTK makes the widgets of some 200 rows at once, which is too slow for one frame. So a list that
 * grows from only a few rows does so in steps: the rows are all in the outline at once, but only
 * the first of them are "listed", that is, known to GTK. Positions are the same in both. Dropping
 * that many widgets is as slow, so a list that shrinks to a few rows is followed by blank ones,
 * which go in steps too.
 *
 * Its signal "picked" says that the user has selected one row, which is now the current one. */
#pragma once

#include "app/widgets/table/cg-row-item.h"
#include "app/widgets/table/cg-row-marks.h"

/* How many rows of a list have widgets, whatever the height of the view. */
#define CG_ROWS_WITH_WIDGETS 205

#define CG_TYPE_ROW_MODEL (cg_row_model_get_type ())
G_DECLARE_FINAL_TYPE (CgRowModel, cg_row_model, CG, ROW_MODEL, GObject)

CgRowModel *cg_row_model_new (void);

/* The model owns what these three return, which holds until its next change. The outline may be
 * NULL, and a row is NULL past the end. */
const CgOutline *cg_row_model_get_outline (CgRowModel *model);
const CgOutlineItem *cg_row_model_get_row (CgRowModel *model, guint32 position);
const CgRowMarks *cg_row_model_get_marks (CgRowModel *model);

guint cg_row_model_count_listed (CgRowModel *model);

/* Takes the remaining steps at once. */
void cg_row_model_list_all (CgRowModel *model);

/* A number that changes whenever the rows or their marks do. A job that started from an earlier
 * revision has missed something that the user did. */
guint cg_row_model_get_revision (CgRowModel *model);

/* Replaces all rows, in two calls with no turn of the main loop between them. The first takes
 * @outline, which may be NULL, and @marks. The items that GTK holds get the new rows of their
 * positions, and only the difference in length is reported: styling and measuring a widget for each
 * new item would stall the frame. The second call starts to remove the places that are left over.
 *
 * A view that scrolls to the new rows between the calls keeps all its widgets. */
void cg_row_model_begin_replacing (CgRowModel *model, CgOutline *outline, CgRowMarks marks);
void cg_row_model_end_replacing (CgRowModel *model);

/* Opens a closed row with what cg_outline_new_below() made for it, and empties @below. */
void cg_row_model_open (CgRowModel *model, guint32 position, CgOutline *below);

/* Closes an open row. If that hides the current row, the closed one is picked in its place. */
void cg_row_model_close (CgRowModel *model, guint32 position);

/* Makes one row the current one, the cursor and all of the selection, without emitting "picked".
 * CG_NONE selects nothing. */
void cg_row_model_select_only (CgRowModel *model, guint32 position);

void cg_row_model_set_cursor (CgRowModel *model, guint32 position);

/* While the selection is locked, the model ignores GTK's requests to change it. */
void cg_row_model_lock_selection (CgRowModel *model, gboolean is_locked);
