/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An aggregate's costs run by run, and how noisy they are. Any thread may call these. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "analysis/statistics/cg-verdict.h"

/* One cost in each run of each side. The caller clears it. */
typedef struct
{
  CgRunCosts runs;
  double *memory;
} CgRunValues;

/* Returns an unscaled cost in one of the aggregate's cost columns. */
typedef gint64 (*CgColumnFunc) (gconstpointer data, CgSide side, guint column);

/* @aggregate must have runs, and @metric may be derived. If the query normalizes, every run is
 * scaled to the same total, which takes out what made a whole run slower. */
CgRunValues cg_runs_collect (const CgAggregate *aggregate, guint metric, CgColumnFunc get_cost,
                             gconstpointer data);
CgRunValues cg_runs_collect_totals (const CgAggregate *aggregate, guint metric);

static inline void
cg_run_values_clear (CgRunValues *values)
{
  g_clear_pointer (&values->memory, g_free);
}

/* Whether changes get a verdict from runs. */
static inline gboolean
cg_runs_are_compared (const CgAggregate *aggregate)
{
  return cg_aggregate_has_runs (aggregate) && cg_aggregate_is_comparison (aggregate);
}

/* The noise of a metric's self or inclusive costs, as its functions show it. It is slow on first
 * use. There must be three runs or more, on two sides. */
const CgNoise *cg_runs_get_noise (const CgAggregate *aggregate, CgValue value, guint metric);

/* Judges one cost of a comparison. Without runs the verdict is CG_VERDICT_NONE, or
 * CG_VERDICT_UNCLEAR for a sampled change that counting explains. @shown has the cost of each side.
 */
CgJudgement cg_runs_judge (const CgAggregate *aggregate, CgValue value, guint metric,
                           const gint64 *shown, CgColumnFunc get_cost, gconstpointer data);

/* The same for a total. That is one question, and not one among thousands, so its bound is lower.
 */
CgJudgement cg_runs_judge_total (const CgAggregate *aggregate, guint metric);

/* The run of a side whose total is far from its fellows', or CG_NONE. */
guint cg_runs_find_outlier (const CgAggregate *aggregate, CgSide side, guint metric);

/* For the aggregate itself, once it has its totals. */
void cg_runs_prepare (CgAggregate *aggregate);
void cg_runs_clear (CgAggregate *aggregate);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgRunValues, cg_run_values_clear)
