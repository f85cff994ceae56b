/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-side-graph.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-graph-focus.h"
#include "analysis/call-graph/cg-graph-hiding.h"
#include "base/containers/cg-map.h"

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

/* Gives @graph its functions and edges. Returns the edge that leads to each node, or CG_NONE. */
static guint32 *
link_nodes (CgCallGraph *graph, const CgAggregate *aggregate, CgSide side,
            gboolean skips_catch_alls)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  guint32 *calls = cg_bulk_new (guint32, call_tree->n_nodes);
  g_autofree guint32 *edges = NULL;
  g_auto (CgMap) pairs = { 0 };
  g_auto (CgIds) callers = { 0 };
  g_auto (CgIds) callees = { 0 };

  /* Many nodes are calls between the same two functions, and each such pair is linked once. */
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      guint32 parent = call_tree->parents[node];
      CgFunctionId caller = parent != CG_NONE ? call_tree->functions[parent] : CG_NONE;
      CgFunctionId callee = call_tree->functions[node];

      calls[node] = CG_NONE;
      if (!(cg_call_tree_get_marks (call_tree, node) & 1 << side))
        continue;
      if (skips_catch_alls && caller != CG_NONE && is_catch_all (aggregate, caller))
        caller = callers.data[calls[parent]];
      calls[node] = cg_map_get (&pairs, cg_pair (caller, callee));
      if (G_LIKELY (calls[node] != CG_NONE))
        continue;
      calls[node] = cg_map_intern (&pairs, cg_pair (caller, callee), callers.len);
      cg_vec_push (&callers, caller);
      cg_vec_push (&callees, callee);
      graph->is_present[callee] = TRUE;
    }
  edges = cg_call_graph_link (graph, callers.data, callees.data, callers.len);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    if (calls[node] != CG_NONE)
      calls[node] = edges[calls[node]];
  return calls;
}

guint32
cg_side_graph_count_edges (const CgAggregate *aggregate, CgSide side)
{
  g_autoptr (CgCallGraph) graph = cg_call_graph_new (aggregate->profile_set->functions.len, 0);

  g_free (link_nodes (graph, aggregate, side, FALSE));
  return graph->n_edges;
}

static void
add_self_costs (CgCallGraph *graph, const CgCallTree *call_tree, CgSide side)
{
  for (guint32 leaf = 0; leaf < call_tree->n_leaves; leaf++)
    {
      CgFunctionId function = call_tree->functions[call_tree->leaf_nodes[leaf]];

      for (guint metric = 0; metric < graph->n_metrics; metric++)
        graph->self[metric][function] +=
            call_tree->sums[side][metric][leaf + 1] - call_tree->sums[side][metric][leaf];
    }
}

/* A stack crosses an outer edge once at most, so these sums need no recursion guard. */
CgCallGraph *
cg_side_graph_from_call_tree (const CgAggregate *aggregate, CgSide side, gboolean is_for_cycles)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  CgCallGraph *graph =
      cg_call_graph_new (aggregate->profile_set->functions.len, aggregate->n_columns);
  g_autofree guint32 *edges = link_nodes (graph, aggregate, side, is_for_cycles);
  g_autofree guint8 *is_wanted = cg_bulk_new (guint8, graph->n_edges);

  graph->has_calls = call_tree->stats[side] != NULL;
  if (is_for_cycles && graph->n_units == graph->n_functions)
    return graph;
  for (guint metric = 0; metric < aggregate->n_columns; metric++)
    cg_call_graph_add_columns (graph, metric);
  add_self_costs (graph, call_tree, side);
  for (guint32 edge = 0; edge < graph->n_edges; edge++)
    is_wanted[edge] = !cg_call_graph_is_inner (graph, edge)
                      && (!is_for_cycles || cg_call_graph_is_in_cycle (graph, graph->callers[edge])
                          || cg_call_graph_is_in_cycle (graph, graph->callees[edge]));

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      guint32 edge = edges[node];
      gboolean is_skipped;

      if (edge != CG_NONE && graph->has_calls)
        graph->counts[edge] += cg_call_tree_get_calls (call_tree, side, node);
      if (edge == CG_NONE || !is_wanted[edge])
        continue;
      is_skipped = is_for_cycles && is_catch_all (aggregate, call_tree->functions[node]);
      for (guint metric = 0; metric < aggregate->n_columns; metric++)
        {
          const gint64 *sums = call_tree->sums[side][metric];

          graph->edge_costs[metric][edge] +=
              is_skipped ? cg_call_tree_get_self (call_tree, sums, node)
                         : cg_call_tree_get_inclusive (call_tree, sums, node);
        }
    }
  return graph;
}
