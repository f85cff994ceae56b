/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-runs.h"

#include "analysis/statistics/cg-student.h"

#include <math.h>

/* What all functions show of the noise counts for as much as this many further runs of each. */
#define PRIOR_FREEDOM 4
/* Without drift, functions are far more alike in their noise. */
#define STEADY_PRIOR_FREEDOM 12
#define MIN_FUNCTIONS_FOR_PRIOR 5
#define FALSE_DISCOVERY_RATE 0.05

/* The arrays are by value. */
struct _CgMetricNoise
{
  CgNoise recorded[2];
  CgNoise steady[2];
  double paces[];
};

/* The self or inclusive cost of every function, in the columns that one metric needs. */
typedef struct
{
  const CgAggregate *aggregate;
  guint metric;
  gint64 **columns[2]; /* by side and cost column */
} FunctionCosts;

typedef struct
{
  const FunctionCosts *costs;
  CgFunctionId function;
} FunctionPlace;

/* Sample weights */

/* Returns 0 unless the metric is estimated by counting samples. A wait is measured, and not
 * counted. */
static double
find_sample_weight (const CgAggregateSide *side_data, guint metric)
{
  const CgProfile *profile = side_data->profile;
  guint counted = cg_profile_find_role (profile, CG_ROLE_SAMPLE_COUNT);
  guint column = side_data->columns[metric];
  CgNumbers timed = cg_costs_get_column (&profile->sample_costs, column);
  CgNumbers untimed = cg_costs_get_column (&profile->stack_costs, column);
  double sum = 0, n_samples = 0;

  if (counted == CG_NONE || column == CG_NONE
      || profile->metrics.data[column].kind == CG_METRIC_LEVEL)
    return 0;
  if (column == counted)
    return 1;
  for (gsize i = 0; i < timed.len; i++)
    if (timed.data[i] != 0)
      {
        if (cg_profile_get_sample_length (profile, i) > 0
            && cg_costs_get (&profile->sample_costs, counted, i) == 0)
          return 0;
        sum += fabs ((double) timed.data[i]);
        n_samples += (double) cg_costs_get (&profile->sample_costs, counted, i);
      }
  for (gsize i = 0; i < untimed.len; i++)
    if (untimed.data[i] != 0)
      {
        sum += fabs ((double) untimed.data[i]);
        n_samples += (double) cg_costs_get (&profile->stack_costs, counted, i);
      }
  return n_samples > 0 ? sum / n_samples : 0;
}

void
cg_runs_prepare (CgAggregate *aggregate)
{
  guint n_metrics = aggregate->metrics.list.len;
  double *weights = aggregate->sample_weights = g_new0 (double, n_metrics);

  aggregate->noises = g_new0 (CgMetricNoise *, n_metrics);
  if (!cg_aggregate_is_comparison (aggregate))
    return;
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    weights[metric] = fmax (find_sample_weight (&aggregate->sides[CG_AFTER], metric),
                            find_sample_weight (&aggregate->sides[CG_BEFORE], metric));
  /* A formula is as coarse as its coarsest term. */
  for (guint metric = aggregate->metrics.n_real; metric < n_metrics; metric++)
    for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric); term->weight != 0;
         term++)
      weights[metric] = fmax (weights[metric], fabs ((double) term->weight) * weights[term->real]);
}

void
cg_runs_clear (CgAggregate *aggregate)
{
  for (guint metric = 0; aggregate->noises != NULL && metric < aggregate->metrics.list.len;
       metric++)
    g_free (aggregate->noises[metric]);
  g_free (aggregate->noises);
  g_free (aggregate->sample_weights);
}

/* Costs run by run */

static double
get_run_factor (const CgAggregate *aggregate, CgSide side, guint metric, guint column)
{
  const CgAggregateSide *sides = aggregate->sides;

  if (!aggregate->query->normalizes || sides[side].totals[column] == 0)
    return 1;
  return (double) sides[CG_AFTER].totals[metric] / sides[CG_AFTER].n_runs
         / (double) sides[side].totals[column];
}

CgRunValues
cg_runs_collect (const CgAggregate *aggregate, guint metric, CgColumnFunc get_cost,
                 gconstpointer data)
{
  CgRunValues values = { .memory = g_new0 (double, aggregate->sides[CG_AFTER].n_runs
                                                       + aggregate->sides[CG_BEFORE].n_runs) };
  double *cost = values.memory;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      values.runs.costs[side] = cost;
      values.runs.n[side] = aggregate->sides[side].n_runs;
      for (guint run = 0; run < values.runs.n[side]; run++, cost++)
        for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric);
             term->weight != 0; term++)
          {
            guint column = cg_aggregate_get_run_column (aggregate, term->real, run);

            *cost += (double) term->weight * (double) get_cost (data, side, column)
                     * get_run_factor (aggregate, side, term->real, column);
          }
    }
  return values;
}

