/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-series.h"

#include "base/cg-cancel.h"

#define N CG_SERIES_POINTS
#define SHORTEST_TICK 1000000 /* in nanoseconds */

typedef struct
{
  const CgProfile *profile;
  const GPtrArray *heaps;
  CgRange span;
  const guint32 *classes;
  guint n_classes;
  double points_per_time;
  CgSeries *series;
  double weight;     /* of the real metric that is being added */
  gboolean is_level; /* of the whole series, whatever that metric is */
  GCancellable *cancellable;
} Plot;

gint64
cg_series_get_length (const CgProfile *profile)
{
  gint64 last_snapshot = 0;

  for (gsize i = 0; i < profile->snapshots.len; i++)
    last_snapshot = MAX (last_snapshot, profile->snapshots.data[i].time);
  if (profile->snapshots.len > 0)
    return last_snapshot;
  return cg_profile_has_times (profile) ? MAX (profile->duration, 1) : 0;
}

gboolean
cg_series_is_level (const CgMetrics *metrics, guint metric)
{
  for (const CgTerm *term = cg_metrics_get_terms (metrics, metric); term->weight != 0; term++)
    if (metrics->list.data[term->real].kind == CG_METRIC_LEVEL)
      return TRUE;
  return FALSE;
}

static guint
get_point (const Plot *plot, gint64 time)
{
  return CLAMP ((time - plot->span.from) * plot->points_per_time, 0, N - 1);
}

/* Whether any of the time from @start to before @end shows. A moment at the very end does, since
 * the last snapshot is there. */
static gboolean
is_visible (const Plot *plot, gint64 start, gint64 end)
{
  return start <= plot->span.until && (end > plot->span.from || start >= plot->span.from);
}

/* Shares an amount out evenly over the time from @start to @end. What comes before the span counts
 * for its first point if the series is a level, which is summed up later. */
static void
spread (const Plot *plot, guint32 class, gint64 start, gint64 end, double amount)
{
  double *points = plot->series[class].points;
  guint first = get_point (plot, start);
  guint last = get_point (plot, end);
  double from = (start - plot->span.from) * plot->points_per_time;
  double until = (end - plot->span.from) * plot->points_per_time;

  if (!is_visible (plot, start, end))
    points[0] += plot->is_level && start < plot->span.from ? plot->weight * amount : 0;
  else if (start == end || (first == last && start >= plot->span.from && end <= plot->span.until))
    points[first] += plot->weight * amount;
  else
    for (guint point = first; point <= last; point++)
      points[point] +=
          plot->weight * amount
          * MAX (MIN (until, point + 1) - (plot->is_level && point == 0 ? from : MAX (from, point)),
                 0)
          / (until - from);
}

/* A heap that is summed with a longer one ends before the profile does. */
static gint64
get_tick_end (const CgProfile *profile, const CgHeap *heap, gsize tick)
{
  gint64 time = heap->ticks.data[tick].time;

  if (tick + 1 < heap->ticks.len)
    return heap->ticks.data[tick + 1].time;
  return profile->heaps->len > 1
             ? time + MIN (profile->duration - time, MAX (heap->step, SHORTEST_TICK))
             : profile->duration;
}

static void
add_heap_rates (const Plot *plot, const CgHeap *heap, CgHeapMetric metric)
{
  g_autofree double *sums = g_new (double, plot->n_classes);

  for (gsize tick = 0; tick < heap->ticks.len && !g_cancellable_is_cancelled (plot->cancellable);
       tick++)
    {
      CgHeapCursor cursor = cg_heap_get_entries (heap, tick, tick + 1);
      gint64 start = heap->ticks.data[tick].time;
      /* A tick's level applies from its start. A flow that shares a formula with a level must be
       * added at that same moment, and not spread over the tick. */
      gint64 end = plot->is_level ? start : get_tick_end (plot->profile, heap, tick);
      CgHeapEntry entry;

      memset (sums, 0, plot->n_classes * sizeof *sums);
      while (cg_heap_next_entry (&cursor, &entry))
        {
          const CgHeapKind *kind = &heap->kinds.data[entry.kind];

          if (plot->classes[kind->stack] != CG_NONE)
            sums[plot->classes[kind->stack]] +=
                metric == CG_HEAP_TEMPORARY
                    ? entry.temporaries
                    : entry.allocations * (metric == CG_HEAP_ALLOCATED ? (double) kind->size : 1);
        }
      for (guint class = 0; class < plot->n_classes; class ++)
        spread (plot, class, start, end, sums[class]);
    }
}

