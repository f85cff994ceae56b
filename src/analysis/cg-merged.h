/* The merged data: a subject with a query applied. Every tree, table and drawing is made from it,
 * and none from the raw events. It is frozen, so jobs share it. */
#pragma once

#include "analysis/cg-metrics.h"
#include "analysis/cg-subject.h"

typedef struct _CgStacks CgStacks;
typedef struct _CgGraph CgGraph;

/* One profile's share in the merged data. */
typedef struct
{
  const CgProfile *profile;
  const CgFunctionId *joined; /* the subject's id for each of the profile's functions */
  guint *columns;             /* the profile's index of each real metric, or CG_NONE */
  CgRange range;
  guint8 *chosen_tracks;

  gint64 *totals;       /* of each real metric, before any scaling */
  guint64 *magnitudes;  /* the same, with every cost counted as positive */
  gint64 peak_time;     /* of a heap, or -1 */
  GArray *suppressions; /* of CgSuppression; NULL for a call graph */

  /* For each of the profile's stacks, if it has any. */
  guint32 *stack_nodes; /* its node in the merged stacks, or CG_NONE */
  guint8 *kept_stacks;  /* whether it passed the filters, whatever its cost in the range */
} CgPart;

typedef struct
{
  CgSubject *subject;
  CgQuery *query;
  CgMetrics metrics;
  GPtrArray *warnings; /* those of the profiles too */

  guint n_sides;   /* 2 in a comparison */
  CgPart sides[2]; /* the first is the base if the query asks for that alone */
  guint8 *hidden;  /* for each function, whether it is charged to its caller; or NULL */

  gboolean is_graph;  /* there are callers and callees only, so trees are estimates */
  gboolean has_calls; /* calls are counted */
  gboolean has_stats; /* and timed one by one */
  CgStacks *stacks;   /* NULL if no side has any */
  CgGraph *graphs[2]; /* see cg_merged_get_graph() */
  guint64 *wholes[2]; /* by side and metric; see cg_merged_get_whole() */
} CgMerged;

/* Fails if the query does not suit the subject, or a sum leaves 64 bits. */
CgMerged *cg_merged_new (CgSubject *subject, const CgQuery *query, GCancellable *cancellable,
                         GError **error);
CgMerged *cg_merged_ref (CgMerged *merged);
void cg_merged_unref (CgMerged *merged);

static inline gboolean
cg_merged_is_comparison (const CgMerged *merged)
{
  return merged->n_sides == 2;
}

static inline const CgMetric *
cg_merged_get_metric (const CgMerged *merged, guint metric)
{
  return &merged->metrics.list.data[metric];
}

static inline const CgFunctionInfo *
cg_merged_get_function (const CgMerged *merged, CgFunctionId function)
{
  return cg_subject_get_function (merged->subject, function);
}

gint64 cg_merged_get_total (const CgMerged *merged, CgSide side, guint metric);

/* What bars and cut-offs are measured by: the total, or the sum of the costs' sizes where some are
 * negative. In a comparison, CG_NET is measured against the larger side. */
gint64 cg_merged_get_whole (const CgMerged *merged, CgSide side, guint metric);

/* A cost of the base in a real metric, scaled to the same total if the query asks for that. */
gint64 cg_merged_scale (const CgMerged *merged, CgSide side, guint metric, gint64 cost);

/* As cg_metrics_weigh(), for unscaled costs of one side. It is 0 for a side that is not there. */
#define cg_merged_weigh(merged, side, metric, name, cost)                                          \
  ((side) < (merged)->n_sides ? cg_metrics_weigh (&(merged)->metrics, metric, name,                \
                                                  cg_merged_scale (merged, side, name, cost))      \
                              : 0)

/* Whether no cost and no call is left. */
gboolean cg_merged_is_empty (const CgMerged *merged);

/* Whether its trees are worked out from callers and callees. */
gboolean cg_merged_is_estimated (CgMerged *merged);

/* One side's callers and callees. For stacks they are worked out on first use, so ask in a job. */
const CgGraph *cg_merged_get_graph (CgMerged *merged, CgSide side);

gboolean cg_fail_overflow (GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgMerged, cg_merged_unref)