static gint64
get_total (gconstpointer aggregate, CgSide side, guint column)
{
  return ((const CgAggregate *) aggregate)->sides[side].totals[column];
}

CgRunValues
cg_runs_collect_totals (const CgAggregate *aggregate, guint metric)
{
  return cg_runs_collect (aggregate, metric, get_total, aggregate);
}

static gboolean
is_steady (const CgRunCosts *runs)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    for (guint run = 1; run < runs->n[side]; run++)
      if (runs->costs[side][run] != runs->costs[side][0])
        return FALSE;
  return TRUE;
}

static guint
count_all_runs (const CgAggregate *aggregate)
{
  return aggregate->sides[CG_AFTER].n_runs + aggregate->sides[CG_BEFORE].n_runs;
}

static CgNoise
start_noise (const CgAggregate *aggregate, guint metric)
{
  return (CgNoise){ (double) cg_aggregate_get_whole (aggregate, CG_NET, metric),
                    aggregate->sample_weights[metric] };
}

/* The noise of the functions */

static void
fill_function_costs (FunctionCosts *costs, CgValue value, CgSide side, const guint32 *rows)
{
  const CgAggregate *aggregate = costs->aggregate;
  gint64 **columns = costs->columns[side] = g_new0 (gint64 *, aggregate->n_columns);

  for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, costs->metric);
       term->weight != 0; term++)
    for (guint run = 0; run < aggregate->sides[side].n_runs; run++)
      {
        guint column = cg_aggregate_get_run_column (aggregate, term->real, run);

        columns[column] = cg_bulk_new0 (gint64, aggregate->profile_set->functions.len);
        aggregate->model->add_function_costs (aggregate, value, side, column, rows,
                                              columns[column]);
      }
}

static gint64
get_function_cost (gconstpointer data, CgSide side, guint column)
{
  const FunctionPlace *place = data;

  return place->costs->columns[side][column][place->function];
}

static void
free_run_values (gpointer values)
{
  cg_run_values_clear (values);
}

/* Returns the CgRunValues of the functions that are large enough to be tested. */
static GArray *
collect_tested (const CgAggregate *aggregate, CgValue value, guint metric, CgNoise *noise)
{
  gsize n_functions = aggregate->profile_set->functions.len;
  g_autofree guint32 *rows = cg_bulk_new (guint32, n_functions);
  GArray *tested = g_array_new (FALSE, FALSE, sizeof (CgRunValues));
  FunctionCosts costs = { aggregate, metric };

  g_array_set_clear_func (tested, free_run_values);
  for (CgFunctionId function = 0; function < n_functions; function++)
    rows[function] = function;
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    fill_function_costs (&costs, value, side, rows);

  for (CgFunctionId function = 0; function < n_functions; function++)
    {
      CgRunValues values = cg_runs_collect (aggregate, metric, get_function_cost,
                                            &(FunctionPlace){ &costs, function });

      noise->is_exact &= is_steady (&values.runs);
      if (cg_noise_is_tested (noise, &values.runs))
        g_array_append_val (tested, values);
      else
        cg_run_values_clear (&values);
    }
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      for (guint column = 0; column < aggregate->n_columns; column++)
        g_free (costs.columns[side][column]);
      g_free (costs.columns[side]);
    }
  return tested;
}

static gboolean
find_paces (const CgNoise *noise, const GArray *tested, double *paces)
{
  g_autofree CgRunCosts *functions = g_new (CgRunCosts, tested->len);

  for (guint i = 0; i < tested->len; i++)
    functions[i] = g_array_index (tested, CgRunValues, i).runs;
  return !noise->is_exact && cg_find_paces (noise, functions, tested->len, paces);
}

static double
find_excess_variance (const CgNoise *noise, const GArray *tested)
{
  g_autofree double *excesses = g_new (double, tested->len);
  gsize n = 0;

  for (guint i = 0; i < tested->len; i++)
    {
      excesses[n] = cg_noise_measure_excess (noise, &g_array_index (tested, CgRunValues, i).runs);
      n += !isnan (excesses[n]);
    }
  return n > 0 ? fmax (cg_find_median (excesses, n), 0) : 0;
}

/* The tests of one metric. Each chance is divided by its test's weight. */
typedef struct
{
  CG_VEC (double) chances;
  double weight;
} Family;

static void
test_functions (Family *family, CgNoise *noise, const GArray *tested)
{
  noise->excess_variance = find_excess_variance (noise, tested);
  for (guint i = 0; i < tested->len; i++)
    {
      const CgRunCosts *runs = &g_array_index (tested, CgRunValues, i).runs;

      cg_vec_push (&family->chances,
                   cg_judge (noise, runs).chance / cg_noise_get_weight (noise, runs));
      family->weight += cg_noise_get_weight (noise, runs);
    }
}

