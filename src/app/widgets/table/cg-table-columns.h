/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Chooses the columns of a table. Only the main thread may call these, as they read the settings.
 */
#pragma once

#include "analysis/rows/cg-column.h"

typedef enum
{
  CG_TABLE_TOP_DOWN,
  CG_TABLE_BOTTOM_UP,
  CG_TABLE_FUNCTIONS,
  CG_TABLE_SIDE, /* A short list beside another view, such as callers, callees or lines. */
} CgTableRole;

/* Stands for the table's metric, so that a change of metric keeps the columns. */
#define CG_CHOSEN_METRIC CG_NONE

typedef struct
{
  CgColumn column;
  gboolean has_bar;
  gboolean has_percent;
  guint width;    /* In characters. A column of width 0 takes the spare room. */
  guint priority; /* Where room is short, the highest number is dropped first, and 0 never. */
} CgTableColumn;

typedef CG_VEC (CgTableColumn) CgTableColumns;

/* Puts @metric in the place of CG_CHOSEN_METRIC. */
static inline CgColumn
cg_table_column_resolve (const CgTableColumn *self, guint metric)
{
  return (CgColumn){ self->column.measure, self->column.side,
                     self->column.metric == CG_CHOSEN_METRIC ? metric : self->column.metric };
}

/* Returns the columns that fit into @width characters. The caller clears the vector. */
CgTableColumns cg_table_columns_choose (CgRowSet *rows, CgTableRole role, guint metric,
                                        guint width);

/* The caller frees the title. */
char *cg_table_column_dup_title (const CgTableColumn *column, const CgRowSet *rows, guint metric);

/* Returns a new menu that turns the optional columns on and off, which is remembered for each
 * format. It adds the menu's actions, "table.column-NAME", to @actions. */
GMenuModel *cg_table_columns_new_menu (CgRowSet *rows, GActionMap *actions);

/* @metric, followed by the other metrics that the user has chosen to see. The caller clears the
 * list. */
CgIds cg_table_columns_list_metrics (const CgAggregate *aggregate, guint metric);
