/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-sums.h"

guint32
cg_sums_node_row (CgRowSetBuilder *builder, guint64 key, CgFunctionId function, guint32 node)
{
  guint sides = cg_call_tree_get_marks (builder->aggregate->call_tree, node) & ~CG_MARK_CHANGED;
  guint32 row =
      cg_row_set_builder_row (builder, key, function, sides & CG_MARK_AFTER ? CG_AFTER : CG_BEFORE);

  builder->flags.data[row] |= sides;
  return row;
}

void
cg_sums_add_node (CgRowSetBuilder *builder, guint32 row, CgValue value, guint32 node)
{
  const CgCallTree *call_tree = builder->aggregate->call_tree;

  for (CgSide side = 0; side < builder->aggregate->n_sides; side++)
    if (value == CG_CALLS)
      cg_row_set_builder_add (builder, row, CG_CALLS, side, 0,
                              cg_call_tree_get_calls (call_tree, side, node));
    else
      for (guint metric = 0; metric < builder->aggregate->metrics.n_real; metric++)
        {
          const gint64 *sums = call_tree->sums[side][metric];

          cg_row_set_builder_add (builder, row, value, side, metric,
                                  value == CG_SELF
                                      ? cg_call_tree_get_self (call_tree, sums, node)
                                      : cg_call_tree_get_inclusive (call_tree, sums, node));
        }
}

void
cg_sums_add_node_once (CgRowSetBuilder *builder, guint32 row, guint32 node, CgIds *open_until)
{
  cg_vec_extend (open_until, row + 1, 0);
  if (node < open_until->data[row])
    return;
  open_until->data[row] = builder->aggregate->call_tree->ends[node];
  cg_sums_add_node (builder, row, CG_INCLUSIVE, node);
}

void
cg_sums_add_edge_cost (CgRowSetBuilder *builder, guint32 row, CgSide side, const CgCallGraph *graph,
                       guint32 edge)
{
  for (guint metric = 0; metric < builder->aggregate->metrics.n_real; metric++)
    cg_row_set_builder_add (builder, row, CG_INCLUSIVE, side, metric,
                            graph->edge_costs[metric][edge]);
}

guint32
cg_sums_add_neighbour (CgRowSetBuilder *builder, CgSide side, const CgCallGraph *graph,
                       guint32 edge, CgFunctionId neighbour)
{
  guint32 row = cg_row_set_builder_row (builder, neighbour, neighbour, side);

  cg_sums_add_edge_cost (builder, row, side, graph, edge);
  cg_row_set_builder_add (builder, row, CG_CALLS, side, 0, graph->counts[edge]);
  if (builder->aggregate->is_graph && cg_call_graph_is_in_cycle (graph, neighbour))
    builder->flags.data[row] |= CG_ROW_IN_CYCLE;
  return row;
}
