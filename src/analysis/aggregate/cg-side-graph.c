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
  CgGraphLines lines = cg_graph_lines_of_profile (side_data->profile, side_data->joined,
                                                  side_data->columns, side_data->chosen_tracks);
  g_autoptr (CgCallGraph) graph = cg_call_graph_new_from_lines (
      lines, aggregate->profile_set->functions.len, aggregate->metrics.n_real, cancellable, error);

  for (guint focus = 0; focus < marks->n_focuses && graph != NULL; focus++)
    graph = apply_mark (graph, marks->marks, 1U << focus, cancellable, error);
  if (graph != NULL && marks->marks != NULL)
    graph = apply_mark (graph, marks->marks, CG_MARK_EXCLUDED, cancellable, error);
  if (graph != NULL && marks->hidden != NULL && has_marked_function (graph, marks->hidden))
    return cg_graph_hide (graph, marks->hidden, cancellable, error);
  return g_steal_pointer (&graph);
}

/* A stack crosses an outer edge once at most, so these sums need no recursion guard. */
CgCallGraph *
cg_side_graph_from_call_tree (const CgAggregate *aggregate, CgSide side)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  CgCallGraph *graph =
      cg_call_graph_new (aggregate->profile_set->functions.len, aggregate->metrics.n_real);
  g_autofree CgFunctionId *callers = cg_bulk_new_ids (call_tree->n_nodes);
  g_autofree guint32 *edges = NULL;

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      if (!(cg_call_tree_get_marks (call_tree, node) & 1 << side))
        continue;
      graph->is_present[call_tree->functions[node]] = TRUE;
      if (call_tree->parents[node] != CG_NONE)
        callers[node] = call_tree->functions[call_tree->parents[node]];
    }

  edges = cg_call_graph_link (graph, callers, call_tree->functions, call_tree->n_nodes);
  graph->has_calls = call_tree->stats[side] != NULL;
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    cg_call_graph_add_columns (graph, metric);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      gboolean is_outer = edges[node] != CG_NONE && !cg_call_graph_is_inner (graph, edges[node]);

      if (edges[node] != CG_NONE)
        graph->counts[edges[node]] += cg_call_tree_get_calls (call_tree, side, node);
      for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
        {
          graph->self[metric][call_tree->functions[node]] +=
              cg_call_tree_get_self (call_tree, call_tree->sums[side][metric], node);
          if (is_outer)
            graph->edge_costs[metric][edges[node]] +=
                cg_call_tree_get_inclusive (call_tree, call_tree->sums[side][metric], node);
        }
    }
  return graph;
}
