#include "analysis/cg-sums.h"

guint32
cg_sums_node_row (CgRowsBuilder *builder, guint64 key, CgFunctionId function, guint32 node)
{
  guint sides = cg_stacks_get_marks (builder->merged->stacks, node) & ~CG_MARK_CHANGED;
  guint32 row =
      cg_rows_builder_row (builder, key, function, sides & CG_MARK_AFTER ? CG_AFTER : CG_BEFORE);

  builder->flags.data[row] |= sides;
  return row;
}

void
cg_sums_add_node (CgRowsBuilder *builder, guint32 row, CgValue value, guint32 node)
{
  const CgStacks *stacks = builder->merged->stacks;

  for (CgSide side = 0; side < builder->merged->n_sides; side++)
    if (value == CG_CALLS)
      cg_rows_builder_add (builder, row, CG_CALLS, side, 0,
                           cg_stacks_get_calls (stacks, side, node));
    else
      for (guint metric = 0; metric < builder->merged->metrics.n_real; metric++)
        {
          const gint64 *sums = stacks->sums[side][metric];

          cg_rows_builder_add (builder, row, value, side, metric,
                               value == CG_SELF ? cg_stacks_get_self (stacks, sums, node)
                                                : cg_stacks_get_inclusive (stacks, sums, node));
        }
}

void
cg_sums_add_node_once (CgRowsBuilder *builder, guint32 row, guint32 node, CgIds *open_until)
{
  cg_vec_extend (open_until, row + 1, 0);
  if (node < open_until->data[row])
    return;
  open_until->data[row] = builder->merged->stacks->ends[node];
  cg_sums_add_node (builder, row, CG_INCLUSIVE, node);
}

void
cg_sums_add_edge_cost (CgRowsBuilder *builder, guint32 row, CgSide side, const CgGraph *graph,
                       guint32 edge)
{
  for (guint metric = 0; metric < builder->merged->metrics.n_real; metric++)
    cg_rows_builder_add (builder, row, CG_INCLUSIVE, side, metric, graph->edge_costs[metric][edge]);
}

guint32
cg_sums_add_neighbour (CgRowsBuilder *builder, CgSide side, const CgGraph *graph, guint32 edge,
                       CgFunctionId neighbour)
{
  guint32 row = cg_rows_builder_row (builder, neighbour, neighbour, side);

  cg_sums_add_edge_cost (builder, row, side, graph, edge);
  cg_rows_builder_add (builder, row, CG_CALLS, side, 0, graph->counts[edge]);
  if (builder->merged->is_graph && cg_graph_is_in_cycle (graph, neighbour))
    builder->flags.data[row] |= CG_ROW_IN_CYCLE;
  return row;
}
