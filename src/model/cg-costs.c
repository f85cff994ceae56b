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
