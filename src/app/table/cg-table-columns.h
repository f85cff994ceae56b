/* Which columns a table has. */
#pragma once

#include "analysis/cg-column.h"

typedef enum
{
  CG_TABLE_TOP_DOWN,
  CG_TABLE_BOTTOM_UP,
  CG_TABLE_FUNCTIONS,
  CG_TABLE_SIDE, /* a short list beside another view: callers, callees, lines, a bar's functions */
} CgTableRole;

/* Stands for the table's metric, so that a change of metric keeps the columns. */
#define CG_CHOSEN_METRIC CG_NONE

typedef struct
{
  CgColumn column;
  gboolean has_bar;
  gboolean has_percent;
  guint width;    /* in characters; 0 takes what is spare */
  guint priority; /* the highest numbers go first where space is short; 0 never goes */
} CgTableColumn;

typedef CG_VEC (CgTableColumn) CgTableColumns;

static inline CgColumn
cg_table_column_resolve (const CgTableColumn *self, guint metric)
{
  return (CgColumn){ self->column.measure, self->column.side,
                     self->column.metric == CG_CHOSEN_METRIC ? metric : self->column.metric };
}

/* Those that fit into @width characters. */
CgTableColumns cg_table_columns_choose (CgRows *rows, CgTableRole role, guint metric, guint width);

char *cg_table_column_dup_title (const CgTableColumn *column, const CgRows *rows, guint metric);

/* The optional columns are remembered for each format. Each has a key, and in the menu the action
 * "table.column-KEY"; @actions gets those actions. */
GMenuModel *cg_table_columns_new_menu (CgRows *rows, GActionMap *actions);
