/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The call model of callers and callees. If only one side of a comparison is a call graph, the
 * stacks of the other are reduced to one too, so that both are measured alike. */

#include "analysis/aggregate/cg-aggregate.h"
#include "base/cg-cancel.h"

static void
mark_functions (const CgAggregate *aggregate, guint8 *sides)
{
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    for (CgFunctionId function = 0; function < aggregate->graphs[side]->n_functions; function++)
      sides[function] |= aggregate->graphs[side]->is_present[function] << side;
}

static void
add_function_costs (const CgAggregate *aggregate, CgValue value, CgSide side, guint metric,
                    const guint32 *rows, gint64 *column)
{
  const CgCallGraph *graph = aggregate->graphs[side];

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    {
      if (!graph->is_present[function])
        continue;
      if (value == CG_SELF)
        column[rows[function]] += graph->self[metric][function];
      else if (graph->measured_calls != NULL && graph->measured_calls[function] >= 0)
        column[rows[function]] += value == CG_INCLUSIVE
                                      ? graph->measured_inclusive[metric][function]
                                      : graph->measured_calls[function];
      else if (value == CG_INCLUSIVE)
        column[rows[function]] += cg_call_graph_cap (
            graph, metric, cg_call_graph_sum_inclusive (graph, metric, function));
      else
        for (guint32 i = graph->first_in[function]; i < graph->first_in[function + 1]; i++)
          column[rows[function]] += graph->counts[graph->in_edges[i]];
    }
}

static void
each_call (const CgAggregate *aggregate, CgFunctionId caller, CgFunctionId callee,
           CgCallPartFunc visit, gpointer data, GCancellable *cancellable)
{
  g_autofree gint64 *costs = g_new (gint64, aggregate->n_columns);

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgCallGraph *graph = aggregate->graphs[side];
      guint32 first = 0;
      guint32 end = graph->n_edges;

      if (callee != CG_NONE)
        {
          first = graph->first_in[callee];
          end = graph->first_in[callee + 1];
        }
      else if (caller != CG_NONE)
        {
          first = graph->first_out[caller];
          end = graph->first_out[caller + 1];
        }
      for (guint32 i = first; i < end && !cg_is_cancelled_at (cancellable, i); i++)
        {
          guint32 edge = callee != CG_NONE ? graph->in_edges[i] : i;

          if (caller != CG_NONE && graph->callers[edge] != caller)
            continue;
          for (guint metric = 0; metric < aggregate->n_columns; metric++)
            costs[metric] = graph->edge_costs[metric][edge];
          visit (&(CgCallPart){ graph->callers[edge], graph->callees[edge], side,
                                graph->counts[edge], costs, cg_call_graph_is_inner (graph, edge) },
                 data);
        }
    }
}

static void
each_own_cost (const CgAggregate *aggregate, CgSide side, guint metric, CgOwnCostFunc visit,
               gpointer data)
{
  const CgCallGraph *graph = aggregate->graphs[side];

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    {
      gint64 cost = cg_aggregate_weigh (aggregate, side, metric, real, graph->self[real][function]);

      if (cost != 0)
        visit (function, function, cost, data);
    }
}

/* Marks all that the hits call with CG_HIT_ABOVE, or all that calls them with CG_HIT_BELOW. */
static void
spread (const CgAggregate *aggregate, const guint8 *hits, CgReach mark, guint8 *reach)
{
  g_auto (CgIds) pending = { 0 };

  for (CgFunctionId function = 0; function < aggregate->profile_set->functions.len; function++)
    if (hits[function])
      cg_vec_push (&pending, function);
  while (pending.len > 0)
    {
      CgFunctionId function = pending.data[--pending.len];

      for (CgSide side = 0; side < aggregate->n_sides; side++)
        {
          const CgCallGraph *graph = aggregate->graphs[side];
          const guint32 *first = mark == CG_HIT_ABOVE ? graph->first_out : graph->first_in;

          for (guint32 i = first[function]; i < first[function + 1]; i++)
            {
              CgFunctionId next =
                  mark == CG_HIT_ABOVE ? graph->callees[i] : graph->callers[graph->in_edges[i]];

              if (!(reach[next] & mark))
                cg_vec_push (&pending, next);
              reach[next] |= mark;
            }
        }
    }
}

static guint8 *
find_reach (const CgAggregate *aggregate, const guint8 *hits)
{
  guint8 *reach = cg_bulk_new0 (guint8, aggregate->profile_set->functions.len);

  spread (aggregate, hits, CG_HIT_ABOVE, reach);
  spread (aggregate, hits, CG_HIT_BELOW, reach);
  return reach;
}

static gint64
sum_hits (const CgAggregate *aggregate, const guint8 *hits, const guint8 *reach, CgSide side,
          guint metric)
{
  const CgCallGraph *graph = aggregate->graphs[side];
  gint64 sum = 0;

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    if (hits[function])
      sum += graph->self[metric][function];
  return sum;
}

static guint32
find_cycle (const CgAggregate *aggregate, CgSide side, CgFunctionId function)
{
  const CgCallGraph *graph = aggregate->graphs[side];

  return cg_call_graph_is_in_cycle (graph, function) ? graph->units[function] : CG_NONE;
}

static gint64
get_cap (const CgAggregate *aggregate, CgSide side, guint metric)
{
  return aggregate->graphs[side]->caps[metric];
}

const CgCallModel cg_graph_model = {
  .mark_functions = mark_functions,
  .add_function_costs = add_function_costs,
  .each_call = each_call,
  .each_own_cost = each_own_cost,
  .find_reach = find_reach,
  .sum_hits = sum_hits,
  .find_cycle = find_cycle,
  .get_cap = get_cap,
};
