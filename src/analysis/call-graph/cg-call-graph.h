/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One side's call graph: costs by function and by caller-callee pair, and its cycles.
 *
 * A unit is either a cycle or a function that is in none. An edge within one unit is called inner.
 * Its recorded cost counts nested calls again at every level, so it is given no cost here. The
 * units and the remaining, outer edges form a graph without loops.
 *
 * A finished graph is frozen, and any thread may read it.
 *
 * The caller frees each graph that it makes. */
#pragma once

#include "analysis/call-graph/cg-graph-lines.h"
#include "analysis/profile-set/cg-profile-set.h"

typedef struct
{
  guint32 n_functions;
  guint32 n_present;
  guint8 *is_present;
  gboolean has_calls;
  CgGraphLines lines;    /* what the graph was made from; empty if that was a call tree */
  gboolean is_estimated; /* a filter had to guess how costs divide */

  guint32 n_edges;
  CgFunctionId *callers; /* in ascending order */
  CgFunctionId *callees;
  gint64 *counts;
  guint32 *first_out; /* Function f's edges run from first_out[f] to before first_out[f + 1]. */
  guint32 *first_in;  /* likewise for the calls to f, as positions in `in_edges` */
  guint32 *in_edges;

  /* By real metric. */
  guint n_metrics;
  gint64 **self;
  gint64 **edge_costs;
  gint64 *caps; /* what no inclusive cost may exceed */

  /* What the profiler measured for each function; see CgFunctionTotal. These are NULL unless it did
   * and no filter has changed the graph. A function that it did not measure has -1 calls. */
  gint64 **measured_inclusive; /* by real metric */
  gint64 *measured_calls;

  guint32 n_units; /* numbered so that callees come first */
  guint32 *units;  /* of each function */
  guint32 *first_member;
  CgFunctionId *members;
} CgCallGraph;

/* Takes ownership of @lines, even if it fails. Returns NULL if a sum overflows 64 bits. */
CgCallGraph *cg_call_graph_new_from_lines (CgGraphLines lines, guint32 n_functions, guint n_metrics,
                                           GCancellable *cancellable, GError **error);

/* Adds the function totals of the profile that the graph's lines are from. Returns FALSE if a sum
 * overflows 64 bits. */
gboolean cg_call_graph_add_totals (CgCallGraph *graph, const CgProfile *profile, GError **error);

/* Starts a graph that is not made from lines. Finish it in three steps: set `is_present`, call
 * cg_call_graph_link(), and call cg_call_graph_add_columns() for each metric. */
CgCallGraph *cg_call_graph_new (guint32 n_functions, guint n_metrics);

/* Makes the edges and units for a list of calls. Returns the edge of each call, in an array that
 * the caller frees. An entry whose caller is CG_NONE is ignored, and its edge is CG_NONE. */
guint32 *cg_call_graph_link (CgCallGraph *graph, const CgFunctionId *callers,
                             const CgFunctionId *callees, guint32 n_calls);
/* Allocates the zeroed self and edge costs of a real metric. The graph must be linked already. */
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

/* Returns a function's self cost plus that of its outer calls, without applying the cap. */
static inline __int128
cg_call_graph_sum_inclusive (const CgCallGraph *graph, guint metric, CgFunctionId function)
{
  __int128 sum = graph->self[metric][function];

  for (guint32 edge = graph->first_out[function]; edge < graph->first_out[function + 1]; edge++)
    sum += graph->edge_costs[metric][edge];
  return sum;
}

/* Returns the member of a unit with the highest inclusive cost in a real metric. A tie goes to
 * the first by name. */
CgFunctionId cg_call_graph_find_heaviest_member (const CgCallGraph *graph,
                                                 const CgProfileSet *profile_set, guint32 unit,
                                                 guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgCallGraph, cg_call_graph_free)
