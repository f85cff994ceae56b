/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/call-graph/cg-call-graph.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-components.h"
#include "base/containers/cg-buckets.h"
#include "base/containers/cg-map.h"
#include "model/cg-units.h"

/* Makes the edges for a list of calls, and returns the edge of each. A caller of CG_NONE is no
 * call. */
static guint32 *
link_functions (CgCallGraph *graph, const CgFunctionId *callers, const CgFunctionId *callees,
                guint32 n_calls)
{
  g_autofree guint32 *first_call = NULL;
  g_autofree guint32 *calls = cg_buckets_sort (callers, n_calls, graph->n_functions, &first_call);
  g_autofree guint32 *latest_edges = cg_bulk_new_ids (graph->n_functions);
  guint32 *edges = cg_bulk_new_ids (n_calls);
  CgIds edge_callers = { 0 };
  CgIds edge_callees = { 0 };

  graph->first_out = cg_bulk_new (guint32, graph->n_functions + 1);
  for (CgFunctionId caller = 0; caller < graph->n_functions; caller++)
    {
      graph->first_out[caller] = edge_callers.len;
      for (guint32 i = first_call[caller]; i < first_call[caller + 1]; i++)
        {
          guint32 *edge = &latest_edges[callees[calls[i]]];

          if (*edge == CG_NONE || *edge < graph->first_out[caller])
            {
              *edge = edge_callers.len;
              cg_vec_push (&edge_callers, caller);
              cg_vec_push (&edge_callees, callees[calls[i]]);
            }
          edges[calls[i]] = *edge;
        }
    }

  graph->n_edges = graph->first_out[graph->n_functions] = edge_callers.len;
  graph->callers = edge_callers.data;
  graph->callees = edge_callees.data;
  graph->counts = cg_bulk_new0 (gint64, graph->n_edges);
  graph->in_edges =
      cg_buckets_sort (graph->callees, graph->n_edges, graph->n_functions, &graph->first_in);
  graph->units =
      cg_components_find (graph->n_functions, graph->first_out, graph->callees, &graph->n_units);
  graph->members =
      cg_buckets_sort (graph->units, graph->n_functions, graph->n_units, &graph->first_member);
  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    graph->n_present += graph->is_present[function];
  return edges;
}

static CgCallGraph *
graph_new (const CgAggregate *aggregate)
{
  CgCallGraph *graph = g_new0 (CgCallGraph, 1);

  graph->n_functions = aggregate->profile_set->functions.len;
  graph->is_present = cg_bulk_new0 (guint8, graph->n_functions);
  graph->self = g_new0 (gint64 *, aggregate->metrics.n_real + 1);
  graph->edge_costs = g_new0 (gint64 *, aggregate->metrics.n_real + 1);
  graph->caps = g_new (gint64, aggregate->metrics.n_real);
  return graph;
}

static void
add_columns (CgCallGraph *graph, guint metric)
{
  graph->self[metric] = cg_bulk_new0 (gint64, graph->n_functions);
  graph->edge_costs[metric] = cg_bulk_new0 (gint64, graph->n_edges);
  graph->caps[metric] = G_MAXINT64;
}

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

  add_columns (graph, metric);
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
  CgCallGraph *graph = graph_new (aggregate);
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
  edges = link_functions (graph, callers, callees, profile->line_costs.len);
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
  CgCallGraph *graph = graph_new (aggregate);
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

  edges = link_functions (graph, callers, call_tree->functions, call_tree->n_nodes);
  graph->has_calls = call_tree->stats[side] != NULL;
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    add_columns (graph, metric);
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

void
cg_call_graph_free (CgCallGraph *graph)
{
  g_free (graph->is_present);
  g_free (graph->aliases);
  g_free (graph->callers);
  g_free (graph->callees);
  g_free (graph->counts);
  g_free (graph->first_out);
  g_free (graph->first_in);
  g_free (graph->in_edges);
  cg_columns_free (graph->self);
  cg_columns_free (graph->edge_costs);
  g_free (graph->caps);
  g_free (graph->units);
  g_free (graph->first_member);
  g_free (graph->members);
  g_free (graph);
}

CgFunctionId
cg_call_graph_find_heaviest_member (const CgCallGraph *graph, const CgProfileSet *profile_set,
                                    guint32 unit, guint metric)
{
  CgFunctionId heaviest = CG_NONE;
  gint64 most = 0;

  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    {
      CgFunctionId member = graph->members[i];
      gint64 cost =
          cg_call_graph_cap (graph, metric, cg_call_graph_sum_inclusive (graph, metric, member));

      if (heaviest == CG_NONE || cost > most
          || (cost == most
              && strcmp (cg_profile_set_get_function (profile_set, member)->name,
                         cg_profile_set_get_function (profile_set, heaviest)->name)
                     < 0))
        {
          heaviest = member;
          most = cost;
        }
    }
  return heaviest;
}
