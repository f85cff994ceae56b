/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs for the rows of some table: a column for each metric. A column is only as long as its last
 * cost needs, so a metric that a table does not use takes no memory. Zeroed, it is empty. */
#pragma once

#include "base/containers/cg-vec.h"

typedef struct
{
  CG_VEC (CgNumbers) columns;
  gboolean has_overflowed; /* some sum left 64 bits */
} CgCosts;

void cg_costs_make_room (CgCosts *costs, guint metric, guint32 row);
void cg_costs_clear (CgCosts *costs);

/* Returns a table with columns of its own. */
CgCosts cg_costs_copy (const CgCosts *costs);

void cg_costs_multiply (CgCosts *costs, guint metric, gint64 factor);

/* Sets the error for a sum that leaves 64 bits, and returns FALSE. */
gboolean cg_fail_overflow (GError **error);

static inline void
cg_costs_add (CgCosts *costs, guint metric, guint32 row, gint64 value)
{
  gint64 *cell;

  if (value == 0)
    return;
  if (G_UNLIKELY (metric >= costs->columns.len || row >= costs->columns.data[metric].len))
    cg_costs_make_room (costs, metric, row);
  cell = &costs->columns.data[metric].data[row];
  costs->has_overflowed |= __builtin_add_overflow (*cell, value, cell);
}

/* Rows past the column's end cost 0. The costs stay the table's. */
static inline CgNumbers
cg_costs_get_column (const CgCosts *costs, guint metric)
{
  return metric < costs->columns.len ? costs->columns.data[metric] : (CgNumbers){ 0 };
}

static inline gint64
cg_costs_get (const CgCosts *costs, guint metric, guint32 row)
{
  CgNumbers column = cg_costs_get_column (costs, metric);

  return row < column.len ? column.data[row] : 0;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgCosts, cg_costs_clear)
