/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/call-graph/cg-call-graph.h"

#include "analysis/call-graph/cg-components.h"
#include "base/containers/cg-buckets.h"
#include "base/containers/cg-map.h"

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
