/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How cost flows along the edges of a call graph, assuming that a function's cost divides the
 * same way whoever called it. Each real metric flows by itself, and negative costs count as 0.
 * Flows and layouts are frozen once they are made, and any thread may read them. */
#pragma once

#include "analysis/call-graph/cg-call-graph.h"

typedef struct
{
  const CgCallGraph *graph;
  const CgProfileSet *profile_set;
  guint n_metrics;
  guint32 *member_places; /* each function's position among its unit's members */

  /* These hold n_metrics numbers for each function or unit. */
  double *own;      /* a function's self cost and what flows out of it */
  double *weights;  /* the same for a unit */
  double *entering; /* the recorded cost of the calls into a unit */
} CgCostFlow;

/* @graph and @profile_set must outlive the flow. The caller clears it. */
void cg_cost_flow_init (CgCostFlow *cost_flow, const CgCallGraph *graph,
                        const CgProfileSet *profile_set);
void cg_cost_flow_clear (CgCostFlow *cost_flow);

static inline double
cg_cost_flow_get_weight (const CgCostFlow *cost_flow, CgFunctionId function, guint metric)
{
  return cost_flow
      ->weights[(gsize) cost_flow->graph->units[function] * cost_flow->n_metrics + metric];
}

/* Returns the part of a unit's weight that no call accounts for, and which so begins at a root. */
static inline double
cg_cost_flow_get_root (const CgCostFlow *cost_flow, guint32 unit, guint metric)
{
  gsize at = (gsize) unit * cost_flow->n_metrics + metric;

  return MAX (cost_flow->weights[at] - cost_flow->entering[at], 0);
}

/* Returns an edge's cost. If the calls into the callee's unit claim more than its weight, each
 * is scaled down in proportion. */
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

/* A cycle laid out as a tree, whose root is the member at which the cycle is entered. The tree
 * is built breadth first, with callees in order of name, and each member is a child of the first
 * member that reaches it. It is reference counted. */
typedef struct
{
  CgFunctionId *members;   /* in breadth-first order */
  guint32 *first_children; /* where each member's children start in `members`, and the end */
  double *inclusive;       /* n_metrics numbers for each member: the cost of its subtree */
  double *extra;           /* likewise, the sums of the @extra numbers; or NULL */
} CgCycleLayout;

/* Returns a new reference. @extra has n_metrics numbers for each function, which are summed over
 * each subtree. It may be NULL. */
CgCycleLayout *cg_cycle_layout_new (const CgCostFlow *cost_flow, CgFunctionId entry,
                                    const double *extra);
void cg_cycle_layout_unref (CgCycleLayout *layout);
