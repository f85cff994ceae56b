/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks Graphviz where to put the nodes and edges of a subgraph. `dot` is given only sizes and
 * numbers, and no text from the profile. A layout is frozen, so any thread may read it. The
 * caller frees it. */
#pragma once

#include "analysis/layout/cg-subgraph.h"

/* A position or size in the same unit as the node size, with y running down. */
typedef struct
{
  double x;
  double y;
} CgPoint;

typedef CG_VEC (CgPoint) CgPoints;

typedef struct
{
  CgSubgraph *subgraph;
  CgPoint size;
  CgPoint node_size;
  CgPoint *centres; /* of each node */
  CgPoints *curves; /* of each edge: a point, then three for each cubic segment */
  CgPoint *labels;  /* of each edge */
} CgGraphLayout;

/* Takes ownership of @subgraph, even if it fails. This blocks until `dot` ends, so do not call
 * it in the main loop. Returns NULL if `dot` is not installed or gives no layout. */
CgGraphLayout *cg_graph_layout_new (CgSubgraph *subgraph, CgPoint node_size,
                                    GCancellable *cancellable, GError **error);
void cg_graph_layout_free (CgGraphLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgGraphLayout, cg_graph_layout_free)
