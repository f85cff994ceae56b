/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/tables/cg-callers-callees.h"

#include "analysis/rows/cg-sums.h"
#include "analysis/rows/tables/cg-cycles.h"

static void
add_from_stacks (CgRowSetBuilder *builder, CgFunctionId function, CgDirection direction)
{
  const CgCallTree *call_tree = builder->aggregate->call_tree;
  g_auto (CgIds) open_until = { 0 };

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      CgFunctionId callee = call_tree->functions[node];
      CgFunctionId caller, neighbour;
      guint32 row;

      if ((direction == CG_BOTTOM_UP && callee != function) || call_tree->parents[node] == CG_NONE)
        continue;
      caller = call_tree->functions[call_tree->parents[node]];
      if (direction == CG_TOP_DOWN && caller != function)
        continue;

      neighbour = direction == CG_TOP_DOWN ? callee : caller;
      row = cg_sums_node_row (builder, neighbour, neighbour, node);
      cg_sums_add_node_once (builder, row, node, &open_until);
      cg_sums_add_node (builder, row, CG_CALLS, node);
    }
}

static void
add_from_graph (CgRowSetBuilder *builder, CgSide side, CgFunctionId function, CgDirection direction,
                gboolean skips_inner)
{
  const CgCallGraph *graph = cg_aggregate_get_graph (builder->aggregate, side);
  const guint32 *first = direction == CG_TOP_DOWN ? graph->first_out : graph->first_in;

  for (guint32 i = first[function]; i < first[function + 1]; i++)
    {
      guint32 edge = direction == CG_TOP_DOWN ? i : graph->in_edges[i];
      CgFunctionId neighbour =
          direction == CG_TOP_DOWN ? graph->callees[edge] : graph->callers[edge];
      gboolean is_first = cg_map_get (&builder->rows, neighbour) == CG_NONE;
      guint32 row;

      if (skips_inner && cg_call_graph_is_inner (graph, edge))
        continue;
      row = cg_sums_add_neighbour (builder, side, graph, edge, neighbour);
      /* In a comparison, a call that is outer on either side has a cost to show. */
      if (!cg_call_graph_is_inner (graph, edge))
        builder->flags.data[row] &= ~CG_ROW_NO_TOTAL;
      else if (is_first)
        builder->flags.data[row] |= CG_ROW_NO_TOTAL;
    }
}

CgRowSet *
cg_callers_callees_new (CgAggregate *aggregate, CgFunctionId function, CgDirection direction)
{
  CgRowSetBuilder builder = { aggregate };

  if (!aggregate->is_graph)
    add_from_stacks (&builder, function, direction);
  for (CgSide side = 0; side < aggregate->n_sides && aggregate->is_graph; side++)
    add_from_graph (&builder, side, function, direction, FALSE);
  return cg_row_set_builder_finish (&builder, FALSE, TRUE);
}

CgRowSet *
cg_cycle_callers_callees_new (CgAggregate *aggregate, CgFunctionId member, CgDirection direction)
{
  CgRowSetBuilder builder = { aggregate };

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgCallGraph *graph = cg_aggregate_get_graph (aggregate, side);
      guint32 unit = graph->units[member];

      for (guint32 i = graph->first_member[unit];
           i < graph->first_member[unit + 1] && cg_call_graph_is_in_cycle (graph, member); i++)
        add_from_graph (&builder, side, graph->members[i], direction, TRUE);
    }
  return cg_row_set_builder_finish (&builder, FALSE, TRUE);
}