/* For each point, the levels of all classes at the moment when the whole heap was highest within
 * it. */
typedef struct
{
  CgSeries *series;
  guint n_series;
  double heights[N];
  gboolean is_set[N];
} Levels;

static void
offer_levels (Levels *levels, guint first, guint last, double height, const double *values)
{
  for (guint point = first; point <= last; point++)
    {
      if (levels->is_set[point] && height <= levels->heights[point])
        continue;
      levels->is_set[point] = TRUE;
      levels->heights[point] = height;
      for (guint class = 0; class < levels->n_series; class ++)
        levels->series[class].points[point] = values[class];
    }
}

static void
add_levels (const Plot *plot, Levels *levels)
{
  for (guint class = 0; class < levels->n_series; class ++)
    for (guint point = 0; point < N; point++)
      plot->series[class].points[point] += plot->weight * levels->series[class].points[point];
  g_free (levels->series);
}

/* Whether one class has all blocks of the recording. The ticks then tell its level by themselves.
 */
static gboolean
is_whole_heap_in_one_class (const Plot *plot, const CgHeap *heap)
{
  guint32 others = 0;

  if (plot->n_classes != 1 || !g_ptr_array_find (plot->profile->heaps, heap, NULL))
    return FALSE;
  for (CgStackId stack = 0; stack < plot->profile->stacks.len; stack++)
    others |= plot->classes[stack];
  return others == 0;
}

/* How many bytes a class gained in one tick. These are integers because a tick has many entries of
 * one class, each of which waits for the addition before it. They may wrap on the way. */
typedef struct
{
  guint64 at_rise;
  guint64 at_end;
} Gain;

static void
sum_gains (const Plot *plot, const CgHeap *heap, gsize tick, Gain *gains)
{
  CgHeapCursor cursor = cg_heap_get_entries (heap, tick, tick + 1);
  const CgHeapKind *kinds = heap->kinds.data;
  const guint32 *classes = plot->classes;
  CgHeapEntry entry;

  memset (gains, 0, plot->n_classes * sizeof *gains);
  while (cg_heap_next_entry (&cursor, &entry))
    {
      guint64 size = kinds[entry.kind].size;
      guint32 class = classes[kinds[entry.kind].stack];

      if (class == CG_NONE)
        continue;
      gains[class].at_rise += entry.net_at_rise * size;
      gains[class].at_end += ((guint64) entry.allocations - entry.frees) * size;
    }
}

static void
add_heap_levels (const Plot *plot, const CgHeap *heap)
{
  g_autofree double *live = g_new0 (double, plot->n_classes);
  g_autofree double *at_rise = g_new (double, plot->n_classes);
  g_autofree Gain *gains = g_new0 (Gain, plot->n_classes);
  Levels levels = { g_new0 (CgSeries, plot->n_classes), plot->n_classes };
  gboolean needs_entries = !is_whole_heap_in_one_class (plot, heap);
  double height = 0;
  gint64 end = 0;

  for (gsize i = 0; i < heap->ticks.len && !g_cancellable_is_cancelled (plot->cancellable); i++)
    {
      const CgHeapTick *tick = &heap->ticks.data[i];
      guint first = get_point (plot, tick->time);

      if (needs_entries)
        sum_gains (plot, heap, i, gains);
      else
        gains[0] = (Gain){ tick->rise, tick->change };
      for (guint class = 0; class < plot->n_classes; class ++)
        {
          at_rise[class] = live[class] + (double) (gint64) gains[class].at_rise;
          live[class] += (double) (gint64) gains[class].at_end;
        }
      end = get_tick_end (plot->profile, heap, i);
      /* The highest level of a tick is drawn for the whole tick. */
      if (is_visible (plot, tick->time, end))
        offer_levels (&levels, first, MAX (first, get_point (plot, end - 1)), height + tick->rise,
                      at_rise);
      height += tick->change;
    }
  /* What it never freed stays until the others have ended too. */
  if (end < plot->profile->duration && is_visible (plot, end, plot->profile->duration))
    offer_levels (&levels, get_point (plot, end), get_point (plot, plot->profile->duration - 1),
                  height, live);
  add_levels (plot, &levels);
}

