/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/statistics/cg-verdict.h"

#include "analysis/statistics/cg-student.h"

#include <math.h>

#define INTERVAL_CHANCE 0.05
#define NORMAL_BOUND 1.96
/* To matter, a change is this share of the cost itself, and this share of the total. */
#define SHARE_OF_COST 0.05
#define SHARE_OF_TOTAL 0.001
#define MAX_RUNS_NEEDED 1000
/* A cost with this share of the total has the full weight. */
#define FULL_WEIGHT_SHARE 0.02

/* A run's pace is the median over at least this many functions, each with this many samples or
 * more. */
#define MIN_FUNCTIONS_FOR_PACE 8
#define MIN_SAMPLES_FOR_PACE 20
#define MIN_RUNS_FOR_PACE 5
/* Functions follow the pace more or less closely: with a slope of 1, and this variance around that.
 */
#define SLOPE_VARIANCE 0.1
#define LEAST_VARIANCE_FOR_SLOPE 0.001

/* An outlier is this many standard deviations and this share away from the mean of the other runs.
 * With fewer runs in all, nothing tells which is the odd one. */
#define OUTLIER_DEVIATIONS 5
#define OUTLIER_SHARE 0.1
#define MIN_RUNS_FOR_OUTLIER 4

/* Runs vary by a share of their cost, so costs are compared as logarithms. Half a sample is added
 * to each, which keeps a cost of 0 finite. Costs that may be negative are taken as they are. */
typedef struct
{
  gboolean is_logarithmic;
  double offset;
} Scale;

static Scale
choose_scale (const CgNoise *noise, const CgRunCosts *runs)
{
  Scale scale = { TRUE, (noise->sample_weight > 0 ? noise->sample_weight : 1) / 2 };

  for (guint side = 0; side < 2; side++)
    for (guint run = 0; run < runs->n[side]; run++)
      scale.is_logarithmic &= runs->costs[side][run] >= 0;
  return scale;
}

static double
to_scale (Scale scale, double cost)
{
  return scale.is_logarithmic ? log (cost + scale.offset) : cost;
}

static double
from_scale (Scale scale, double value)
{
  return scale.is_logarithmic ? fmax (exp (value) - scale.offset, 0) : value;
}

static double
get_mean (const CgRunCosts *runs, guint side)
{
  double sum = 0;

  for (guint run = 0; run < runs->n[side]; run++)
    sum += runs->costs[side][run];
  return sum / runs->n[side];
}

static double
get_overall_mean (const CgRunCosts *runs)
{
  return (get_mean (runs, 0) * runs->n[0] + get_mean (runs, 1) * runs->n[1])
         / (runs->n[0] + runs->n[1]);
}

/* The variance of a logarithm that comes from counting samples alone. */
static double
get_counting_variance (const CgNoise *noise, const CgRunCosts *runs)
{
  return noise->sample_weight > 0 ? 1 / MAX (get_overall_mean (runs) / noise->sample_weight, 0.5)
                                  : 0;
}

static guint
count_runs (const CgRunCosts *runs)
{
  return runs->n[0] + runs->n[1];
}

static double
get_cost (const CgRunCosts *runs, guint index)
{
  return index < runs->n[0] ? runs->costs[0][index] : runs->costs[1][index - runs->n[0]];
}

/* The sums of squares and products of the costs and the paces, about the means of their sides. */
typedef struct
{
  double costs;
  double paces;
  double products;
  double pace_difference; /* between the sides */
} Squares;

/* Equal costs give exactly 0. @paces may be NULL. */
static Squares
sum_squares (Scale scale, const CgRunCosts *runs, const double *paces)
{
  Squares sums = { 0 };

  for (guint side = 0, index = 0; side < 2; side++)
    {
      double mean = 0, mean_pace = 0;

      for (guint run = 0; run < runs->n[side]; run++, index++)
        {
          double value = to_scale (scale, runs->costs[side][run]);
          double pace = paces != NULL ? paces[index] : 0;
          double deviation = value - mean, pace_deviation = pace - mean_pace;

          mean += deviation / (run + 1);
          mean_pace += pace_deviation / (run + 1);
          sums.costs += deviation * (value - mean);
          sums.paces += pace_deviation * (pace - mean_pace);
          sums.products += deviation * (pace - mean_pace);
        }
      sums.pace_difference += side == 0 ? mean_pace : -mean_pace;
    }
  return sums;
}

/* What is left of a cost's variation once the means of the sides, and any drift, are accounted for.
 */
typedef struct
{
  double squares;
  double drift;        /* the part of the difference between the sides that drift explains */
  double error_factor; /* from the variance of one run to that of the difference */
} Fit;

static guint
count_own_freedom (const CgNoise *noise, guint n_runs)
{
  return n_runs - 2 - (noise->paces != NULL);
}

