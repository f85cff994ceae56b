/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How cost flows along the edges of a call graph, if a function's cost divides the same way whoever
 * called it. Each real metric flows by itself, and negative costs count as 0. */
#pragma once

#include "analysis/call-graph/cg-call-graph.h"

typedef struct
{
  const CgCallGraph *graph;
  const CgProfileSet *profile_set;
  guint n_metrics;
  guint32 *member_places; /* of each function among its unit's members */

  /* n_metrics to a function, or to a unit. */
  double *own;      /* a function's self cost and what flows out of it */
  double *weights;  /* the same for a unit */
  double *entering; /* the recorded cost of the calls into a unit */
} CgCostFlow;

void cg_cost_flow_init (CgCostFlow *cost_flow, const CgCallGraph *graph,
                        const CgProfileSet *profile_set);
void cg_cost_flow_clear (CgCostFlow *cost_flow);

static inline double
cg_cost_flow_get_weight (const CgCostFlow *cost_flow, CgFunctionId function, guint metric)
{
  return cost_flow
      ->weights[(gsize) cost_flow->graph->units[function] * cost_flow->n_metrics + metric];
}

/* What enters a unit without a call. */
static inline double
cg_cost_flow_get_root (const CgCostFlow *cost_flow, guint32 unit, guint metric)
{
  gsize at = (gsize) unit * cost_flow->n_metrics + metric;

  return MAX (cost_flow->weights[at] - cost_flow->entering[at], 0);
}

/* An edge's cost, cut down where more seems to enter its callee than that weighs. */
static inline double
cg_cost_flow_get_flow (const CgCostFlow *cost_flow, guint32 edge, guint metric)
{
  gsize at = (gsize) cost_flow->graph->units[cost_flow->graph->callees[edge]] * cost_flow->n_metrics
             + metric;
  double cost = MAX (cost_flow->graph->edge_costs[metric][edge], 0);

  return cost > 0 && cost_flow->entering[at] > cost_flow->weights[at]
             ? cost * cost_flow->weights[at] / cost_flow->entering[at]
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
CgCycleLayout *cg_cycle_layout_new (const CgCostFlow *cost_flow, CgFunctionId entry,
                                    const double *extra);
void cg_cycle_layout_unref (CgCycleLayout *layout);
