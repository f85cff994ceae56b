/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-side-graph.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "model/cg-units.h"

/* Some producers leave out a callee's module or file. A callee that has no line of its own is
 * therefore its namesake that has, if there is exactly one. */
static CgFunctionId *
find_aliases (const CgAggregateSide *side_data)
{
  const guint32 several = CG_NONE - 1;
  const CgProfile *profile = side_data->profile;
  CgFunctionId *aliases = cg_bulk_new_ids (profile->functions.len);
  g_autofree CgFunctionId *owners = cg_bulk_new_ids (profile->strings.texts.len);

  for (gsize i = 0; i < profile->line_costs.len; i++)
    aliases[profile->line_costs.data[i].function] =
        side_data->joined[profile->line_costs.data[i].function];
  for (CgFunctionId i = 0; i < profile->functions.len; i++)
    {
      CgFunctionId *owner = &owners[profile->functions.data[i].name];

      if (aliases[i] != CG_NONE)
        *owner = *owner == CG_NONE ? aliases[i] : several;
    }
  for (CgFunctionId i = 0; i < profile->functions.len; i++)
    if (aliases[i] == CG_NONE)
      aliases[i] = owners[profile->functions.data[i].name] < several
                       ? owners[profile->functions.data[i].name]
                       : side_data->joined[i];
  return aliases;
}

static gboolean
add_place_costs (CgCallGraph *graph, CgAggregateSide *side_data, guint metric, const guint32 *edges)
{
  const CgLineCost *places = side_data->profile->line_costs.data;
  CgNumbers column =
      cg_costs_get_column (&side_data->profile->line_cost_values, side_data->columns[metric]);
  gboolean has_negatives = FALSE;
  gboolean has_overflowed = FALSE;

  cg_call_graph_add_columns (graph, metric);
  for (gsize i = 0; i < column.len; i++)
    {
      gint64 *sum;

      has_negatives |= column.data[i] < 0;
      if (!side_data->chosen_tracks[places[i].track]
          || (edges[i] != CG_NONE && cg_call_graph_is_inner (graph, edges[i])))
        continue;
      sum = edges[i] != CG_NONE ? &graph->edge_costs[metric][edges[i]]
                                : &graph->self[metric][graph->aliases[places[i].function]];
      has_overflowed |= __builtin_add_overflow (*sum, column.data[i], sum);
    }
  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    {
      has_overflowed |= __builtin_add_overflow (
          side_data->totals[metric], graph->self[metric][function], &side_data->totals[metric]);
      has_overflowed |= __builtin_add_overflow (side_data->magnitudes[metric],
                                                cg_magnitude (graph->self[metric][function]),
                                                &side_data->magnitudes[metric]);
    }
  if (!has_negatives)
    graph->caps[metric] = side_data->totals[metric];
  return !has_overflowed;
}

CgCallGraph *
cg_call_graph_new_from_line_costs (CgAggregate *aggregate, CgSide side, GCancellable *cancellable,
                                   GError **error)
{
  CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = side_data->profile;
  CgCallGraph *graph =
      cg_call_graph_new (aggregate->profile_set->functions.len, aggregate->metrics.n_real);
  g_autofree CgFunctionId *callers = cg_bulk_new_ids (profile->line_costs.len);
  g_autofree CgFunctionId *callees = cg_bulk_new (CgFunctionId, profile->line_costs.len);
  g_autofree guint32 *edges = NULL;
  gboolean fits = TRUE;
  gint64 all_calls = 0;

  graph->aliases = find_aliases (side_data);
  for (gsize i = 0; i < profile->line_costs.len; i++)
    {
      const CgLineCost *place = &profile->line_costs.data[i];

      if (!side_data->chosen_tracks[place->track])
        continue;
      graph->is_present[graph->aliases[place->function]] = TRUE;
      if (place->callee != CG_NONE)
        {
          callers[i] = graph->aliases[place->function];
          callees[i] = graph->aliases[place->callee];
          graph->is_present[callees[i]] = TRUE;
        }
    }

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    {
      cg_call_graph_free (graph);
      return NULL;
    }
  edges = cg_call_graph_link (graph, callers, callees, profile->line_costs.len);
  for (gsize i = 0; i < profile->line_costs.len && fits; i++)
    if (edges[i] != CG_NONE
        && (fits = !__builtin_add_overflow (
                all_calls, cg_magnitude (profile->line_cost_calls.data[i]), &all_calls)))
      graph->counts[edges[i]] += profile->line_cost_calls.data[i];
  graph->has_calls = all_calls > 0;
  for (guint metric = 0; metric < aggregate->metrics.n_real && fits; metric++)
    fits = add_place_costs (graph, side_data, metric, edges);

  if (!fits)
    {
      cg_fail_overflow (error);
      g_clear_pointer (&graph, cg_call_graph_free);
    }
  return graph;
}

/* A stack crosses an outer edge once at most, so these sums need no recursion guard. */
CgCallGraph *
cg_call_graph_new_from_call_tree (const CgAggregate *aggregate, CgSide side)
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
