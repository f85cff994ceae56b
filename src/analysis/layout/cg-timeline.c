/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-timeline.h"

#include "analysis/findings/cg-attribution.h"
#include "analysis/query/cg-tracks.h"

/* Only this many functions or tracks get a series, from which the bands are then chosen. */
#define MAX_CANDIDATES 48

static gint64
get_length (const CgAggregate *aggregate)
{
  return MAX (cg_series_get_length (aggregate->sides[0].profile),
              cg_aggregate_is_comparison (aggregate)
                  ? cg_series_get_length (aggregate->sides[1].profile)
                  : 0);
}

static CgRange
fit_span (const CgAggregate *aggregate, CgRange span)
{
  gint64 length = get_length (aggregate);

  return (CgRange){ span.from < length ? span.from : 0, MIN (span.until, length) };
}

gboolean
cg_timeline_is_possible (const CgAggregate *aggregate)
{
  return cg_aggregate_has_stacks (aggregate)
         && cg_series_get_length (aggregate->sides[0].profile) > 0;
}

/* Memory whose stacks are not known may or may not pass a filter, so it counts towards a total only
 * where no stack is filtered out. */
static void
add_unknown (CgSeries *total, const CgAggregateSide *side_data, const CgSeries *unknown)
{
  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    if (!side_data->kept_stacks[i])
      return;
  cg_series_add (total, unknown);
}

/* A formula that subtracts can give a function a negative value. The bands above zero would then
 * add up to more than the total. */
static gboolean
can_be_stacked (const CgTimeline *timeline, const CgSeries *series, guint n_series)
{
  double invisible = cg_series_get_max (&timeline->totals[0]) / 1000;

  if (timeline->has_lanes || timeline->metric < timeline->aggregate->metrics.n_real)
    return TRUE;
  for (guint i = 0; i < n_series; i++)
    for (guint point = 0; point < CG_SERIES_POINTS; point++)
      if (series[i].points[point] < -invisible)
        return FALSE;
  return TRUE;
}

/* @keys holds each stack's function or track, and is overwritten. */
static void
add_bands (CgTimeline *timeline, guint32 *keys, gsize n_keys, GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &timeline->aggregate->sides[0];
  g_autofree double *weights = cg_series_weigh (timeline->aggregate, 0, timeline->metric,
                                                timeline->span, keys, n_keys, cancellable);
  g_autofree guint32 *classes = cg_bulk_new_ids (n_keys);
  g_autofree CgSeries *series = NULL;
  guint32 candidates[MAX_CANDIDATES];
  double sizes[MAX_CANDIDATES + 1] = { 0 };
  CgBand rest = { CG_NONE };
  guint n = 0;

  for (guint32 key;
       n < MAX_CANDIDATES && (key = cg_series_take_largest (weights, n_keys)) != CG_NONE; n++)
    {
      candidates[n] = key;
      classes[key] = n;
    }
  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    keys[i] = !side_data->kept_stacks[i] ? CG_NONE
              : keys[i] != CG_NONE       ? MIN (classes[keys[i]], n)
                                         : n;
  series = cg_series_new (timeline->aggregate, 0, timeline->metric, timeline->span, keys, n + 1,
                          cancellable);

  /* A level is judged by its own highest point, so that a late leak gets a name. */
  for (guint i = 0; i <= n; i++)
    {
      cg_series_add (&timeline->totals[0], &series[i]);
      for (guint point = 0; point < CG_SERIES_POINTS; point++)
        sizes[i] = timeline->is_level ? MAX (sizes[i], series[i].points[point])
                                      : sizes[i] + series[i].points[point];
    }
  add_unknown (&timeline->totals[0], side_data, &series[n + 1]);
  if (!can_be_stacked (timeline, series, n + 1))
    return;

  for (guint32 i;
       timeline->bands.len < (timeline->has_lanes ? CG_TIMELINE_MAX_LANES : CG_TIMELINE_MAX_BANDS)
       && (i = cg_series_take_largest (sizes, n)) < n;)
    cg_vec_push (&timeline->bands, (CgBand){ timeline->has_lanes ? CG_NONE : candidates[i],
                                             timeline->has_lanes ? cg_track_get_title (
                                                 side_data->profile, candidates[i])
                                                                 : NULL,
                                             series[i] });
  for (guint i = 0; i <= n; i++)
    if (sizes[i] > 0)
      cg_series_add (&rest.series, &series[i]);
  if (cg_series_get_max (&rest.series) > 0)
    {
      rest.title = g_strdup (_ ("Other"));
      cg_vec_push (&timeline->bands, rest);
    }
  if (cg_series_get_max (&series[n + 1]) > 0)
    cg_vec_push (&timeline->bands, (CgBand){ CG_NONE, g_strdup (_ ("Stacks Not Recorded")),
                                             series[n + 1], .is_unknown = TRUE });
}

