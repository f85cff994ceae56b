/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-series.h"
#include "analysis/findings/cg-rules.h"

#define MAX_CANDIDATES 100
#define SMALLEST_GROWTH 100000 /* bytes */
#define FEWEST_GROWN 100       /* of anything that is counted */
#define FEWEST_LEVELS 3
#define LEAST_GAIN_OF_THIRD 0.15
#define EARLIEST_END 0.7 /* These two are shares of the run. */
#define SHORTEST_GROWTH 0.4

/* The points of the series at which the levels are known. Between them they are interpolated. */
typedef struct
{
  guint points[CG_SERIES_POINTS];
  guint n;
  guint last; /* where the run ends */
} Observations;

static guint
choose_metric (const CgScene *scene)
{
  const CgMetrics *metrics = &scene->aggregate->metrics;
  guint metric = cg_scene_find_role (scene, CG_ROLE_LEAKED_BYTES);

  if (metric == CG_NONE)
    metric = cg_scene_find_role (scene, CG_ROLE_PEAK_BYTES);
  if (metric == CG_NONE && metrics->preferred < metrics->n_real
      && cg_series_is_level (metrics, metrics->preferred))
    metric = metrics->preferred;
  return metric;
}

static void
observe (Observations *self, guint point)
{
  if (self->n == 0 || self->points[self->n - 1] < point)
    self->points[self->n++] = point;
}

/* A heap is known at all times, and a series at its dumps. Of other profiles, the moments count at
 * which something changed and the stacks were recorded. */
static void
find_observations (Observations *self, const CgProfile *profile, const CgSeries *known,
                   const CgSeries *unknown, gint64 length)
{
  double previous = -1;

  self->last = CG_SERIES_POINTS - 1;
  for (gsize i = 0; i < profile->dumps.len; i++)
    {
      self->last = MIN ((double) profile->dumps.data[i].time * ((double) CG_SERIES_POINTS / length),
                        CG_SERIES_POINTS - 1);
      observe (self, self->last);
    }
  for (guint point = 0; point < CG_SERIES_POINTS && profile->dumps.len == 0; point++)
    if (unknown->points[point] == 0
        && (known->points[point] != previous || profile->heaps->len > 0 || point == self->last))
      {
        observe (self, point);
        previous = known->points[point];
      }
}

static double
interpolate (const Observations *at, const double *values, double point)
{
  guint i = 1;

  while (i + 1 < at->n && at->points[i] < point)
    i++;
  return values[i - 1]
         + (values[i] - values[i - 1]) * (point - at->points[i - 1])
               / (at->points[i] - at->points[i - 1]);
}

typedef struct
{
  double level; /* the highest that it stays at */
  double gain;
  guint n_points; /* that the gain took */
  guint end;      /* the point at which it is complete */
} Growth;

/* The level counts by its floor, which is the least that it is from a moment to the end of the
 * growth. So a spike on the way is no gain. Returns a zeroed result unless it keeps growing. */
static Growth
measure_growth (const Observations *at, const CgSeries *series)
{
  double highest = cg_series_get_max (series);
  double floors[CG_SERIES_POINTS] = { 0 };
  guint start = 0, end = at->n - 1, n_levels = 1;
  Growth growth;

  while (end > 0 && series->points[at->points[end]] < 0.9 * highest)
    end--;
  floors[end] = series->points[at->points[end]];
  for (guint i = end; i-- > 0;)
    {
      floors[i] = MIN (series->points[at->points[i]], floors[i + 1]);
      n_levels += floors[i] < floors[i + 1] && floors[i] > 0;
    }
  while (start < end && floors[start] <= 0)
    start++;
  growth = (Growth){ highest, floors[end] - floors[start], at->points[end] - at->points[start],
                     at->points[end] };
  if (n_levels < FEWEST_LEVELS || at->points[end] < EARLIEST_END * at->last
      || growth.n_points < SHORTEST_GROWTH * at->last || growth.gain < highest / 5)
    return (Growth){ 0 };
  for (guint third = 0; third < 3; third++)
    {
      double from = at->points[start] + growth.n_points * third / 3.0;
      double until = at->points[start] + growth.n_points * (third + 1) / 3.0;

      if (interpolate (at, floors, until) - interpolate (at, floors, from)
          < LEAST_GAIN_OF_THIRD * growth.gain)
        return (Growth){ 0 };
    }
  return growth;
}

/* Returns for each place about how much it holds. For a heap that is its mean over the run, with
 * what it holds at the peak and at the end, which spares a pass over all the ticks. */