/* With paces this is an analysis of covariance, whose slope is drawn towards 1. */
static Fit
fit (const CgNoise *noise, Scale scale, const CgRunCosts *runs)
{
  Squares sums = sum_squares (scale, runs, noise->paces);
  Fit result = { sums.costs, 0, 1.0 / runs->n[0] + 1.0 / runs->n[1] };
  double pull, slope;

  if (noise->paces == NULL || !scale.is_logarithmic)
    return result;
  pull = fmax (get_counting_variance (noise, runs), LEAST_VARIANCE_FOR_SLOPE) / SLOPE_VARIANCE;
  slope = (sums.products + pull) / (sums.paces + pull);
  result.squares = fmax (sums.costs - 2 * slope * sums.products + slope * slope * sums.paces, 0);
  result.drift = slope * sums.pace_difference;
  result.error_factor += sums.pace_difference * sums.pace_difference / (sums.paces + pull);
  return result;
}

/* A few runs say little about one function's variance, so that is drawn towards what is usual. */
static double
estimate_variance (const CgNoise *noise, Scale scale, const CgRunCosts *runs, double squares)
{
  guint freedom = count_own_freedom (noise, count_runs (runs));
  double counting = get_counting_variance (noise, runs);

  if (noise->is_exact)
    return 0;
  if (!scale.is_logarithmic)
    return squares / freedom;
  return MAX ((noise->prior_freedom * (counting + noise->excess_variance) + squares)
                  / (freedom + noise->prior_freedom),
              counting);
}

static guint
count_freedom (const CgNoise *noise, guint n_runs)
{
  return MAX (count_own_freedom (noise, n_runs) + noise->prior_freedom, 1);
}

void
cg_noise_set_bounds (CgNoise *noise, guint n_runs, double threshold)
{
  noise->interval_bound = cg_student_get_bound (INTERVAL_CHANCE, count_freedom (noise, n_runs));
  noise->threshold = threshold;
}

double
cg_noise_get_weight (const CgNoise *noise, const CgRunCosts *runs)
{
  return fmin (fabs (get_overall_mean (runs)) / (FULL_WEIGHT_SHARE * noise->total), 1);
}

gboolean
cg_noise_is_tested (const CgNoise *noise, const CgRunCosts *runs)
{
  double size = fabs (get_overall_mean (runs));

  return size > 0 && size >= SHARE_OF_TOTAL * noise->total;
}

double
cg_noise_measure_excess (const CgNoise *noise, const CgRunCosts *runs)
{
  Scale scale = choose_scale (noise, runs);

  return scale.is_logarithmic
             ? fit (noise, scale, runs).squares / count_own_freedom (noise, count_runs (runs))
                   - get_counting_variance (noise, runs)
             : NAN;
}

static double
get_least_that_matters (const CgNoise *noise, const CgJudgement *judgement)
{
  return MAX (SHARE_OF_COST * fabs (judgement->means[1]), SHARE_OF_TOTAL * noise->total);
}

static CgVerdict
decide (const CgNoise *noise, const CgRunCosts *runs, const CgJudgement *judgement)
{
  double change = judgement->means[0] - judgement->means[1];
  double least = get_least_that_matters (noise, judgement);
  double farthest = MAX (fabs (judgement->low), fabs (judgement->high));

  if (farthest < least || farthest == 0)
    return CG_VERDICT_UNCHANGED;
  if (fabs (change) < least
      || judgement->chance > noise->threshold * cg_noise_get_weight (noise, runs))
    return CG_VERDICT_UNCLEAR;
  return isinf (judgement->statistic) || cg_noise_is_tested (noise, runs) ? CG_VERDICT_CHANGED
                                                                          : CG_VERDICT_UNCLEAR;
}

static CgJudgement
judge_directly (const CgNoise *noise, const CgRunCosts *runs)
{
  CgJudgement result = { CG_VERDICT_UNCLEAR, .means = { get_mean (runs, 0), get_mean (runs, 1) } };
  Scale scale = choose_scale (noise, runs);
  Fit fitted = fit (noise, scale, runs);
  double after = to_scale (scale, result.means[0]) - fitted.drift;
  double difference = after - to_scale (scale, result.means[1]);
  double error;

  if (count_runs (runs) < 3)
    return result;
  error = sqrt (estimate_variance (noise, scale, runs, fitted.squares) * fitted.error_factor);
  result.has_interval = TRUE;
  result.low = result.high = result.means[0] - result.means[1];
  result.statistic = difference == 0 ? 0 : difference / error;
  result.chance =
      isinf (result.statistic)
          ? 0
          : cg_student_get_chance (result.statistic, count_freedom (noise, count_runs (runs)));
  /* A cost that no run has is not uncertain. */
  if (error > 0 && (result.means[0] != 0 || result.means[1] != 0 || !scale.is_logarithmic))
    {
      result.low = from_scale (scale, after - noise->interval_bound * error) - result.means[1];
      result.high = from_scale (scale, after + noise->interval_bound * error) - result.means[1];
    }
  result.verdict = decide (noise, runs, &result);
  return result;
}