/* Returns each stack's class: its track, or 0 if @are_alike, or CG_NONE if it was filtered out. */
static guint32 *
classify_by_track (const CgAggregateSide *side_data, gboolean are_alike)
{
  guint32 *classes = cg_bulk_new (guint32, side_data->profile->stacks.len);

  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    classes[i] = !side_data->kept_stacks[i] ? CG_NONE
                 : are_alike                ? 0
                                            : side_data->profile->stacks.data[i].track;
  return classes;
}

static gint64
find_peak_time (const CgTimeline *timeline)
{
  double peak = cg_series_get_max (&timeline->totals[0]);

  for (guint point = 0; point < CG_SERIES_POINTS && timeline->is_level && peak > 0; point++)
    if (timeline->totals[0].points[point] == peak)
      return timeline->span.from
             + (gint64) ((point + 0.5) / CG_SERIES_POINTS
                         * (timeline->span.until - timeline->span.from));
  return -1;
}

static gboolean
counts_allocations (const CgMetrics *metrics, guint metric)
{
  for (const CgTerm *term = cg_metrics_get_terms (metrics, metric); term->weight != 0; term++)
    if (metrics->list.data[term->real].role == CG_ROLE_ALLOCATION_COUNT
        || metrics->list.data[term->real].role == CG_ROLE_ALLOCATED_BYTES)
      return TRUE;
  return FALSE;
}

/* Sets the total of a side. */
static void
add_total (CgTimeline *timeline, CgSide side, GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &timeline->aggregate->sides[side];
  g_autofree guint32 *classes = classify_by_track (side_data, TRUE);
  g_autofree CgSeries *series = cg_series_new (timeline->aggregate, side, timeline->metric,
                                               timeline->span, classes, 1, cancellable);

  timeline->totals[side] = series[0];
  add_unknown (&timeline->totals[side], side_data, &series[1]);
}

/* Returns a timeline that lacks all of its first side's series. */
static CgTimeline *
begin_timeline (CgAggregate *aggregate, guint metric, CgRange span, GCancellable *cancellable)
{
  const CgProfile *profile = aggregate->sides[0].profile;
  const CgMetric *shown = cg_aggregate_get_metric (aggregate, metric);
  CgTimeline *timeline = g_new0 (CgTimeline, 1);

  timeline->aggregate = cg_aggregate_ref (aggregate);
  timeline->metric = metric;
  timeline->length = get_length (aggregate);
  timeline->span = fit_span (aggregate, span);
  timeline->clock = profile->snapshots.len > 0 ? profile->snapshot_clock : CG_UNIT_NANOSECONDS;
  timeline->is_level = cg_series_is_level (&aggregate->metrics, metric);
  timeline->has_lanes = profile->heaps->len == 0 && !timeline->is_level
                        && !counts_allocations (&aggregate->metrics, metric);
  timeline->has_resident = timeline->is_level && shown->unit == CG_UNIT_BYTES
                           && cg_series_get_resident (profile, timeline->span, &timeline->resident);
  if (cg_aggregate_is_comparison (aggregate))
    add_total (timeline, CG_BEFORE, cancellable);
  return timeline;
}

CgTimeline *
cg_timeline_new_totals (CgAggregate *aggregate, guint metric, CgRange span,
                        GCancellable *cancellable)
{
  CgTimeline *timeline = begin_timeline (aggregate, metric, span, cancellable);

  add_total (timeline, CG_AFTER, cancellable);
  timeline->peak_time = find_peak_time (timeline);
  return timeline;
}

CgTimeline *
cg_timeline_new (CgAggregate *aggregate, guint metric, CgRange span, GCancellable *cancellable)
{
  CgTimeline *timeline = begin_timeline (aggregate, metric, span, cancellable);
  g_autofree guint32 *keys = timeline->has_lanes ? classify_by_track (&aggregate->sides[0], FALSE)
                                                 : cg_attribution_find_for_stacks (aggregate, 0);

  add_bands (timeline, keys,
             timeline->has_lanes ? aggregate->sides[0].profile->tracks.len
                                 : aggregate->profile_set->functions.len,
             cancellable);
  timeline->peak_time = find_peak_time (timeline);
  if (timeline->has_lanes && !cg_aggregate_is_comparison (aggregate))
    timeline->activity = cg_activity_new (aggregate, metric, timeline->span, cancellable);
  return timeline;
}

void
cg_timeline_free (CgTimeline *timeline)
{
  for (gsize i = 0; i < timeline->bands.len; i++)
    g_free (timeline->bands.data[i].title);
  cg_vec_clear (&timeline->bands);
  g_clear_pointer (&timeline->activity, cg_activity_free);
  cg_aggregate_unref (timeline->aggregate);
  g_free (timeline);
}

CgSeries *
cg_timeline_new_share (const CgAggregate *aggregate, guint metric, CgRange span,
                       CgFunctionId function, GCancellable *cancellable)
{
  g_autofree guint32 *classes = cg_attribution_mark_holders (aggregate, 0, function);

  return cg_series_new (aggregate, 0, metric, fit_span (aggregate, span), classes, 1, cancellable);
}
