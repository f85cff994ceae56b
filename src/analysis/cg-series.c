#include "analysis/cg-series.h"

#define N CG_SERIES_POINTS

typedef struct
{
  const CgProfile *profile;
  const guint32 *classes;
  guint n_classes;
  double points_per_time;
  CgSeries *series;
  double weight; /* of the real metric that is being added */
} Plot;

gint64
cg_series_get_length (const CgProfile *profile)
{
  if (profile->snapshots.len > 0)
    return cg_vec_last (&profile->snapshots).time;
  return cg_profile_has_times (profile) ? MAX (profile->duration, 1) : 0;
}

gboolean
cg_series_is_level (const CgMetric *metric)
{
  return g_str_equal (metric->name, "peak") || g_str_has_prefix (metric->name, "leaked");
}

static guint
get_point (const Plot *plot, gint64 time)
{
  return CLAMP (time * plot->points_per_time, 0, N - 1);
}

/* Shares an amount out evenly over the time from @start to @end. */
static void
spread (const Plot *plot, guint32 class, gint64 start, gint64 end, double amount)
{
  double *points = plot->series[class].points;
  guint first = get_point (plot, start);
  guint last = get_point (plot, end);
  double from = start * plot->points_per_time;
  double until = end * plot->points_per_time;

  if (first == last)
    points[first] += plot->weight * amount;
  for (guint point = first; point <= last && first < last; point++)
    points[point] +=
        plot->weight * amount * (MIN (until, point + 1) - MAX (from, point)) / (until - from);
}

static gint64
get_tick_end (const CgProfile *profile, const CgHeap *heap, gsize tick)
{
  return tick + 1 < heap->ticks.len ? heap->ticks.data[tick + 1].time : profile->duration;
}

static void
add_heap_rates (const Plot *plot, const CgHeap *heap, CgHeapMetric metric)
{
  g_autofree double *sums = g_new (double, plot->n_classes);

  for (gsize tick = 0; tick < heap->ticks.len; tick++)
    {
      CgHeapCursor cursor = cg_heap_get_entries (heap, tick, tick + 1);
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
        spread (plot, class, heap->ticks.data[tick].time, get_tick_end (plot->profile, heap, tick),
                sums[class]);
    }
}

/* Levels that may become a point's: those of the moment when the whole heap stood highest in it. */
typedef struct
{
  CgSeries *series;
  double heights[N];
  gboolean is_set[N];
} Levels;

static void
offer_levels (const Plot *plot, Levels *levels, guint first, guint last, double height,
              const double *values)
{
  for (guint point = first; point <= last; point++)
    {
      if (levels->is_set[point] && height <= levels->heights[point])
        continue;
      levels->is_set[point] = TRUE;
      levels->heights[point] = height;
      for (guint class = 0; class < plot->n_classes; class ++)
        levels->series[class].points[point] = values[class];
    }
}

static void
add_levels (const Plot *plot, Levels *levels)
{
  for (guint class = 0; class < plot->n_classes; class ++)
    for (guint point = 0; point < N; point++)
      plot->series[class].points[point] += plot->weight * levels->series[class].points[point];
  g_free (levels->series);
}

static void
add_heap_levels (const Plot *plot, const CgHeap *heap)
{
  g_autofree double *live = g_new0 (double, plot->n_classes);
  g_autofree double *at_rise = g_new (double, plot->n_classes);
  Levels levels = { g_new0 (CgSeries, plot->n_classes) };
  double height = 0;

  for (gsize i = 0; i < heap->ticks.len; i++)
    {
      const CgHeapTick *tick = &heap->ticks.data[i];
      CgHeapCursor cursor = cg_heap_get_entries (heap, i, i + 1);
      guint first = get_point (plot, tick->time);
      CgHeapEntry entry;

      memcpy (at_rise, live, plot->n_classes * sizeof *live);
      while (cg_heap_next_entry (&cursor, &entry))
        {
          const CgHeapKind *kind = &heap->kinds.data[entry.kind];
          guint32 class = plot->classes[kind->stack];

          if (class != CG_NONE)
            {
              at_rise[class] += (double) entry.net_at_rise * kind->size;
              live[class] += ((double) entry.allocations - entry.frees) * kind->size;
            }
        }
      /* Nothing tells when within a tick the heap was highest, so that holds for all of it. */
      offer_levels (plot, &levels, first,
                    MAX (first, get_point (plot, get_tick_end (plot->profile, heap, i) - 1)),
                    height + tick->rise, at_rise);
      height += tick->change;
    }
  add_levels (plot, &levels);
}

