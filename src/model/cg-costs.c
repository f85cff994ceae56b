/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-costs.h"

void
cg_costs_make_room (CgCosts *costs, guint metric, guint32 row)
{
  cg_vec_extend (&costs->columns, metric + 1, 0);
  cg_vec_extend (&costs->columns.data[metric], (gsize) row + 1, 0);
}

void
cg_costs_clear (CgCosts *costs)
{
  for (gsize i = 0; i < costs->columns.len; i++)
    cg_vec_clear (&costs->columns.data[i]);
  cg_vec_clear (&costs->columns);
}

CgCosts
cg_costs_copy (const CgCosts *costs)
{
  CgCosts copy = { .has_overflowed = costs->has_overflowed };

  for (gsize i = 0; i < costs->columns.len; i++)
    {
      CgNumbers column = costs->columns.data[i];

      column.data = g_memdup2 (column.data, column.len * sizeof *column.data);
      column.capacity = column.len;
      cg_vec_push (&copy.columns, column);
    }
  return copy;
}

void
cg_costs_multiply (CgCosts *costs, guint metric, gint64 factor)
{
  CgNumbers column = cg_costs_get_column (costs, metric);

  for (gsize i = 0; i < column.len; i++)
    costs->has_overflowed |= __builtin_mul_overflow (column.data[i], factor, &column.data[i]);
}

gboolean
cg_fail_overflow (GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED, _ ("A sum of costs does not fit into 64 bits"));
}
