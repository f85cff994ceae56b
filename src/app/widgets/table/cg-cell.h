/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One cell of a table, which draws one column of the row item that GTK has bound it to.
 *
 * A view keeps thousands of cells, so each is a single widget that has a constant size and shapes
 * its text only when it is drawn. Only the main thread may use them. */
#pragma once

#include "app/state/cg-models.h"
#include "app/widgets/table/cg-row-model.h"
#include "app/widgets/table/cg-table-columns.h"

#include <gtk/gtk.h>

/* What the cells of one table share. The table, its factories and its cells each hold a reference,
 * because GTK may free a cell after the table. The table sets the first six fields. */
typedef struct
{
  CgModels *models;     /* The table keeps it alive, and pauses the cells before it lets go. */
  CgRowModel *model;    /* Likewise. */
  guint metric;         /* The metric that the rows were sorted and prepared for. */
  double full_bar_cost; /* The cost that fills a bar. */
  gint64 whole;         /* The cost that is 100%, or 0 for the total. */
  gboolean is_tree;     /* Names leave room for an arrow. */
  gboolean is_paused;
  GHashTable *cells; /* All cells that exist. It holds no references. */
  GHashTable *names; /* The names of some rows, by position, as of the model's `names_revision`. */
  guint names_revision;
} CgCellContext;

#define CG_TYPE_CELL (cg_cell_get_type ())
G_DECLARE_FINAL_TYPE (CgCell, cg_cell, CG, CELL, GtkWidget)

CgCellContext *cg_cell_context_new (void);
void cg_cell_context_unref (CgCellContext *context);

/* Returns a factory for the cells of one column. It copies @column. */
GtkListItemFactory *cg_cell_factory_new (CgCellContext *context, const CgTableColumn *column);

/* Keeps all cells from reading their rows until the next refresh. */
void cg_cell_context_pause (CgCellContext *context);

/* Has all cells read their rows again, after the context or the way to show names has changed. */
void cg_cell_context_refresh (CgCellContext *context);

/* What a cell would draw for any row: its text, or NULL for a dash, and the percentage after a
 * cost. The caller frees them. */
char *cg_cell_context_dup_text (const CgCellContext *context, const CgOutlineItem *item,
                                CgColumn column, CgStyle style);
char *cg_cell_context_dup_percent (const CgCellContext *context, const CgOutlineItem *item,
                                   CgColumn column);

/* These return the name cell of a row, or NULL if the row has no widgets now. */
CgCell *cg_cell_context_find (CgCellContext *context, guint32 position);
CgCell *cg_cell_context_find_in (CgCellContext *context, GtkWidget *row_widget);

/* The row that the cell shows, which the cell owns, or NULL if it shows none. */
const CgOutlineItem *cg_cell_get_row (CgCell *cell);

/* The position of that row, or CG_NONE. */
guint32 cg_cell_get_position (CgCell *cell);

/* What the cell shows of its row. */
CgColumn cg_cell_get_column (CgCell *cell);

/* Returns the text that the cell draws, which the caller frees, or NULL where it draws a dash. The
 * cell must show a row. */
char *cg_cell_dup_text (CgCell *cell);

/* The percentage that a cell draws after a cost. The caller frees it. */
char *cg_cell_dup_percent (CgCell *cell);

/* GTK's widget for the whole row, which takes the focus. It is NULL while GTK assembles the row. */
GtkWidget *cg_cell_get_row_widget (CgCell *cell);

/* Whether the arrow that opens and closes the row is at @x in the cell. */
gboolean cg_cell_has_arrow_at (CgCell *cell, double x);
