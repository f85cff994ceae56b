#include "analysis/cg-sums.h"
#include "analysis/cg-tables.h"

static void
add_from_stacks (CgRowsBuilder *builder, CgFunctionId function, CgDirection direction)
{
  const CgStacks *stacks = builder->merged->stacks;
  g_auto (CgIds) open_until = { 0 };

  for (guint32 node = 0; node < stacks->n_nodes; node++)
    {
      CgFunctionId callee = stacks->functions[node];
      CgFunctionId caller, neighbour;
      guint32 row;

      if ((direction == CG_BOTTOM_UP && callee != function) || stacks->parents[node] == CG_NONE)
        continue;
      caller = stacks->functions[stacks->parents[node]];
      if (direction == CG_TOP_DOWN && caller != function)
        continue;

      neighbour = direction == CG_TOP_DOWN ? callee : caller;
      row = cg_sums_node_row (builder, neighbour, neighbour, node);
      cg_sums_add_node_once (builder, row, node, &open_until);
      cg_sums_add_node (builder, row, CG_CALLS, node);
    }
}

static void
add_from_graph (CgRowsBuilder *builder, CgSide side, CgFunctionId function, CgDirection direction,
                gboolean skips_inner)
{
  const CgGraph *graph = cg_merged_get_graph (builder->merged, side);
  const guint32 *first = direction == CG_TOP_DOWN ? graph->first_out : graph->first_in;

  for (guint32 i = first[function]; i < first[function + 1]; i++)
    {
      guint32 edge = direction == CG_TOP_DOWN ? i : graph->in_edges[i];
      CgFunctionId neighbour =
          direction == CG_TOP_DOWN ? graph->callees[edge] : graph->callers[edge];
      gboolean is_first = cg_map_get (&builder->rows, neighbour) == CG_NONE;
      guint32 row;

      if (skips_inner && cg_graph_is_inner (graph, edge))
        continue;
      row = cg_sums_add_neighbour (builder, side, graph, edge, neighbour);
      /* In a comparison, a call that is outer on either side has a cost to show. */
      if (!cg_graph_is_inner (graph, edge))
        builder->flags.data[row] &= ~CG_ROW_NO_TOTAL;
      else if (is_first)
        builder->flags.data[row] |= CG_ROW_NO_TOTAL;
    }
}

CgRows *
cg_neighbours_new (CgMerged *merged, CgFunctionId function, CgDirection direction)
{
  CgRowsBuilder builder = { merged };

  if (!merged->is_graph)
    add_from_stacks (&builder, function, direction);
  for (CgSide side = 0; side < merged->n_sides && merged->is_graph; side++)
    add_from_graph (&builder, side, function, direction, FALSE);
  return cg_rows_builder_finish (&builder, FALSE, TRUE);
}

CgRows *
cg_cycle_neighbours_new (CgMerged *merged, CgFunctionId member, CgDirection direction)
{
  CgRowsBuilder builder = { merged };

  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      const CgGraph *graph = cg_merged_get_graph (merged, side);
      guint32 unit = graph->units[member];

      for (guint32 i = graph->first_member[unit];
           i < graph->first_member[unit + 1] && cg_graph_is_in_cycle (graph, member); i++)
        add_from_graph (&builder, side, graph->members[i], direction, TRUE);
    }
  return cg_rows_builder_finish (&builder, FALSE, TRUE);
}
