/* A small piece of the call graph, to be drawn. It is frozen. */
#pragma once

#include "analysis/cg-rows.h"

typedef struct
{
  guint32 row;   /* in the function table */
  guint32 cycle; /* equal for the members of one; CG_NONE outside any */
} CgGraphNode;

typedef struct
{
  guint32 caller; /* nodes */
  guint32 callee;
  gint64 cost; /* in a comparison, the change */
  gint64 span;
  gint64 calls;
  gboolean has_cost; /* not within a cycle of a call graph */
} CgGraphEdge;

typedef struct
{
  CgRows *functions;
  guint metric;
  CG_VEC (CgGraphNode) nodes; /* the centre first */
  CG_VEC (CgGraphEdge) edges;
} CgNeighbourhood;

typedef struct
{
  guint n_levels;   /* of callers, and of callees */
  double min_share; /* of the centre's cost, or without one of the total */
  guint max_nodes;
} CgNeighbourhoodLimits;

/* The heaviest functions around @centre, or if that is CG_NONE the heaviest of all. */
CgNeighbourhood *cg_neighbourhood_new (CgRows *functions, CgFunctionId centre, guint metric,
                                       CgNeighbourhoodLimits limits, GCancellable *cancellable);
void cg_neighbourhood_free (CgNeighbourhood *neighbourhood);

static inline CgFunctionId
cg_neighbourhood_get_function (const CgNeighbourhood *self, guint32 node)
{
  return self->functions->functions[self->nodes.data[node].row];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgNeighbourhood, cg_neighbourhood_free)
