/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-side-graph.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-graph-focus.h"
#include "analysis/call-graph/cg-graph-hiding.h"

static gboolean
has_marked_function (const CgCallGraph *graph, const guint8 *marked)
{
  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    if (marked[function] && graph->is_present[function])
      return TRUE;
  return FALSE;
}

/* Takes ownership of @graph, and returns what is left of it under the Focus or Exclude filter
 * that @mark stands for. */
static CgCallGraph *
apply_mark (CgCallGraph *graph, const guint32 *marks, guint32 mark, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (CgCallGraph) whole = graph;
  g_autofree guint8 *marked = cg_bulk_new (guint8, graph->n_functions);

  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    marked[function] = (marks[function] & mark) != 0;
  if (mark == CG_MARK_EXCLUDED && !has_marked_function (graph, marked))
    return g_steal_pointer (&whole);
  return cg_graph_focus (graph, marked, mark == CG_MARK_EXCLUDED, cancellable, error);
}

/* Merge Inlined and Collapse Recursion have nothing to do here. A call graph has no inlined frames,
 * and no function occurs twice on a path of its estimated trees. */
CgCallGraph *
cg_side_graph_from_lines (const CgAggregate *aggregate, CgSide side, GCancellable *cancellable,
                          GError **error)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgFunctionMarks *marks = &aggregate->function_marks;
  CgGraphLines lines =
      cg_graph_lines_of_profile (side_data->profile, side_data->joined, side_data->columns,
                                 aggregate->metrics.n_real, side_data->chosen_tracks);
  g_autoptr (CgCallGraph) graph = cg_call_graph_new_from_lines (
      lines, aggregate->profile_set->functions.len, aggregate->n_columns, cancellable, error);

  if (graph != NULL && !cg_call_graph_add_totals (graph, side_data->profile, error))
    return NULL;
  for (guint focus = 0; focus < marks->n_focuses && graph != NULL; focus++)
    graph = apply_mark (graph, marks->marks, 1U << focus, cancellable, error);
  if (graph != NULL && marks->marks != NULL)
    graph = apply_mark (graph, marks->marks, CG_MARK_EXCLUDED, cancellable, error);
  if (graph != NULL && marks->hidden != NULL && has_marked_function (graph, marks->hidden))
    return cg_graph_hide (graph, marks->hidden, cancellable, error);
  return g_steal_pointer (&graph);
}

static gboolean
is_catch_all (const CgAggregate *aggregate, CgFunctionId function)
{
  return (cg_aggregate_get_function (aggregate, function)->flags & CG_FUNCTION_CATCH_ALL) != 0;
}

/* Returns the function that calls each of a side's nodes, or CG_NONE. */
static CgFunctionId *
find_callers (const CgAggregate *aggregate, CgSide side, gboolean skips_catch_alls)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  CgFunctionId *callers = cg_bulk_new_ids (call_tree->n_nodes);

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      guint32 parent = call_tree->parents[node];

      if (parent != CG_NONE && (cg_call_tree_get_marks (call_tree, node) & 1 << side))
        callers[node] = skips_catch_alls && is_catch_all (aggregate, call_tree->functions[parent])
                            ? callers[parent]
                            : call_tree->functions[parent];
    }
  return callers;
}

/* A stack crosses an outer edge once at most, so these sums need no recursion guard. */
CgCallGraph *
cg_side_graph_from_call_tree (const CgAggregate *aggregate, CgSide side, gboolean is_for_cycles)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  CgCallGraph *graph =
      cg_call_graph_new (aggregate->profile_set->functions.len, aggregate->n_columns);
  g_autofree CgFunctionId *callers = find_callers (aggregate, side, is_for_cycles);
  g_autofree guint32 *edges = NULL;

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    if (cg_call_tree_get_marks (call_tree, node) & 1 << side)
      graph->is_present[call_tree->functions[node]] = TRUE;
  edges = cg_call_graph_link (graph, callers, call_tree->functions, call_tree->n_nodes);
  graph->has_calls = call_tree->stats[side] != NULL;
  if (is_for_cycles && graph->n_units == graph->n_functions)
    return graph;
  for (guint metric = 0; metric < aggregate->n_columns; metric++)
    cg_call_graph_add_columns (graph, metric);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      gboolean is_outer = edges[node] != CG_NONE && !cg_call_graph_is_inner (graph, edges[node]);
      gboolean is_skipped = is_for_cycles && is_catch_all (aggregate, call_tree->functions[node]);

      if (edges[node] != CG_NONE)
        graph->counts[edges[node]] += cg_call_tree_get_calls (call_tree, side, node);
      for (guint metric = 0; metric < aggregate->n_columns; metric++)
        {
          const gint64 *sums = call_tree->sums[side][metric];
          gint64 self = cg_call_tree_get_self (call_tree, sums, node);

          graph->self[metric][call_tree->functions[node]] += self;
          if (is_outer)
            graph->edge_costs[metric][edges[node]] +=
                is_skipped ? self : cg_call_tree_get_inclusive (call_tree, sums, node);
        }
    }
  return graph;
}
