/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Focus and Exclude for a call graph. Any thread may call this. */
#pragma once

#include "analysis/call-graph/cg-call-graph.h"

/* A graph with only the cost of the stacks that hold a marked function, or with @excludes only that
 * of the others. The two add up to @graph, which must have lines. @marked has a byte for each
 * function.
 *
 * A graph does not tell its stacks, so this assumes that a function's cost divides the same way
 * whoever called it. The result is marked as estimated if that assumption was needed.
 *
 * The caller frees it. It is NULL if a sum overflows 64 bits. */
CgCallGraph *cg_graph_focus (const CgCallGraph *graph, const guint8 *marked, gboolean excludes,
                             GCancellable *cancellable, GError **error);
