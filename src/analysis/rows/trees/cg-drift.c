/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/trees/cg-drift.h"

#include "base/containers/cg-map.h"

#include <math.h>

typedef struct
{
  CgDrift *drift;
  const CgCostFlow *cost_flow; /* by side */
  CgDirection direction;
  gsize n_metrics;
  CgMap edges[2]; /* by side: each edge, by its caller and callee */
} Measurer;

/* The end of an edge that is the parent in the tree. */
static CgFunctionId
get_parent (const Measurer *self, CgSide side, guint32 edge)
{
  const CgCallGraph *graph = self->cost_flow[side].graph;

  return self->direction == CG_TOP_DOWN ? graph->callers[edge] : graph->callees[edge];
}

/* The same call on the other side, or CG_NONE. */
static guint32
find_twin (const Measurer *self, CgSide side, guint32 edge)
{
  const CgCallGraph *graph = self->cost_flow[side].graph;

  return cg_map_get (&self->edges[side == CG_AFTER ? CG_BEFORE : CG_AFTER],
                     cg_pair (graph->callers[edge], graph->callees[edge]));
}

static double
get_share (const CgCostFlow *cost_flow, CgFunctionId function, guint metric, double cost)
{
  double weight = cg_cost_flow_get_weight (cost_flow, function, metric);

  return weight > 0 ? MAX (cost, 0) / weight : 0;
}

/* How much of its parent's cost an edge takes. @edge may be CG_NONE. */
static double
get_edge_share (const Measurer *self, CgSide side, guint32 edge, guint metric)
{
  if (edge == CG_NONE)
    return 0;
  return get_share (&self->cost_flow[side], get_parent (self, side, edge), metric,
                    cg_cost_flow_get_flow (&self->cost_flow[side], edge, metric));
}

static double *
get_parts (const Measurer *self, CgFunctionId function)
{
  return self->drift->of_functions + function * self->n_metrics;
}

static void
add_self_costs (const Measurer *self)
{
  const CgCostFlow *after = &self->cost_flow[CG_AFTER];
  const CgCostFlow *before = &self->cost_flow[CG_BEFORE];

  for (CgFunctionId function = 0; function < after->graph->n_functions; function++)
    for (guint metric = 0; metric < self->n_metrics; metric++)
      get_parts (self, function)[metric] +=
          fabs (get_share (after, function, metric, after->graph->self[metric][function])
                - get_share (before, function, metric, before->graph->self[metric][function]));
}

static void
add_removed_edges (const Measurer *self)
{
  for (guint32 edge = 0; edge < self->cost_flow[CG_BEFORE].graph->n_edges; edge++)
    if (find_twin (self, CG_BEFORE, edge) == CG_NONE)
      for (guint metric = 0; metric < self->n_metrics; metric++)
        get_parts (self, get_parent (self, CG_BEFORE, edge))[metric] +=
            get_edge_share (self, CG_BEFORE, edge, metric);
}

/* The share that the edge gained or lost has moved. The share that it kept drifts as its child
 * does. */
static void
add_edge (const Measurer *self, guint32 edge)
{
  const CgCallGraph *graph = self->cost_flow[CG_AFTER].graph;
  CgFunctionId child = self->direction == CG_TOP_DOWN ? graph->callees[edge] : graph->callers[edge];
  const double *below = self->drift->of_units + graph->units[child] * self->n_metrics;
  guint32 twin = find_twin (self, CG_AFTER, edge);

  for (guint metric = 0; metric < self->n_metrics; metric++)
    {
      double after = get_edge_share (self, CG_AFTER, edge, metric);
      double before = get_edge_share (self, CG_BEFORE, twin, metric);

      get_parts (self, get_parent (self, CG_AFTER, edge))[metric] +=
          fabs (after - before) + MIN (after, before) * below[metric];
    }
}

static void
measure_unit (const Measurer *self, guint32 unit)
{
  const CgCallGraph *graph = self->cost_flow[CG_AFTER].graph;
  const guint32 *first = self->direction == CG_TOP_DOWN ? graph->first_out : graph->first_in;
  double *sums = self->drift->of_units + unit * self->n_metrics;

  for (guint32 i = graph->first_member[unit]; i < graph->first_member[unit + 1]; i++)
    {
      CgFunctionId member = graph->members[i];

      for (guint32 at = first[member]; at < first[member + 1]; at++)
        add_edge (self, self->direction == CG_TOP_DOWN ? at : graph->in_edges[at]);
      for (guint metric = 0; metric < self->n_metrics; metric++)
        sums[metric] = MIN (sums[metric] + get_parts (self, member)[metric], CG_DRIFT_MAX);
    }
}

void
cg_drift_init (CgDrift *drift, const CgCostFlow *cost_flow, CgDirection direction)
{
  const CgCallGraph *after = cost_flow[CG_AFTER].graph;
  Measurer self = { drift, cost_flow, direction, cost_flow[CG_AFTER].n_metrics };

  drift->of_units = cg_bulk_new0 (double, self.n_metrics * after->n_units);
  drift->of_functions = cg_bulk_new0 (double, self.n_metrics * after->n_functions);
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      const CgCallGraph *graph = cost_flow[side].graph;

      for (guint32 edge = 0; edge < graph->n_edges; edge++)
        cg_map_intern (&self.edges[side], cg_pair (graph->callers[edge], graph->callees[edge]),
                       edge);
    }

  if (direction == CG_TOP_DOWN)
    add_self_costs (&self);
  add_removed_edges (&self);
  /* Callees have the lower numbers, and a unit needs the drift of its children in the tree. */
  for (guint32 i = 0; i < after->n_units; i++)
    measure_unit (&self, direction == CG_TOP_DOWN ? i : after->n_units - 1 - i);

  cg_map_clear (&self.edges[CG_AFTER]);
  cg_map_clear (&self.edges[CG_BEFORE]);
}

void
cg_drift_clear (CgDrift *drift)
{
  g_free (drift->of_units);
  g_free (drift->of_functions);
}
