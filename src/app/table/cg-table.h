/* A table or tree of rows, sorted, searched and opened in jobs. A table that is not CG_TABLE_SIDE
 * follows the state's selection and search, and sets the selection. */
#pragma once

#include "app/cg-view.h"
#include "app/table/cg-row-model.h"
#include "app/table/cg-table-columns.h"

#define CG_TYPE_TABLE (cg_table_get_type ())
G_DECLARE_FINAL_TYPE (CgTable, cg_table, CG, TABLE, CgView)

void cg_table_set_role (CgTable *table, CgTableRole role);

/* Has it ask for the height of its rows, so that tables above each other share by need. */
void cg_table_fit_height (CgTable *table);

/* What the first column and the table as a whole are called, and what it says when it has no rows.
 */
void cg_table_set_texts (CgTable *table, const char *title, const char *when_empty);

/* The old rows stay on show until the new ones are sorted. Open rows stay open. @rows may be NULL.
 */
void cg_table_set_rows (CgTable *table, CgRows *rows);

/* Shows another metric than the state's; CG_CHOSEN_METRIC goes back to that. Set it before the
 * rows. */
void cg_table_set_metric (CgTable *table, guint metric);

CgRowModel *cg_table_get_model (CgTable *table);
GtkColumnView *cg_table_get_column_view (CgTable *table);
