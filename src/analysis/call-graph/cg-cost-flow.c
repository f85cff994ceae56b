/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/call-graph/cg-cost-flow.h"

static void
weigh_unit (CgCostFlow *cost_flow, guint32 unit, guint metric)
{
  const CgCallGraph *graph = cost_flow->graph;

  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    {
      CgFunctionId function = graph->members[i];
      double own = MAX (graph->self[metric][function], 0);

      for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
        own += cg_cost_flow_get_flow (cost_flow, edge, metric);
      cost_flow->own[(gsize) function * cost_flow->n_metrics + metric] = own;
      cost_flow->weights[(gsize) unit * cost_flow->n_metrics + metric] += own;
      cost_flow->member_places[function] = i - graph->first_member[unit];
    }
}

void
cg_cost_flow_init (CgCostFlow *cost_flow, const CgCallGraph *graph, const CgProfileSet *profile_set)
{
  gsize n_metrics = graph->n_metrics;

  *cost_flow = (CgCostFlow){
    .graph = graph,
    .profile_set = profile_set,
    .n_metrics = n_metrics,
    .member_places = cg_bulk_new (guint32, graph->n_functions),
    .own = cg_bulk_new (double, graph->n_functions *n_metrics),
    .weights = cg_bulk_new0 (double, graph->n_units *n_metrics),
    .entering = cg_bulk_new0 (double, graph->n_units *n_metrics),
  };
  for (guint32 edge = 0; edge < graph->n_edges; edge++)
    for (guint metric = 0; metric < n_metrics; metric++)
      cost_flow->entering[graph->units[graph->callees[edge]] * n_metrics + metric] +=
          MAX (graph->edge_costs[metric][edge], 0);
  for (guint32 unit = 0; unit < graph->n_units; unit++)
    for (guint metric = 0; metric < n_metrics; metric++)
      weigh_unit (cost_flow, unit, metric);
}

void
cg_cost_flow_clear (CgCostFlow *cost_flow)
{
  g_free (cost_flow->member_places);
  g_free (cost_flow->own);
  g_free (cost_flow->weights);
  g_free (cost_flow->entering);
}

static int
compare_names (const void *a, const void *b, void *profile_set)
{
  CgFunctionId first = *(const CgFunctionId *) a;
  CgFunctionId second = *(const CgFunctionId *) b;

  return strcmp (cg_profile_set_get_function (profile_set, first)->name,
                 cg_profile_set_get_function (profile_set, second)->name)
             ?: CG_COMPARE (first, second);
}

/* For each member, its own numbers plus those of all members beneath it. */
static double *
sum_subtrees (const CgCycleLayout *layout, guint32 n_members, gsize n_metrics, const double *own)
{
  double *sums = cg_bulk_new (double, n_members *n_metrics);

  for (guint32 i = n_members; i-- > 0;)
    for (guint metric = 0; metric < n_metrics; metric++)
      {
        double sum = own[layout->members[i] * n_metrics + metric];

        for (guint32 child = layout->first_children[i]; child < layout->first_children[i + 1];
             child++)
          sum += sums[child * n_metrics + metric];
        sums[i * n_metrics + metric] = sum;
      }
  return sums;
}

CgCycleLayout *
cg_cycle_layout_new (const CgCostFlow *cost_flow, CgFunctionId entry, const double *extra)
{
  const CgCallGraph *graph = cost_flow->graph;
  gsize n_metrics = cost_flow->n_metrics;
  guint32 n_members = cg_call_graph_count_members (graph, graph->units[entry]);
  g_autofree guint8 *is_reached = cg_bulk_new0 (guint8, n_members);
  CgCycleLayout *layout = g_atomic_rc_box_new (CgCycleLayout);
  guint32 n_reached = 1;

  layout->members = cg_bulk_new (CgFunctionId, n_members);
  layout->first_children = cg_bulk_new (guint32, n_members + 1);
  layout->members[0] = entry;
  is_reached[cost_flow->member_places[entry]] = TRUE;

  for (guint32 i = 0; i < n_members; i++)
    {
      CgFunctionId member = layout->members[i];
      guint32 first = layout->first_children[i] = n_reached;

      for (guint32 edge = graph->first_out[member]; edge < graph->first_out[member + 1]; edge++)
        {
          CgFunctionId callee = graph->callees[edge];

          if (graph->units[callee] == graph->units[entry]
              && !is_reached[cost_flow->member_places[callee]])
            {
              is_reached[cost_flow->member_places[callee]] = TRUE;
              layout->members[n_reached++] = callee;
            }
        }
      if (n_reached - first > 1)
        qsort_r (layout->members + first, n_reached - first, sizeof (CgFunctionId), compare_names,
                 (void *) cost_flow->profile_set);
    }
  layout->first_children[n_members] = n_members;

  layout->inclusive = sum_subtrees (layout, n_members, n_metrics, cost_flow->own);
  layout->extra = extra != NULL ? sum_subtrees (layout, n_members, n_metrics, extra) : NULL;
  return layout;
}

static void
layout_clear (gpointer data)
{
  CgCycleLayout *layout = data;

  g_free (layout->members);
  g_free (layout->first_children);
  g_free (layout->inclusive);
  g_free (layout->extra);
}

void
cg_cycle_layout_unref (CgCycleLayout *layout)
{
  g_atomic_rc_box_release_full (layout, layout_clear);
}