/* Only a few snapshots say which stacks hold the memory. That can change completely from one to
 * the next, so the others count as unknown and are not interpolated. */
static void
add_snapshots_of_run (const Plot *plot, gsize start, gsize end)
{
  const CgProfile *profile = plot->profile;
  const CgSnapshot *all = profile->snapshots.data;
  guint n_series = plot->n_classes + 1;
  g_autofree double *values = g_new (double, n_series);
  Levels levels = { g_new0 (CgSeries, n_series), n_series };

  for (gsize i = start; i < end; i++)
    {
      guint first = get_point (plot, all[i].time);
      guint last = i + 1 < end ? MAX (first, get_point (plot, all[i + 1].time - 1)) : first;
      double known = 0;

      memset (values, 0, n_series * sizeof *values);
      for (gsize at = i > 0 ? all[i - 1].shares_end : 0; at < all[i].shares_end; at++)
        {
          CgSnapshotShare share = profile->snapshot_shares.data[at];

          known += share.bytes;
          if (plot->classes[share.stack] != CG_NONE)
            values[plot->classes[share.stack]] += share.bytes;
        }
      values[plot->n_classes] = MAX (all[i].total - known, 0);
      /* Of two snapshots that are equally high, the one with stacks is drawn. */
      if (is_visible (plot, all[i].time, all[MIN (i + 1, end - 1)].time))
        offer_levels (&levels, first, last, all[i].total + (known > 0 ? 0.5 : 0), values);
    }
  add_levels (plot, &levels);
}

/* The levels of summed files add up. */
static void
add_snapshots (const Plot *plot)
{
  const CgSnapshot *all = plot->profile->snapshots.data;
  gsize n = plot->profile->snapshots.len;

  for (gsize start = 0, end = 0; start < n; start = end)
    {
      while (end < n && all[end].run == all[start].run)
        end++;
      add_snapshots_of_run (plot, start, end);
    }
}

static void
add_samples (const Plot *plot, guint metric, gboolean is_level)
{
  CgNumbers column = cg_costs_get_column (&plot->profile->sample_costs, metric);
  gboolean is_time = plot->profile->metrics.data[metric].unit == CG_UNIT_NANOSECONDS;
  g_autofree CgSeries *sums = g_new0 (CgSeries, plot->n_classes);
  Plot unweighted = *plot;

  unweighted.series = sums;
  unweighted.weight = 1;
  for (gsize i = 0; i < column.len && !cg_is_cancelled_at (plot->cancellable, i); i++)
    {
      CgSample sample = plot->profile->samples.data[i];
      gint64 length = is_time ? cg_profile_get_sample_length (plot->profile, i) : 0;

      if (plot->classes[sample.stack] != CG_NONE && column.data[i] != 0)
        spread (&unweighted, plot->classes[sample.stack], sample.time, sample.time + length,
                column.data[i]);
    }
  for (guint class = 0; class < plot->n_classes; class ++)
    for (guint point = 0; point < N; point++)
      {
        if (is_level && point > 0)
          sums[class].points[point] += sums[class].points[point - 1];
        plot->series[class].points[point] += plot->weight * sums[class].points[point];
      }
}

/* A call's time goes to its class, and is taken back from its caller's. */
static void
add_calls (const Plot *plot)
{
  g_auto (CgIds) open = { 0 };

  for (gsize i = 0; i < plot->profile->calls.len && !cg_is_cancelled_at (plot->cancellable, i); i++)
    {
      const CgCall *call = &plot->profile->calls.data[i];
      guint32 class = plot->classes[call->stack];
      guint32 caller_class;

      open.len = MIN (open.len, call->depth);
      caller_class = open.len > 0 ? cg_vec_last (&open) : CG_NONE;
      cg_vec_push (&open, class);
      if (class != caller_class && class != CG_NONE)
        spread (plot, class, call->start, call->end, call->end - call->start);
      if (class != caller_class && caller_class != CG_NONE)
        spread (plot, caller_class, call->start, call->end, call->start - call->end);
    }
}

