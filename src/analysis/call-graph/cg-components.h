/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds strongly connected components by Tarjan's method, without recursing on the C stack. Any
 * thread may call this. */
#pragma once

#include "base/cg-base.h"

/* The targets of node n are @targets[@first_edges[n]] to before @targets[@first_edges[n + 1]].
 * Returns each node's component. A component's number is higher than that of any it leads to.
 * The caller frees the result. */
guint32 *cg_components_find (guint32 n_nodes, const guint32 *first_edges, const guint32 *targets,
                             guint32 *n_components);
