/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A table or a tree of rows, which it sorts, searches and opens in jobs.
 *
 * A table whose role is not CG_TABLE_SIDE follows the window's selection and search, and sets the
 * selection when the user picks a row. Only the main thread may use it. */
#pragma once

#include "app/widgets/cg-view.h"
#include "app/widgets/table/cg-row-model.h"
#include "app/widgets/table/cg-table-columns.h"

#define CG_TYPE_TABLE (cg_table_get_type ())
G_DECLARE_FINAL_TYPE (CgTable, cg_table, CG, TABLE, CgView)

/* A new table is a side table. Set the role before the rows. */
void cg_table_set_role (CgTable *table, CgTableRole role);

/* Has the table ask for the height of its rows, so that tables above each other share the space by
 * need. */
void cg_table_fit_height (CgTable *table);

/* @title names the table for a screen reader, and heads the first column of a side table.
 * @when_empty, which may be NULL, is what the table says when it has no rows. Both are copied. */
void cg_table_set_texts (CgTable *table, const char *title, const char *when_empty);

/* Adds a reference to @rows, which may be NULL. The old rows stay on show until the new ones are
 * sorted. Except in a side table, rows that were open or selected stay so. */
void cg_table_set_rows (CgTable *table, CgRowSet *rows);

/* Shows another metric than the window's, until it is set to CG_CHOSEN_METRIC. Set it before the
 * rows. */
void cg_table_set_metric (CgTable *table, guint metric);

/* Has percentages and bars be of @whole, or with 0 of the total. It does not apply to a comparison.
 */
void cg_table_set_whole (CgTable *table, gint64 whole);

/* The table owns what these return. */
CgRowModel *cg_table_get_model (CgTable *table);
GtkColumnView *cg_table_get_column_view (CgTable *table);
