#include "analysis/cg-flows.h"

static void
weigh_unit (CgFlows *flows, guint32 unit, guint metric)
{
  const CgGraph *graph = flows->graph;

  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    {
      CgFunctionId function = graph->members[i];
      double own = MAX (graph->self[metric][function], 0);

      for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
        own += cg_flows_get_flow (flows, edge, metric);
      flows->own[(gsize) function * flows->n_metrics + metric] = own;
      flows->weights[(gsize) unit * flows->n_metrics + metric] += own;
      flows->member_places[function] = i - graph->first_member[unit];
    }
}

void
cg_flows_init (CgFlows *flows, CgMerged *merged, CgSide side)
{
  const CgGraph *graph = cg_merged_get_graph (merged, side);
  gsize n_metrics = merged->metrics.n_real;

  *flows = (CgFlows){
    .graph = graph,
    .subject = merged->subject,
    .n_metrics = n_metrics,
    .member_places = cg_bulk_new (guint32, graph->n_functions),
    .own = cg_bulk_new (double, graph->n_functions *n_metrics),
    .weights = cg_bulk_new0 (double, graph->n_units *n_metrics),
    .entering = cg_bulk_new0 (double, graph->n_units *n_metrics),
  };
  for (guint32 edge = 0; edge < graph->n_edges; edge++)
    for (guint metric = 0; metric < n_metrics; metric++)
      flows->entering[graph->units[graph->callees[edge]] * n_metrics + metric] +=
          MAX (graph->edge_costs[metric][edge], 0);
  for (guint32 unit = 0; unit < graph->n_units; unit++)
    for (guint metric = 0; metric < n_metrics; metric++)
      weigh_unit (flows, unit, metric);
}

void
cg_flows_clear (CgFlows *flows)
{
  g_free (flows->member_places);
  g_free (flows->own);
  g_free (flows->weights);
  g_free (flows->entering);
}

static int
compare_names (const void *a, const void *b, void *subject)
{
  CgFunctionId first = *(const CgFunctionId *) a;
  CgFunctionId second = *(const CgFunctionId *) b;

  return strcmp (cg_subject_get_function (subject, first)->name,
                 cg_subject_get_function (subject, second)->name)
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
cg_cycle_layout_new (const CgFlows *flows, CgFunctionId entry, const double *extra)
{
  const CgGraph *graph = flows->graph;
  gsize n_metrics = flows->n_metrics;
  guint32 n_members = cg_graph_count_members (graph, graph->units[entry]);
  g_autofree guint8 *is_reached = cg_bulk_new0 (guint8, n_members);
  CgCycleLayout *layout = g_atomic_rc_box_new (CgCycleLayout);
  guint32 n_reached = 1;

  layout->members = cg_bulk_new (CgFunctionId, n_members);
  layout->first_children = cg_bulk_new (guint32, n_members + 1);
  layout->members[0] = entry;
  is_reached[flows->member_places[entry]] = TRUE;

  for (guint32 i = 0; i < n_members; i++)
    {
      CgFunctionId member = layout->members[i];
      guint32 first = layout->first_children[i] = n_reached;

      for (guint32 edge = graph->first_out[member]; edge < graph->first_out[member + 1]; edge++)
        {
          CgFunctionId callee = graph->callees[edge];

          if (graph->units[callee] == graph->units[entry]
              && !is_reached[flows->member_places[callee]])
            {
              is_reached[flows->member_places[callee]] = TRUE;
              layout->members[n_reached++] = callee;
            }
        }
      if (n_reached - first > 1)
        qsort_r (layout->members + first, n_reached - first, sizeof (CgFunctionId), compare_names,
                 (void *) flows->subject);
    }
  layout->first_children[n_members] = n_members;

  layout->inclusive = sum_subtrees (layout, n_members, n_metrics, flows->own);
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
