/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where Graphviz puts a subgraph. `dot` is told sizes and numbers only, and no text of the
 * profile. */
#pragma once

#include "analysis/layout/cg-subgraph.h"

/* In the unit of the sizes, with y running down. */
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

/* Takes @subgraph. Blocks until `dot` ends; says so if that is missing. */
CgGraphLayout *cg_graph_layout_new (CgSubgraph *subgraph, CgPoint node_size,
                                    GCancellable *cancellable, GError **error);
void cg_graph_layout_free (CgGraphLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgGraphLayout, cg_graph_layout_free)
