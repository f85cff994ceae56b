/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Charge to Caller and Hide System Code for a call graph. Any thread may call this. */
#pragma once

#include "analysis/call-graph/cg-call-graph.h"

/* Returns a graph in which each hidden function's self cost has gone to its callers, and its
 * callees have become theirs. As with stacks, a hidden function keeps the cost that has no
 * visible caller to go to, so the total stays the same. @graph must have lines, and @hidden a
 * byte for each function. The caller frees the result.
 *
 * The result is marked as estimated if it had to be assumed that a function's cost divides the
 * same way whoever called it. It is NULL if far too many calls would result, or a sum overflows
 * 64 bits. */
CgCallGraph *cg_graph_hide (const CgCallGraph *graph, const guint8 *hidden,
                            GCancellable *cancellable, GError **error);
