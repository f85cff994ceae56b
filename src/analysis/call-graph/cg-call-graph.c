/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/call-graph/cg-call-graph.h"

#include "analysis/call-graph/cg-components.h"
#include "base/containers/cg-buckets.h"
#include "base/containers/cg-map.h"
#include "model/cg-units.h"

guint32 *
cg_call_graph_link (CgCallGraph *graph, const CgFunctionId *callers, const CgFunctionId *callees,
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

CgCallGraph *
cg_call_graph_new (guint32 n_functions, guint n_metrics)
{
  CgCallGraph *graph = g_new0 (CgCallGraph, 1);

  graph->n_functions = n_functions;
  graph->n_metrics = n_metrics;
  graph->is_present = cg_bulk_new0 (guint8, graph->n_functions);
  graph->self = g_new0 (gint64 *, n_metrics + 1);
  graph->edge_costs = g_new0 (gint64 *, n_metrics + 1);
  graph->caps = g_new (gint64, n_metrics);
  return graph;
}

void
cg_call_graph_add_columns (CgCallGraph *graph, guint metric)
{
  graph->self[metric] = cg_bulk_new0 (gint64, graph->n_functions);
  graph->edge_costs[metric] = cg_bulk_new0 (gint64, graph->n_edges);
  graph->caps[metric] = G_MAXINT64;
}

/* @edges has the edge of each line that is a call. Returns FALSE if a sum leaves 64 bits. */
static gboolean
add_line_costs (CgCallGraph *graph, guint metric, const guint32 *edges)
{
  const CgGraphLines *lines = &graph->lines;
  CgNumbers column =
      cg_costs_get_column (&lines->table->values, cg_graph_lines_find_column (lines, metric));
  gboolean has_negatives = FALSE;
  gboolean has_overflowed = FALSE;
  gint64 magnitude = 0;

  cg_call_graph_add_columns (graph, metric);
  for (gsize i = 0; i < column.len; i++)
    {
      gint64 *sum;

      has_negatives |= column.data[i] < 0;
      if (!cg_graph_lines_has (lines, i) || !cg_graph_lines_counts_for (lines, i, metric)
          || (edges[i] != CG_NONE && cg_call_graph_is_inner (graph, edges[i])))
        continue;
      sum = edges[i] != CG_NONE ? &graph->edge_costs[metric][edges[i]]
                                : &graph->self[metric][cg_graph_lines_get (lines, i).function];
      has_overflowed |= __builtin_add_overflow (*sum, column.data[i], sum);
    }
  for (CgFunctionId function = 0; function < graph->n_functions; function++)
    has_overflowed |= __builtin_add_overflow (
        magnitude, cg_magnitude (graph->self[metric][function]), &magnitude);
  if (!has_negatives)
    graph->caps[metric] = magnitude;
  return !has_overflowed;
}

static gboolean
add_line_calls (CgCallGraph *graph, const guint32 *edges)
{
  gint64 all_calls = 0;

  for (gsize i = 0; i < cg_graph_lines_count (&graph->lines); i++)
    {
      gint64 calls = cg_graph_lines_get_calls (&graph->lines, i);

      if (edges[i] == CG_NONE)
        continue;
      if (__builtin_add_overflow (all_calls, cg_magnitude (calls), &all_calls))
        return FALSE;
      graph->counts[edges[i]] += calls;
    }
  graph->has_calls = all_calls > 0;
  return TRUE;
}

CgCallGraph *
cg_call_graph_new_from_lines (CgGraphLines lines, guint32 n_functions, guint n_metrics,
                              GCancellable *cancellable, GError **error)
{
  g_autoptr (CgCallGraph) graph = cg_call_graph_new (n_functions, n_metrics);
  gsize n_lines = cg_graph_lines_count (&lines);
  g_autofree CgFunctionId *callers = cg_bulk_new_ids (n_lines);
  g_autofree CgFunctionId *callees = cg_bulk_new (CgFunctionId, n_lines);
  g_autofree guint32 *edges = NULL;
  gboolean fits;

  graph->lines = lines;
  for (gsize i = 0; i < n_lines; i++)
    {
      CgLineCost line = cg_graph_lines_get (&lines, i);

      if (!cg_graph_lines_has (&lines, i))
        continue;
      graph->is_present[line.function] = TRUE;
      if (line.callee != CG_NONE)
        {
          callers[i] = line.function;
          callees[i] = line.callee;
          graph->is_present[line.callee] = TRUE;
        }
    }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  edges = cg_call_graph_link (graph, callers, callees, n_lines);
  if (!cg_columns_can_take (n_metrics, (gsize) n_functions + graph->n_edges, error))
    return NULL;
  fits = add_line_calls (graph, edges);
  for (guint metric = 0; metric < n_metrics && fits; metric++)
    fits = add_line_costs (graph, metric, edges);
  if (!fits)
    {
      cg_fail_overflow (error);
      return NULL;
    }
  return g_steal_pointer (&graph);
}

gboolean
cg_call_graph_add_totals (CgCallGraph *graph, const CgProfile *profile, GError **error)
{
  const CgGraphLines *lines = &graph->lines;
  gboolean has_overflowed = FALSE;
  gint64 all_calls = 0;

  if (profile->function_totals.len == 0)
    return TRUE;
  if (!cg_columns_can_take (graph->n_metrics, graph->n_functions, error))
    return FALSE;
  graph->measured_calls = cg_bulk_filled (graph->n_functions, sizeof (gint64), 0xff);
  graph->measured_inclusive = g_new0 (gint64 *, graph->n_metrics + 1);
  for (guint metric = 0; metric < graph->n_metrics; metric++)
    graph->measured_inclusive[metric] = cg_bulk_new0 (gint64, graph->n_functions);
  for (gsize i = 0; i < profile->function_totals.len && !has_overflowed; i++)
    {
      const CgFunctionTotal *total = &profile->function_totals.data[i];
      CgFunctionId function = lines->function_ids[total->function];

      if (lines->chosen_tracks != NULL && !lines->chosen_tracks[total->track])
        continue;
      if (__builtin_add_overflow (all_calls, total->calls, &all_calls))
        return cg_fail_overflow (error);
      CG_ASSUME (lines->n_real > 0);
      graph->measured_calls[function] = MAX (graph->measured_calls[function], 0) + total->calls;
      for (guint metric = 0; metric < graph->n_metrics; metric++)
        if (cg_graph_lines_find_column (lines, metric) == total->metric
            && (metric < lines->n_real
                || lines->tracks[total->track].run == metric / lines->n_real - 1))
          has_overflowed |=
              __builtin_add_overflow (graph->measured_inclusive[metric][function], total->inclusive,
                                      &graph->measured_inclusive[metric][function]);
    }
  graph->has_calls |= all_calls > 0;
  return !has_overflowed || cg_fail_overflow (error);
}

void
cg_call_graph_free (CgCallGraph *graph)
{
  g_free (graph->is_present);
  cg_graph_lines_clear (&graph->lines);
  g_free (graph->callers);
  g_free (graph->callees);
  g_free (graph->counts);
  g_free (graph->first_out);
  g_free (graph->first_in);
  g_free (graph->in_edges);
  cg_columns_free (graph->self);
  cg_columns_free (graph->edge_costs);
  cg_columns_free (graph->measured_inclusive);
  g_free (graph->measured_calls);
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
