/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A small piece of the call graph, to be drawn. A subgraph is frozen, so any thread may read it.
 * The caller frees it. */
#pragma once

#include "analysis/rows/cg-row-set.h"

typedef struct
{
  guint32 row;   /* in the function table */
  guint32 cycle; /* the same for all members of a cycle; CG_NONE outside any */
} CgGraphNode;

typedef struct
{
  guint32 caller; /* This and `callee` are indices into `nodes`. */
  guint32 callee;
  gint64 cost; /* in a comparison, the change */
  gint64 span;
  gint64 calls;
  gboolean has_cost; /* FALSE for a call within a cycle of a call graph */
} CgGraphEdge;

typedef struct
{
  CgRowSet *functions;
  guint metric;
  CG_VEC (CgGraphNode) nodes; /* the centre first */
  CG_VEC (CgGraphEdge) edges;
} CgSubgraph;

typedef struct
{
  guint n_levels;   /* of callers, and of callees */
  double min_share; /* of the centre's cost, or of the total if there is no centre */
  guint max_nodes;
} CgSubgraphLimits;

/* Picks the heaviest functions around @centre, or the heaviest of all if that is CG_NONE.
 * @functions is the function table, to which the result keeps a reference. */
CgSubgraph *cg_subgraph_new (CgRowSet *functions, CgFunctionId centre, guint metric,
                             CgSubgraphLimits limits, GCancellable *cancellable);
void cg_subgraph_free (CgSubgraph *subgraph);

static inline CgFunctionId
cg_subgraph_get_function (const CgSubgraph *self, guint32 node)
{
  return self->functions->functions[self->nodes.data[node].row];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSubgraph, cg_subgraph_free)