/* Self and inclusive costs, with and without drift, are all one family of tests, since a false
 * finding in any of them accuses a function. */
static CgMetricNoise *
measure_noise (const CgAggregate *aggregate, guint metric)
{
  guint n_runs = count_all_runs (aggregate);
  CgMetricNoise *self = g_malloc0 (sizeof *self + n_runs * sizeof (double));
  Family family = { 0 };
  gboolean drifts = FALSE;
  double threshold;

  for (CgValue value = CG_SELF; value <= CG_INCLUSIVE; value++)
    {
      CgNoise *noise = &self->recorded[value];
      g_autoptr (GArray) tested = NULL;

      *noise = start_noise (aggregate, metric);
      noise->is_exact = TRUE;
      tested = collect_tested (aggregate, value, metric, noise);
      /* The median of a few functions is no better than each one's own variance. */
      noise->prior_freedom = tested->len >= MIN_FUNCTIONS_FOR_PRIOR ? PRIOR_FREEDOM : 0;
      test_functions (&family, noise, tested);
      if (value == CG_SELF)
        drifts = find_paces (noise, tested, self->paces);
      if (!drifts)
        continue;
      self->steady[value] = *noise;
      self->steady[value].paces = self->paces;
      self->steady[value].prior_freedom = STEADY_PRIOR_FREEDOM;
      test_functions (&family, &self->steady[value], tested);
      noise->steady = &self->steady[value];
    }
  threshold = cg_find_discovery_threshold (
      family.chances.data, family.chances.len,
      FALSE_DISCOVERY_RATE * (family.weight > 0 ? family.chances.len / family.weight : 1));
  cg_vec_clear (&family.chances);
  for (CgValue value = CG_SELF; value <= CG_INCLUSIVE; value++)
    {
      cg_noise_set_bounds (&self->recorded[value], n_runs, threshold);
      cg_noise_set_bounds (&self->steady[value], n_runs, threshold);
    }
  return self;
}

const CgNoise *
cg_runs_get_noise (const CgAggregate *aggregate, CgValue value, guint metric)
{
  if (g_once_init_enter (&aggregate->noises[metric]))
    g_once_init_leave (&aggregate->noises[metric], measure_noise (aggregate, metric));
  return &aggregate->noises[metric]->recorded[value];
}

/* Verdicts */

static gboolean
has_spread (const CgAggregate *aggregate)
{
  return cg_runs_are_compared (aggregate) && count_all_runs (aggregate) > 2;
}

static CgJudgement
judge_by_counting (const CgAggregate *aggregate, guint metric, const gint64 *shown)
{
  CgJudgement result = { CG_VERDICT_NONE,
                         .means = { (double) shown[CG_AFTER], (double) shown[CG_BEFORE] } };
  double weight = aggregate->sample_weights[metric];

  if (weight > 0
      && cg_is_within_counting_noise (result.means[CG_AFTER], result.means[CG_BEFORE], weight))
    result.verdict = CG_VERDICT_UNCLEAR;
  return result;
}

CgJudgement
cg_runs_judge (const CgAggregate *aggregate, CgValue value, guint metric, const gint64 *shown,
               CgColumnFunc get_cost, gconstpointer data)
{
  g_auto (CgRunValues) values = { 0 };

  if (!has_spread (aggregate))
    return judge_by_counting (aggregate, metric, shown);
  values = cg_runs_collect (aggregate, metric, get_cost, data);
  return cg_judge (cg_runs_get_noise (aggregate, value, metric), &values.runs);
}

CgJudgement
cg_runs_judge_total (const CgAggregate *aggregate, guint metric)
{
  const gint64 shown[] = { cg_aggregate_get_total (aggregate, CG_AFTER, metric),
                           cg_aggregate_get_total (aggregate, CG_BEFORE, metric) };
  CgNoise noise = start_noise (aggregate, metric);
  g_auto (CgRunValues) totals = { 0 };

  if (!has_spread (aggregate))
    return judge_by_counting (aggregate, metric, shown);
  totals = cg_runs_collect_totals (aggregate, metric);
  noise.is_exact = is_steady (&totals.runs);
  cg_noise_set_bounds (&noise, count_all_runs (aggregate), FALSE_DISCOVERY_RATE);
  return cg_judge (&noise, &totals.runs);
}

guint
cg_runs_find_outlier (const CgAggregate *aggregate, CgSide side, guint metric)
{
  g_auto (CgRunValues) totals = { 0 };

  if (!cg_aggregate_has_runs (aggregate) || side >= aggregate->n_sides)
    return CG_NONE;
  totals = cg_runs_collect_totals (aggregate, metric);
  return cg_find_outlier (totals.runs.costs[side], totals.runs.n[side]);
}
