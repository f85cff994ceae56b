/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/tables/cg-callers-callees.h"

#include "analysis/rows/cg-row-set-builder.h"
#include "analysis/rows/tables/cg-cycles.h"

typedef struct
{
  CgRowSetBuilder builder;
  CgDirection direction;
} Neighbours;

static void
add_calls (const CgCallPart *part, gpointer data)
{
  Neighbours *self = data;
  const CgAggregate *aggregate = self->builder.aggregate;
  CgFunctionId neighbour = self->direction == CG_TOP_DOWN ? part->callee : part->caller;
  guint32 n_known = self->builder.functions.len;
  guint32 row = cg_row_set_builder_row (&self->builder, neighbour, neighbour, part->side);
  guint32 *flags = &self->builder.flags.data[row];

  cg_row_set_builder_add_calls (&self->builder, row, part);
  if (aggregate->model->find_cycle (aggregate, part->side, neighbour) != CG_NONE)
    *flags |= CG_ROW_IN_CYCLE;
  /* In a comparison, a call that is outside a cycle on either side has a cost to show. */
  if (!part->is_within_cycle)
    *flags &= ~CG_ROW_NO_TOTAL;
  else if (row == n_known)
    *flags |= CG_ROW_NO_TOTAL;
}

CgRowSet *
cg_callers_callees_new (CgAggregate *aggregate, CgFunctionId function, CgDirection direction,
                        GCancellable *cancellable)
{
  Neighbours self = { { aggregate }, direction };

  aggregate->model->each_call (aggregate, direction == CG_TOP_DOWN ? function : CG_NONE,
                               direction == CG_TOP_DOWN ? CG_NONE : function, add_calls, &self,
                               cancellable);
  return cg_row_set_builder_finish (&self.builder, FALSE, TRUE);
}

/* Adds the outer calls of one member of a cycle. A stack crosses each of those once at most, so the
 * sums of a call graph are exact for stacks too. */
static void
add_outer_calls (Neighbours *self, const CgCallGraph *graph, CgSide side, CgFunctionId member,
                 gint64 *costs)
{
  const guint32 *first = self->direction == CG_TOP_DOWN ? graph->first_out : graph->first_in;

  for (guint32 i = first[member]; i < first[member + 1]; i++)
    {
      guint32 edge = self->direction == CG_TOP_DOWN ? i : graph->in_edges[i];

      if (cg_call_graph_is_inner (graph, edge))
        continue;
      for (guint metric = 0; metric < graph->n_metrics; metric++)
        costs[metric] = graph->edge_costs[metric][edge];
      add_calls (&(CgCallPart){ graph->callers[edge], graph->callees[edge], side,
                                graph->counts[edge], costs },
                 self);
    }
}

CgRowSet *
cg_cycle_callers_callees_new (CgAggregate *aggregate, CgFunctionId member, CgDirection direction,
                              GCancellable *cancellable)
{
  Neighbours self = { { aggregate }, direction };
  g_autofree gint64 *costs = g_new (gint64, aggregate->n_columns);

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgCallGraph *graph = cg_aggregate_get_cycle_graph (aggregate, side);
      guint32 unit = graph->units[member];

      if (!cg_call_graph_is_in_cycle (graph, member))
        continue;
      for (guint32 i = graph->first_member[unit];
           i < graph->first_member[unit + 1] && !g_cancellable_is_cancelled (cancellable); i++)
        add_outer_calls (&self, graph, side, graph->members[i], costs);
    }
  return cg_row_set_builder_finish (&self.builder, FALSE, TRUE);
}
