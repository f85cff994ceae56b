/* One cell of a table. A view keeps thousands of them, so it is a single widget that has a constant
 * size and shapes its text only when it is drawn. */
#pragma once

#include "app/cg-state.h"
#include "app/table/cg-row-model.h"
#include "app/table/cg-table-columns.h"

/* What the cells of one table share. Reference counted; the table empties it when it goes. */
typedef struct
{
  CgRowModel *model;
  CgState *state;
  guint metric;      /* the one that the outline was made for */
  double bar_whole;  /* the cost that fills a bar */
  gboolean is_tree;  /* leaves room for arrows */
  GHashTable *cells; /* all that exist */
} CgCellContext;

#define CG_TYPE_CELL (cg_cell_get_type ())
G_DECLARE_FINAL_TYPE (CgCell, cg_cell, CG, CELL, GtkWidget)

CgCellContext *cg_cell_context_new (CgRowModel *model);
void cg_cell_context_unref (CgCellContext *context);

/* Makes the cells of one column. */
GtkListItemFactory *cg_cell_factory_new (CgCellContext *context, const CgTableColumn *column);

/* Shows what the outline now has at each cell's position. */
void cg_cell_context_refresh (CgCellContext *context);

/* The name cell of a row, if that has widgets now; else NULL. */
CgCell *cg_cell_context_find (CgCellContext *context, guint32 position);

/* Whether any row has been given its place yet. */
gboolean cg_cell_context_is_laid_out (CgCellContext *context);

/* CG_NONE while it shows no row. */
guint32 cg_cell_get_position (CgCell *cell);

gboolean cg_cell_has_arrow_at (CgCell *cell, double x);
