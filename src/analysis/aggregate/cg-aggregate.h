/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The aggregate: a profile set with a query applied. Every tree, table and drawing is made from it,
 * and none from the raw events. It is frozen, so jobs share it. */
#pragma once

#include "analysis/call-graph/cg-call-graph.h"
#include "analysis/profile-set/cg-profile-set.h"
#include "analysis/query/cg-metrics.h"

typedef struct _CgCallTree CgCallTree;

/* One profile's share in the aggregate. */
typedef struct
{
  const CgProfile *profile;
  const CgFunctionId *joined; /* the profile set's id for each of the profile's functions */
  guint *columns;             /* the profile's index of each real metric, or CG_NONE */
  CgRange range;
  guint8 *chosen_tracks;

  gint64 *totals;       /* of each real metric, before any scaling */
  guint64 *magnitudes;  /* the same, with every cost counted as positive */
  gint64 peak_time;     /* of a heap, or -1 */
  GArray *suppressions; /* of CgSuppression; NULL for a call graph */

  /* For each of the profile's stacks, if it has any. */
  guint32 *stack_nodes; /* its node in the call tree, or CG_NONE */
  guint8 *kept_stacks;  /* whether it passed the filters, whatever its cost in the range */
} CgAggregateSide;

typedef struct
{
  CgProfileSet *profile_set;
  CgQuery *query;
  CgMetrics metrics;
  GPtrArray *warnings; /* those of the profiles too */

  guint n_sides;            /* 2 in a comparison */
  CgAggregateSide sides[2]; /* the first is the base if the query asks for that alone */
  guint8 *hidden;           /* for each function, whether it is charged to its caller; or NULL */

  gboolean is_graph;      /* there are callers and callees only, so trees are estimates */
  gboolean has_calls;     /* calls are counted */
  gboolean has_stats;     /* and timed one by one */
  CgCallTree *call_tree;  /* NULL if no side has any */
  CgCallGraph *graphs[2]; /* see cg_aggregate_get_graph() */
  guint64 *wholes[2];     /* by side and metric; see cg_aggregate_get_whole() */
} CgAggregate;

/* Fails if the query does not suit the profile set, or a sum leaves 64 bits. */
CgAggregate *cg_aggregate_new (CgProfileSet *profile_set, const CgQuery *query,
                               GCancellable *cancellable, GError **error);
CgAggregate *cg_aggregate_ref (CgAggregate *aggregate);
void cg_aggregate_unref (CgAggregate *aggregate);

static inline gboolean
cg_aggregate_is_comparison (const CgAggregate *aggregate)
{
  return aggregate->n_sides == 2;
}

static inline const CgMetric *
cg_aggregate_get_metric (const CgAggregate *aggregate, guint metric)
{
  return &aggregate->metrics.list.data[metric];
}

static inline const CgFunctionInfo *
cg_aggregate_get_function (const CgAggregate *aggregate, CgFunctionId function)
{
  return cg_profile_set_get_function (aggregate->profile_set, function);
}

gint64 cg_aggregate_get_total (const CgAggregate *aggregate, CgSide side, guint metric);

/* What bars and cut-offs are measured by: the total, or the sum of the costs' sizes where some are
 * negative. In a comparison, CG_NET is measured against the larger side. */
gint64 cg_aggregate_get_whole (const CgAggregate *aggregate, CgSide side, guint metric);

/* A cost of the base in a real metric, scaled to the same total if the query asks for that. */
gint64 cg_aggregate_scale (const CgAggregate *aggregate, CgSide side, guint metric, gint64 cost);

/* As cg_metrics_weigh(), for unscaled costs of one side. It is 0 for a side that is not there. */
#define cg_aggregate_weigh(aggregate, side, metric, name, cost)                                    \
  ((side) < (aggregate)->n_sides ? cg_metrics_weigh (                                              \
       &(aggregate)->metrics, metric, name, cg_aggregate_scale (aggregate, side, name, cost))      \
                                 : 0)

/* Whether no cost and no call is left. */
gboolean cg_aggregate_is_empty (const CgAggregate *aggregate);

/* Whether its trees are worked out from callers and callees. */
gboolean cg_aggregate_is_estimated (CgAggregate *aggregate);

/* One side's callers and callees. For stacks they are worked out on first use, so ask in a job. */
const CgCallGraph *cg_aggregate_get_graph (CgAggregate *aggregate, CgSide side);

gboolean cg_fail_overflow (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgAggregate, cg_aggregate_unref)