/* Drift */

/* The judgement adds a half to each cost, so the paces are blown up until that does not count. */
static gboolean
do_paces_differ (const double *paces, const CgRunCosts *like)
{
  g_autofree double *costs = g_new (double, count_runs (like));
  CgRunCosts runs = { { costs, costs + like->n[0] }, { like->n[0], like->n[1] } };
  CgNoise noise = { 0 };
  CgJudgement judgement;

  for (guint i = 0; i < count_runs (like); i++)
    costs[i] = exp (paces[i]) * 1e9;
  cg_noise_set_bounds (&noise, count_runs (like), INTERVAL_CHANCE);
  judgement = judge_directly (&noise, &runs);
  return cg_judgement_is_beyond_noise (&judgement);
}

gboolean
cg_find_paces (const CgNoise *noise, const CgRunCosts *functions, gsize n, double *paces)
{
  g_autofree double *ratios = g_new (double, n);

  if (n < MIN_FUNCTIONS_FOR_PACE || count_runs (functions) < MIN_RUNS_FOR_PACE)
    return FALSE;
  for (guint run = 0; run < count_runs (functions); run++)
    {
      gsize n_ratios = 0;

      for (gsize i = 0; i < n; i++)
        if (get_overall_mean (&functions[i]) > MIN_SAMPLES_FOR_PACE * noise->sample_weight)
          ratios[n_ratios++] = get_cost (&functions[i], run) / get_overall_mean (&functions[i]);
      paces[run] = n_ratios >= MIN_FUNCTIONS_FOR_PACE ? cg_find_median (ratios, n_ratios) : 0;
      if (paces[run] <= 0)
        return FALSE;
      paces[run] = log (paces[run]);
    }
  return !do_paces_differ (paces, functions);
}

/* Drift can hide a change, which then shows once every run has the same pace. That only ever
 * confirms a change: it cannot rule one out, as part of the drift may be real. */
CgJudgement
cg_judge (const CgNoise *noise, const CgRunCosts *runs)
{
  CgJudgement result = judge_directly (noise, runs);
  double change = result.means[0] - result.means[1];
  CgJudgement steady;

  if (result.verdict != CG_VERDICT_UNCLEAR || noise->steady == NULL
      || fabs (change) < get_least_that_matters (noise, &result))
    return result;
  steady = judge_directly (noise->steady, runs);
  if (steady.verdict != CG_VERDICT_CHANGED || (steady.statistic > 0) != (change > 0))
    return result;
  result.verdict = CG_VERDICT_CHANGED;
  result.statistic = steady.statistic;
  result.chance = steady.chance;
  result.low = fmin (steady.low, change);
  result.high = fmax (steady.high, change);
  return result;
}

guint
cg_judgement_count_runs_needed (const CgJudgement *judgement, const guint *n_runs)
{
  /* This is the change in standard deviations of one run. */
  double effect = fabs (judgement->statistic) * sqrt (1.0 / n_runs[0] + 1.0 / n_runs[1]);

  for (guint n = MIN (n_runs[0], n_runs[1]) + 1; n <= MAX_RUNS_NEEDED && judgement->has_interval;
       n++)
    if (cg_student_get_chance (effect * sqrt (n / 2.0), 2 * n - 2) < INTERVAL_CHANCE)
      return n;
  return 0;
}

gboolean
cg_is_within_counting_noise (double after, double before, double sample_weight)
{
  return fabs (after - before)
         <= NORMAL_BOUND * sqrt ((fabs (after) + fabs (before)) * sample_weight);
}

guint
cg_find_outlier (const double *costs, guint n)
{
  double mean = 0, squares = 0, distance;
  guint farthest = 0;

  if (n < MIN_RUNS_FOR_OUTLIER)
    return CG_NONE;
  for (guint i = 0; i < n; i++)
    mean += costs[i] / n;
  for (guint i = 1; i < n; i++)
    if (fabs (costs[i] - mean) > fabs (costs[farthest] - mean))
      farthest = i;

  mean = (mean * n - costs[farthest]) / (n - 1);
  for (guint i = 0; i < n; i++)
    squares += i != farthest ? (costs[i] - mean) * (costs[i] - mean) : 0;
  distance = fabs (costs[farthest] - mean);
  return distance > OUTLIER_SHARE * fabs (mean)
                 && distance > OUTLIER_DEVIATIONS * sqrt (squares / (n - 2))
             ? farthest
             : CG_NONE;
}

const char *
cg_verdict_get_name (CgVerdict verdict)
{
  static const char *const names[] = { NULL, "changed", "unchanged", "unclear" };

  return names[verdict];
}
