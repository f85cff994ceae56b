/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Strongly connected components, by Tarjan's method with a stack of its own. */
#pragma once

#include "base/cg-base.h"

/* The targets of node n are @targets[@first_edges[n]] to before @targets[@first_edges[n + 1]].
 * Returns each node's component. A component's number is higher than that of any it leads to. */
guint32 *cg_components_find (guint32 n_nodes, const guint32 *first_edges, const guint32 *targets,
                             guint32 *n_components);
