/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A profile set with a query applied. Every tree, table and drawing is made from an aggregate.
 *
 * It is frozen and reference counted, so any thread may read it and jobs can share it. It owns all
 * that it points to, and holds a reference to its profile set. */
#pragma once

#include "analysis/aggregate/cg-call-model.h"
#include "analysis/call-graph/cg-cost-flow.h"
#include "analysis/profile-set/cg-function-marks.h"
#include "analysis/profile-set/cg-profile-set.h"
#include "analysis/query/cg-metrics.h"

typedef struct _CgCallTree CgCallTree;
typedef struct _CgMetricNoise CgMetricNoise;

/* What each stack of one profile costs, within the time range and after suppressions. */
typedef struct
{
  CgCosts costs;        /* by the profile's own metrics and stacks */
  guint8 *is_used;      /* The stack passed the filters, and costs something or was called. */
  gint64 peak_time;     /* when the heap was at its peak, or -1 */
  GArray *suppressions; /* of CgSuppression */
  GPtrArray *warnings;
  gboolean borrows_costs; /* see cg-kept-costs.h */
} CgStackCosts;

/* One profile's part of the aggregate. */
typedef struct
{
  const CgProfile *profile;
  const CgFunctionId *joined; /* the profile set's id for each of the profile's functions */
  guint *columns;             /* for each real metric, the profile's own index of it, or CG_NONE */
  CgRange range;              /* It ends with the chosen dump of a series. */
  guint32 snapshot; /* the index of the one that takes the place of the untimed costs, or CG_NONE */
  gboolean counts_held; /* as in CgQuery, but only if there is a range */
  GPtrArray *heaps;     /* the profile's, with only the blocks that pass the filter */
  guint n_runs;         /* 1 unless the profile set holds runs */
  guint8 *chosen_tracks;

  /* The next three are empty for a call graph, which has no stacks. */
  guint8 *kept_stacks; /* whether each stack passed the filters, whatever it costs in the range */
  CgStackCosts stack_costs;
  CgProfile *folded; /* see cg_aggregate_side_get_shown() */

  gint64 *totals;      /* of each cost column, before any scaling */
  guint64 *magnitudes; /* the same, with every cost counted as positive */
} CgAggregateSide;

struct _CgAggregate
{
  CgProfileSet *profile_set;
  CgQuery *query;
  CgMetrics metrics;
  GPtrArray *warnings; /* including those of the profiles */
  CgFunctionMarks function_marks;

  /* Costs are summed in a column for each real metric. With runs, each run has such columns too,
   * which follow. So every filter and every kind of row works out the runs' costs along with their
   * sum. */
  guint n_columns;
  double *sample_weights; /* by metric; see cg-runs.h */
  CgMetricNoise **noises; /* by metric; private to cg-runs.c */

  guint n_sides;            /* 2 in a comparison */
  CgAggregateSide sides[2]; /* If the query asks for the base alone, that is the first. */

  const CgCallModel *model;
  CgCallTree *call_tree;        /* NULL if no side has stacks */
  CgCallGraph *graphs[2];       /* see cg_aggregate_get_graph() */
  CgCallGraph *cycle_graphs[2]; /* see cg_aggregate_get_cycle_graph() */
  CgCostFlow *cost_flows;       /* see cg_aggregate_get_cost_flows() */
  gboolean has_calls;           /* Calls are counted. */
  gboolean has_stats;           /* Each call is timed. */
  gboolean has_estimated_costs; /* Filters had to guess how a call graph's costs divide. */
  guint8 *claims;               /* This and the next are made on first use, by cg-attribution.c. */
  guint32 *owner_symbols[2];
  guint64 *wholes[2]; /* by side and metric; see cg_aggregate_get_whole() */
};

/* Returns a new reference. It copies @query. Returns NULL if the query does not suit the profile
 * set, a sum overflows 64 bits or memory runs short. */
CgAggregate *cg_aggregate_new (CgProfileSet *profile_set, const CgQuery *query,
                               GCancellable *cancellable, GError **error);
CgAggregate *cg_aggregate_ref (CgAggregate *aggregate);
void cg_aggregate_unref (CgAggregate *aggregate);

static inline gboolean
cg_aggregate_is_comparison (const CgAggregate *aggregate)
{
  return aggregate->n_sides == 2;
}

