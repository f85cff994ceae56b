/* How cost flows along the edges of a call graph, if a function's cost divides the same way whoever
 * called it. Each real metric flows by itself, and negative costs count as 0. */
#pragma once

#include "analysis/cg-graph.h"

typedef struct
{
  const CgGraph *graph;
  const CgSubject *subject;
  guint n_metrics;
  guint32 *member_places; /* of each function among its unit's members */

  /* n_metrics to a function, or to a unit. */
  double *own;      /* a function's self cost and what flows out of it */
  double *weights;  /* the same for a unit */
  double *entering; /* the recorded cost of the calls into a unit */
} CgFlows;

void cg_flows_init (CgFlows *flows, CgMerged *merged, CgSide side);
void cg_flows_clear (CgFlows *flows);

static inline double
cg_flows_get_weight (const CgFlows *flows, CgFunctionId function, guint metric)
{
  return flows->weights[(gsize) flows->graph->units[function] * flows->n_metrics + metric];
}

/* What enters a unit without a call. */
static inline double
cg_flows_get_root (const CgFlows *flows, guint32 unit, guint metric)
{
  gsize at = (gsize) unit * flows->n_metrics + metric;

  return MAX (flows->weights[at] - flows->entering[at], 0);
}

/* An edge's cost, cut down where more seems to enter its callee than that weighs. */
static inline double
cg_flows_get_flow (const CgFlows *flows, guint32 edge, guint metric)
{
  gsize at = (gsize) flows->graph->units[flows->graph->callees[edge]] * flows->n_metrics + metric;
  double cost = MAX (flows->graph->edge_costs[metric][edge], 0);

  return cost > 0 && flows->entering[at] > flows->weights[at]
             ? cost * flows->weights[at] / flows->entering[at]
             : cost;
}

/* A cycle as a tree from the member where it is entered: breadth first, callees by name, each
 * member below the first to reach it. Reference counted. */
typedef struct
{
  CgFunctionId *members;   /* in that order */
  guint32 *first_children; /* places in `members`; a member's run to the next one's */
  double *inclusive;       /* n_metrics to a member */
  double *extra;           /* the same sums of the caller's own numbers, or NULL */
} CgCycleLayout;

/* @extra has n_metrics numbers to a function, or is NULL. */
CgCycleLayout *cg_cycle_layout_new (const CgFlows *flows, CgFunctionId entry, const double *extra);
void cg_cycle_layout_unref (CgCycleLayout *layout);