static void
add_metric (const Plot *plot, guint metric)
{
  const CgProfile *profile = plot->profile;
  gboolean is_level = profile->metrics.data[metric].kind == CG_METRIC_LEVEL;

  for (guint i = 0; i < plot->heaps->len; i++)
    {
      const CgHeap *heap = plot->heaps->pdata[i];

      for (CgHeapMetric which = 0; which < CG_HEAP_N_METRICS; which++)
        if (heap->metrics[which] == metric && is_level)
          add_heap_levels (plot, heap);
        else if (heap->metrics[which] == metric)
          add_heap_rates (plot, heap, which);
    }
  if (is_level)
    add_snapshots (plot);
  add_samples (plot, metric, is_level);
  if (metric == profile->call_metric)
    add_calls (plot);
}

/* Adds the running total of a flow metric. */
static void
add_accumulated (const Plot *plot, guint metric)
{
  g_autofree CgSeries *steps = g_new0 (CgSeries, plot->n_classes + 1);
  Plot apart = *plot;

  apart.series = steps;
  add_metric (&apart, metric);
  for (guint class = 0; class < plot->n_classes; class ++)
    {
      double sum = 0;

      for (guint point = 0; point < N; point++)
        {
          sum += steps[class].points[point];
          plot->series[class].points[point] += sum;
        }
    }
}

/* The factor of cg_aggregate_scale(), which rounds. */
static double
get_scale (const CgAggregate *aggregate, CgSide side, guint metric)
{
  const CgAggregateSide *sides = aggregate->sides;

  if (side != CG_BEFORE || !aggregate->query->normalizes || sides[CG_BEFORE].totals[metric] == 0)
    return 1.0 / sides[side].n_runs;
  return (double) sides[CG_AFTER].totals[metric] / (double) sides[CG_BEFORE].totals[metric]
         / sides[CG_AFTER].n_runs;
}

CgSeries *
cg_series_new (const CgAggregate *aggregate, CgSide side, guint metric, CgRange span,
               const guint32 *classes, guint n_classes, GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  Plot plot = { side_data->profile,
                side_data->heaps,
                span,
                classes,
                n_classes,
                (double) N / MAX (span.until - span.from, 1),
                g_new0 (CgSeries, n_classes + 1),
                .is_level = cg_series_is_level (&aggregate->metrics, metric),
                .cancellable = cancellable };

  for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric); term->weight != 0;
       term++)
    {
      guint column = side_data->columns[term->real];

      if (column == CG_NONE)
        continue;
      plot.weight = term->weight * get_scale (aggregate, side, term->real);
      if (plot.is_level && side_data->profile->metrics.data[column].kind != CG_METRIC_LEVEL)
        add_accumulated (&plot, column);
      else
        add_metric (&plot, column);
    }
  return plot.series;
}

gboolean
cg_series_get_resident (const CgProfile *profile, CgRange span, CgSeries *series)
{
  Plot plot = { .span = span, .points_per_time = (double) N / MAX (span.until - span.from, 1) };
  const CgHeap *heap = profile->heaps->len == 1 ? profile->heaps->pdata[0] : NULL;

  *series = (CgSeries){ { 0 } };
  for (gsize i = 0; heap != NULL && i < heap->ticks.len; i++)
    for (guint point = get_point (&plot, heap->ticks.data[i].time);
         point <= get_point (&plot, get_tick_end (profile, heap, i))
         && is_visible (&plot, heap->ticks.data[i].time, get_tick_end (profile, heap, i));
         point++)
      series->points[point] = MAX (series->points[point], heap->ticks.data[i].resident);
  return cg_series_get_max (series) > 0;
}

void
cg_series_add (CgSeries *sum, const CgSeries *series)
{
  for (guint point = 0; point < N; point++)
    sum->points[point] += series->points[point];
}

double
cg_series_get_max (const CgSeries *series)
{
  double most = 0;

  for (guint point = 0; point < N; point++)
    most = MAX (most, series->points[point]);
  return most;
}
