/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One row of a table, as its list model hands it to GTK.
 *
 * An item follows its row as others open and close. When all rows are replaced, it keeps its
 * position instead, and gets the row there. It holds a reference to the row's data, so it can still
 * be read after the row has left the list. Only the main thread may use it. */
#pragma once

#include "analysis/rows/cg-outline.h"

#define CG_TYPE_ROW_ITEM (cg_row_item_get_type ())
G_DECLARE_FINAL_TYPE (CgRowItem, cg_row_item, CG, ROW_ITEM, GObject)

/* The item owns what this returns. Its signal "changed" says that the row has opened, closed, been
 * replaced or left the table. */
const CgOutlineItem *cg_row_item_get_row (CgRowItem *item);

/* Where the row is now, or CG_NONE once it has left the table. */
guint32 cg_row_item_get_position (CgRowItem *item);

/* The rest is for CgRowModel alone. */
CgRowItem *cg_row_item_new (const CgOutlineItem *row, guint32 position);
CgRowItem *cg_row_item_new_blank (void); /* It has no row, and its position is CG_NONE. */
void cg_row_item_set_position (CgRowItem *item, guint32 position);
void cg_row_item_set_row (CgRowItem *item,
                          const CgOutlineItem *row); /* The old row's outline must still exist. */
void cg_row_item_set_open (CgRowItem *item, gboolean is_open);

static inline gboolean
cg_row_has_children (const CgOutlineItem *row)
{
  return (row->rows->flags[row->row] & CG_ROW_HAS_CHILDREN) != 0;
}

/* It is NULL unless the row is a function whose module is known. */
static inline const char *
cg_row_get_module (const CgOutlineItem *row)
{
  return cg_row_is_function (row)
             ? cg_aggregate_get_function (row->rows->aggregate, cg_row_get_function (row))->module
             : NULL;
}