/* The side of the profile set and of the query that one of the aggregate's sides stands for. */
static inline CgSide
cg_aggregate_get_source (const CgAggregate *aggregate, CgSide side)
{
  return aggregate->query->side == CG_BEFORE && aggregate->profile_set->profiles[CG_BEFORE] != NULL
             ? CG_BEFORE
             : side;
}

/* Whether costs are the means of repeated runs. */
static inline gboolean
cg_aggregate_has_runs (const CgAggregate *aggregate)
{
  return aggregate->profile_set->are_runs;
}

/* Whether cg_aggregate_scale() changes any cost. */
static inline gboolean
cg_aggregate_is_scaled (const CgAggregate *aggregate)
{
  return aggregate->query->normalizes || cg_aggregate_has_runs (aggregate);
}

/* The cost column that holds one run's part of a real metric. */
static inline guint
cg_aggregate_get_run_column (const CgAggregate *aggregate, guint metric, guint run)
{
  return metric + (run + 1) * aggregate->metrics.n_real;
}

/* Whether all sides have whole stacks. If not, trees are estimates and there is no timeline. */
static inline gboolean
cg_aggregate_has_stacks (const CgAggregate *aggregate)
{
  return aggregate->model->has_stacks;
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

/* Returns the scaled total of any metric. @side may be CG_NET. */
gint64 cg_aggregate_get_total (const CgAggregate *aggregate, CgSide side, guint metric);

/* Returns the amount that bars and cut-offs are relative to. That is the total, or the sum of
 * the costs' absolute values if some are negative. For CG_NET in a comparison it is that of the
 * larger side. */
gint64 cg_aggregate_get_whole (const CgAggregate *aggregate, CgSide side, guint metric);

/* Turns a sum in a real metric into the cost that is shown. With runs that is their mean. If the
 * query normalizes, the base is scaled so that both sides have the same total. */
gint64 cg_aggregate_scale (const CgAggregate *aggregate, CgSide side, guint metric, gint64 cost);

/* A count or a cost for one run, rounded. */
gint64 cg_aggregate_get_mean (const CgAggregate *aggregate, CgSide side, gint64 sum);

/* As cg_metrics_weigh(), but @cost is an unscaled cost of @side, which this scales. The result
 * is 0 for a side that the aggregate lacks. */
#define cg_aggregate_weigh(aggregate, side, metric, name, cost)                                    \
  ((side) < (aggregate)->n_sides ? cg_metrics_weigh (                                              \
       &(aggregate)->metrics, metric, name, cg_aggregate_scale (aggregate, side, name, cost))      \
                                 : 0)

/* Whether the query leaves no cost and no call. */
gboolean cg_aggregate_is_empty (const CgAggregate *aggregate);

/* Whether its trees are worked out from callers and callees. */
gboolean cg_aggregate_has_estimated_trees (const CgAggregate *aggregate);

/* Returns one side's call graph, which the aggregate owns. For a side with stacks it is built on
 * first use, which is slow, so do not call this in the main loop. */
const CgCallGraph *cg_aggregate_get_graph (CgAggregate *aggregate, CgSide side);

/* The same, for finding cycles. One function may stand for all unnamed code of a module, and so
 * seem to call its own callers. In this graph such a function calls nothing. Only the costs of
 * the cycles' members and of the calls from and to them are sure to be there. */
const CgCallGraph *cg_aggregate_get_cycle_graph (CgAggregate *aggregate, CgSide side);

/* How cost flows through each side's call graph, by side. This too is slow on first use. */
const CgCostFlow *cg_aggregate_get_cost_flows (CgAggregate *aggregate);

/* The profile whose frames, sites and stacks are to be shown. With Collapse Recursion it is a copy
 * in which they are folded; the stacks keep their ids. */
static inline const CgProfile *
cg_aggregate_side_get_shown (const CgAggregateSide *side_data)
{
  return side_data->folded != NULL ? side_data->folded : side_data->profile;
}

/* Whether a symbol is shown as a frame of its own, and not charged to its caller. */
static inline gboolean
cg_symbol_is_shown (const CgAggregate *aggregate, const CgAggregateSide *side_data,
                    const CgSymbol *symbol)
{
  guint32 unwanted = CG_SYMBOL_SKIPPED | (aggregate->query->merges_inlined ? CG_SYMBOL_INLINED : 0);
  const guint8 *hidden = aggregate->function_marks.hidden;

  return !(symbol->flags & unwanted)
         && (hidden == NULL || !hidden[side_data->joined[symbol->function]]);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgAggregate, cg_aggregate_unref)