static double *
weigh_places (const CgScene *scene, guint metric, CgRange span)
{
  const GPtrArray *heaps = scene->side_data->heaps;
  const CgCosts *costs = &scene->side_data->stack_costs.costs;
  double *weights;

  if (heaps->len == 0)
    return cg_series_weigh (scene->aggregate, scene->side, metric, span, scene->stack_places,
                            scene->places.len, scene->cancellable);
  weights = cg_bulk_new0 (double, scene->places.len + 1);
  for (guint i = 0; i < heaps->len; i++)
    {
      const CgHeap *heap = heaps->pdata[i];
      double per_event = 1.0 / (double) MAX (heap->n_events, 1);

      for (gsize kind = 0; kind < heap->kinds.len; kind++)
        weights[MIN (scene->stack_places[heap->kinds.data[kind].stack], scene->places.len)] +=
            (double) heap->kinds.data[kind].size * heap->kinds.data[kind].events_lived * per_event;
      for (CgStackId stack = 0; stack < scene->side_data->profile->stacks.len && i == 0; stack++)
        weights[MIN (scene->stack_places[stack], scene->places.len)] +=
            (double) cg_costs_get (costs, heap->metrics[CG_HEAP_PEAK], stack)
            + (double) cg_costs_get (costs, heap->metrics[CG_HEAP_LEAKED], stack);
    }
  return weights;
}

/* Fills @candidates with the places that get largest, and returns each stack's index among them.
 * All other places share the index after the last. */
static guint32 *
classify_stacks (const CgScene *scene, guint metric, CgRange span, CgIds *candidates)
{
  gsize n_stacks = scene->side_data->profile->stacks.len;
  g_autofree double *weights = weigh_places (scene, metric, span);
  g_autofree guint32 *place_classes = cg_bulk_new_ids (scene->places.len);
  guint32 *classes = cg_bulk_new (guint32, n_stacks);

  for (guint32 place; candidates->len < MAX_CANDIDATES
                      && (place = cg_series_take_largest (weights, scene->places.len)) != CG_NONE;)
    {
      place_classes[place] = candidates->len;
      cg_vec_push (candidates, place);
    }
  for (CgStackId stack = 0; stack < n_stacks; stack++)
    classes[stack] = scene->stack_places[stack] != CG_NONE
                         ? MIN (place_classes[scene->stack_places[stack]], candidates->len)
                         : CG_NONE;
  return classes;
}

static gboolean
has_real_time (const CgProfile *profile)
{
  return profile->snapshots.len > 0 ? profile->snapshot_clock == CG_UNIT_NANOSECONDS
                                    : profile->dumps.len == 0 || profile->has_dated_dumps;
}

/* The tick in which a level is last high may be the one that frees it. Returns the start of the
 * tick at
 * @time, or 0 unless there is one heap. */
static gint64
find_time_before (const CgProfile *profile, gint64 time)
{
  const CgHeap *heap = profile->heaps->len == 1 ? profile->heaps->pdata[0] : NULL;
  gsize first, end;

  if (heap == NULL)
    return 0;
  cg_heap_find_ticks (heap, 0, time + 1, &first, &end);
  return end > 0 ? heap->ticks.data[end - 1].time : 0;
}

void
cg_rule_growth (const CgScene *scene, CgSuspicion *suspicion)
{
  const CgAggregate *aggregate = scene->aggregate;
  const CgProfile *profile = scene->side_data->profile;
  CgRange span = { 0, cg_series_get_length (profile) };
  guint metric = choose_metric (scene);
  /* Both stand for the memory in use, but only a total that is not 0 tells how a base is to be
   * normalized.
   */
  guint drawn = MIN (cg_scene_find_role (scene, CG_ROLE_PEAK_BYTES), metric);
  g_autofree guint32 *classes = NULL;
  g_autofree CgSeries *series = NULL;
  g_auto (CgIds) candidates = { 0 };
  Observations at = { { 0 } };
  CgSeries total = { { 0 } };

  if (metric == CG_NONE || span.until == 0 || !scene->is_whole_run
      || aggregate->query->snapshots[cg_aggregate_get_source (aggregate, scene->side)] != CG_NONE)
    return;
  classes = classify_stacks (scene, drawn, span, &candidates);
  series = cg_series_new (aggregate, scene->side, drawn, span, classes, candidates.len + 1,
                          scene->cancellable);
  for (gsize i = 0; i <= candidates.len; i++)
    cg_series_add (&total, &series[i]);
  find_observations (&at, profile, &total, &series[candidates.len + 1], span.until);

  suspicion->metric = metric;
  suspicion->whole = (gint64) MIN (cg_series_get_max (&total), 9e18);
  suspicion->least =
      MAX (suspicion->whole / 100,
           cg_aggregate_get_metric (aggregate, metric)->unit == CG_UNIT_BYTES ? SMALLEST_GROWTH
                                                                              : FEWEST_GROWN);
  suspicion->is_scaled = TRUE;
  suspicion->has_figure = has_real_time (profile);
  for (gsize i = 0; i < candidates.len && at.n >= FEWEST_LEVELS; i++)
    {
      Growth growth = measure_growth (&at, &series[i]);

      if (growth.level > 0)
        suspicion->tallies[candidates.data[i]] = (CgTally){
          growth.level, growth.gain / (growth.n_points * (span.until / 1e9) / CG_SERIES_POINTS),
          .time = find_time_before (profile, span.until / CG_SERIES_POINTS * growth.end)
        };
    }
}
