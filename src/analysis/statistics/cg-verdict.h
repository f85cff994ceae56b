/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether the difference between two sets of runs is more than noise. docs/comparing.md gives the
 * method. These are pure functions of numbers, and any thread may call them. */
#pragma once

#include "base/cg-base.h"

typedef enum
{
  CG_VERDICT_NONE,      /* Nothing is known of the noise, so the change is shown as it is. */
  CG_VERDICT_CHANGED,   /* It is beyond noise, and large enough to matter. */
  CG_VERDICT_UNCHANGED, /* Its whole interval is too small to matter. */
  CG_VERDICT_UNCLEAR,
} CgVerdict;

/* One cost in each run. Index 0 is the newer side, and 1 the base. */
typedef struct
{
  const double *costs[2];
  guint n[2];
} CgRunCosts;

typedef struct _CgNoise CgNoise;

/* What is known of a metric as a whole. */
struct _CgNoise
{
  double total;         /* of one run */
  double sample_weight; /* the mean cost of a sample, or 0 if the metric is not sampled */
  gboolean is_exact;    /* Every cost is the same in all runs of a side. */

  /* How much other functions vary beyond their counting noise, and for how many runs that counts.
   */
  double excess_variance;
  guint prior_freedom;

  /* See cg_noise_set_bounds(). */
  double interval_bound;
  double threshold;

  /* A busy machine slows a whole run down. Where runs drift like that, `steady` is the noise that
   * is left once that is taken out, and its `paces` are the logarithms of how slow each run was.
   * Both may be NULL. */
  const CgNoise *steady;
  const double *paces;
};

typedef struct
{
  CgVerdict verdict;
  gboolean has_interval;
  double means[2];
  double low; /* The change for one run lies between these two, with 95% confidence. */
  double high;
  double statistic; /* the change in standard errors; infinite if there is no noise at all */
  double chance;    /* that noise alone gives such a statistic */
} CgJudgement;

/* Prepares for @n_runs in all. A change counts as found if its chance is at most @threshold times
 * its weight. */
void cg_noise_set_bounds (CgNoise *noise, guint n_runs, double threshold);

/* From 0 to 1. Small functions are many and matter little, so they get less of the room for false
 * findings. */
double cg_noise_get_weight (const CgNoise *noise, const CgRunCosts *runs);

/* Whether a cost is a large enough share of the total to be tested. */
gboolean cg_noise_is_tested (const CgNoise *noise, const CgRunCosts *runs);

/* How much more a cost's logarithm varies than counting explains. It may be negative, and is NaN if
 * some cost is. */
double cg_noise_measure_excess (const CgNoise *noise, const CgRunCosts *runs);

/* Sets @paces, for every run of both sides, from the costs of @n functions. Returns FALSE if too
 * few of them have enough samples, or if the sides differ in pace beyond noise, which is then no
 * drift. */
gboolean cg_find_paces (const CgNoise *noise, const CgRunCosts *functions, gsize n, double *paces);

CgJudgement cg_judge (const CgNoise *noise, const CgRunCosts *runs);

/* Whether the interval lies on one side of 0, however small the change is. */
static inline gboolean
cg_judgement_is_beyond_noise (const CgJudgement *judgement)
{
  return judgement->has_interval && (judgement->low > 0 || judgement->high < 0);
}

/* How many runs a side would put a change of this size beyond noise, or 0 if there is no telling.
 */
guint cg_judgement_count_runs_needed (const CgJudgement *judgement, const guint *n_runs);

/* For one run a side: whether counting alone explains the difference between two sampled costs. */
gboolean cg_is_within_counting_noise (double after, double before, double sample_weight);

/* The index of the one cost that is far from all others, or CG_NONE. */
guint cg_find_outlier (const double *costs, guint n);

/* "changed", "unchanged" or "unclear", for formats that programs read. */
const char *cg_verdict_get_name (CgVerdict verdict);