static void
add_snapshots (const Plot *plot)
{
  const CgProfile *profile = plot->profile;
  g_autofree double *shares = g_new0 (double, plot->n_classes);
  g_autofree double *values = g_new (double, plot->n_classes);
  Levels levels = { g_new0 (CgSeries, plot->n_classes) };

  /* Few snapshots say who holds the memory; the others are divided like the last that did, or at
   * the start like the first. */
  for (gsize i = 0, source = 0, known = G_MAXSIZE; i < profile->snapshots.len; i++)
    {
      const CgSnapshot *all = profile->snapshots.data;
      guint first = get_point (plot, all[i].time);

      while (source + 1 < profile->snapshots.len && all[source].shares_end == 0)
        source++;
      if (i > source && all[i].shares_end > all[i - 1].shares_end)
        source = i;
      if (source != known)
        memset (shares, 0, plot->n_classes * sizeof *shares);
      for (gsize s = source > 0 ? all[source - 1].shares_end : 0;
           source != known && s < all[source].shares_end; s++)
        if (plot->classes[profile->snapshot_shares.data[s].stack] != CG_NONE)
          shares[plot->classes[profile->snapshot_shares.data[s].stack]] +=
              (double) profile->snapshot_shares.data[s].bytes / MAX (all[source].total, 1);
      known = source;

      for (guint class = 0; class < plot->n_classes; class ++)
        values[class] = shares[class] * all[i].total;
      offer_levels (plot, &levels, first,
                    i + 1 < profile->snapshots.len
                        ? MAX (first, get_point (plot, all[i + 1].time - 1))
                        : first,
                    all[i].total, values);
    }
  add_levels (plot, &levels);
}

static void
add_samples (const Plot *plot, guint metric, gboolean is_level)
{
  CgNumbers column = cg_costs_get_column (&plot->profile->sample_costs, metric);
  g_autofree CgSeries *sums = g_new0 (CgSeries, plot->n_classes);

  for (gsize i = 0; i < column.len; i++)
    {
      CgSample sample = plot->profile->samples.data[i];

      if (plot->classes[sample.stack] != CG_NONE)
        sums[plot->classes[sample.stack]].points[get_point (plot, sample.time)] += column.data[i];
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

  for (gsize i = 0; i < plot->profile->calls.len; i++)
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
  gboolean is_level = cg_series_is_level (&profile->metrics.data[metric]);

  for (guint i = 0; i < profile->heaps->len; i++)
    {
      const CgHeap *heap = profile->heaps->pdata[i];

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

CgSeries *
cg_series_new (const CgMerged *merged, CgSide side, guint metric, gint64 length,
               const guint32 *classes, guint n_classes)
{
  const CgPart *part = &merged->sides[side];
  Plot plot = { part->profile, classes, n_classes, (double) N / MAX (length, 1),
                g_new0 (CgSeries, n_classes) };

  for (const CgTerm *term = cg_metrics_get_terms (&merged->metrics, metric); term->weight != 0;
       term++)
    {
      plot.weight = term->weight;
      if (part->columns[term->real] != CG_NONE)
        add_metric (&plot, part->columns[term->real]);
    }
  return plot.series;
}

gboolean
cg_series_get_resident (const CgProfile *profile, gint64 length, CgSeries *series)
{
  Plot plot = { .points_per_time = (double) N / MAX (length, 1) };
  const CgHeap *heap = profile->heaps->len == 1 ? profile->heaps->pdata[0] : NULL;

  *series = (CgSeries){ { 0 } };
  for (gsize i = 0; heap != NULL && i < heap->ticks.len; i++)
    for (guint point = get_point (&plot, heap->ticks.data[i].time);
         point <= get_point (&plot, get_tick_end (profile, heap, i)); point++)
      series->points[point] = MAX (series->points[point], heap->ticks.data[i].resident);
  return cg_series_get_max (series) > 0;
}

double
cg_series_get_max (const CgSeries *series)
{
  double most = 0;

  for (guint point = 0; point < N; point++)
    most = MAX (most, series->points[point]);
  return most;
}
