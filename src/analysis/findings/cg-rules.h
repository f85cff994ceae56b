/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the rules for findings work with. Nothing outside this folder includes it, and one thread
 * uses these structs.
 *
 * A rule looks at one side, and says how much of its kind of trouble each "place" has. A place is a
 * line of a function that owns costs, or in a call graph a whole function. */
#pragma once

#include "analysis/findings/cg-findings.h"

typedef struct
{
  CgFunctionId function;
  CgStringId file;
  guint32 line;
} CgPlace;

typedef struct
{
  CgAggregate *aggregate;
  CgSide side;
  const CgAggregateSide *side_data;
  gboolean is_whole_run; /* There is no time range. */
  CG_VEC (CgPlace) places;
  guint32 *stack_places; /* CG_NONE for a stack that was filtered out; NULL for a call graph */
  /* For each heap, how many blocks of each kind are allocated in the range, and in the whole run.
   */
  GPtrArray *counts;
  GPtrArray *whole_counts;
  GCancellable *cancellable;
} CgScene;

void cg_scene_init (CgScene *scene, CgAggregate *aggregate, CgSide side, GCancellable *cancellable);

/* Sets the counts, which every rule but that for growth may use. This must come before clearing. */
void cg_scene_count_blocks (CgScene *scene);
void cg_scene_clear (CgScene *scene);

/* The real metric that has a role, or CG_NONE. */
static inline guint
cg_scene_find_role (const CgScene *scene, CgMetricRole role)
{
  return cg_metrics_find_role (&scene->aggregate->metrics, role);
}

/* The scaled total of a metric, or 0 if that is CG_NONE. */
static inline gint64
cg_scene_get_total (const CgScene *scene, guint metric)
{
  return metric != CG_NONE ? cg_aggregate_get_total (scene->aggregate, scene->side, metric) : 0;
}

/* A stack's unscaled cost in a real metric. */
static inline gint64
cg_scene_get_cost (const CgScene *scene, guint metric, CgStackId stack)
{
  return cg_costs_get (&scene->side_data->stack_costs.costs, scene->side_data->columns[metric],
                       stack);
}

typedef struct
{
  double amount;
  double figure;
  double heaviest_amount;
  CgStackId heaviest_stack; /* valid if that amount is above 0 */
  gint64 time;              /* as in CgFinding */
} CgTally;

/* A rule's answer. Its metric starts as CG_NONE, and stays so where the rule does not apply. */
typedef struct
{
  guint metric;
  gint64 whole;
  gint64 least;       /* the scaled amount from which a function has a finding */
  gboolean is_scaled; /* The tallies are scaled already. */
  gboolean has_figure;
  CgTally *tallies; /* by place */
} CgSuspicion;

void cg_suspicion_add (CgSuspicion *suspicion, const CgScene *scene, CgStackId stack, double amount,
                       double figure);

/* Adds what each stack costs in the suspicion's metric. */
void cg_suspicion_add_costs (CgSuspicion *suspicion, const CgScene *scene);

typedef void CgRule (const CgScene *scene, CgSuspicion *suspicion);

/* cg-memory-rules.c */
CgRule cg_rule_leak, cg_rule_peak, cg_rule_churn, cg_rule_regrowth, cg_rule_unused;

/* cg-growth-rule.c */
CgRule cg_rule_growth;

/* cg-time-rules.c */
CgRule cg_rule_hot, cg_rule_wait;
