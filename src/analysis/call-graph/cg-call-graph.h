/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One side's call graph: costs by function and by caller-callee pair, and its cycles.
 *
 * A unit is either a cycle or a function that is in none. An edge within one unit is called inner.
 * Its recorded cost counts nested calls again at every level, so it is given no cost here. The
 * units and the remaining, outer edges form a graph without loops.
 *
 * A finished graph is frozen, and any thread may read it. */
#pragma once

#include "analysis/call-graph/cg-graph-lines.h"
#include "analysis/profile-set/cg-profile-set.h"

typedef struct
{
  guint32 n_functions;
  guint32 n_present;
  guint8 *is_present;
  gboolean has_calls;
  CgGraphLines lines;    /* what it was made of; there are none if that was a call tree */
  gboolean is_estimated; /* a filter had to guess how costs divide */

  guint32 n_edges;
  CgFunctionId *callers; /* in ascending order */
  CgFunctionId *callees;
  gint64 *counts;
  guint32 *first_out; /* each function's edges are those from here to the next function's */
  guint32 *first_in;  /* the same, as places in `in_edges` */
  guint32 *in_edges;

  /* By real metric. */
  guint n_metrics;
  gint64 **self;
  gint64 **edge_costs;
  gint64 *caps; /* what no inclusive cost may exceed */

  guint32 n_units; /* numbered so that callees come first */
  guint32 *units;  /* of each function */
  guint32 *first_member;
  CgFunctionId *members;
} CgCallGraph;

/* Takes @lines. Fails if a sum leaves 64 bits, or if it is cancelled. */
CgCallGraph *cg_call_graph_new_from_lines (CgGraphLines lines, guint32 n_functions, guint n_metrics,
                                           GCancellable *cancellable, GError **error);

/* Any other graph is made in three steps: mark the functions that are present, link them, and add
 * the columns of each metric. */
CgCallGraph *cg_call_graph_new (guint32 n_functions, guint n_metrics);

/* Makes the edges for a list of calls, and returns the edge of each. A caller of CG_NONE is no
 * call. */
guint32 *cg_call_graph_link (CgCallGraph *graph, const CgFunctionId *callers,
                             const CgFunctionId *callees, guint32 n_calls);
void cg_call_graph_add_columns (CgCallGraph *graph, guint metric);
void cg_call_graph_free (CgCallGraph *graph);

static inline gboolean
cg_call_graph_is_inner (const CgCallGraph *graph, guint32 edge)
{
  return graph->units[graph->callers[edge]] == graph->units[graph->callees[edge]];
}

static inline guint32
cg_call_graph_count_members (const CgCallGraph *graph, guint32 unit)
{
  return graph->first_member[unit + 1] - graph->first_member[unit];
}

static inline gboolean
cg_call_graph_is_in_cycle (const CgCallGraph *graph, CgFunctionId function)
{
  return cg_call_graph_count_members (graph, graph->units[function]) > 1;
}

static inline gint64
cg_call_graph_cap (const CgCallGraph *graph, guint metric, __int128 cost)
{
  return CLAMP (cost, -G_MAXINT64, graph->caps[metric]);
}

/* Its own cost and that of its outer calls, before the cap. */
static inline __int128
cg_call_graph_sum_inclusive (const CgCallGraph *graph, guint metric, CgFunctionId function)
{
  __int128 sum = graph->self[metric][function];

  for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
    sum += graph->edge_costs[metric][edge];
  return sum;
}

/* The member of a unit with the highest inclusive cost in a real metric; of equals, the first by
 * name. */
CgFunctionId cg_call_graph_find_heaviest_member (const CgCallGraph *graph,
                                                 const CgProfileSet *profile_set, guint32 unit,
                                                 guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgCallGraph, cg_call_graph_free)
