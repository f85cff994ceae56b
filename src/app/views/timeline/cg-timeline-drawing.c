/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/timeline/cg-timeline-drawing.h"

#include "app/state/cg-excerpt.h"
#include "app/views/timeline/cg-timeline-labels.h"

#include <math.h>

#define N_POINTS CG_SERIES_POINTS
#define TOP_MARGIN 4

/* The vertical span in which the values from 0 to `most` are drawn. */
typedef struct
{
  float top;
  float bottom;
  double most;
} Plot;

static gboolean
is_open (const CgPainter *painter)
{
  return painter->height >= CG_TIMELINE_OPEN_HEIGHT;
}

static gboolean
compares (const CgTimeline *timeline)
{
  return cg_aggregate_is_comparison (timeline->aggregate);
}

gboolean
cg_timeline_drawing_scales_resident_apart (const CgTimeline *timeline)
{
  return cg_series_get_max (&timeline->resident)
         > 1.6 * cg_series_get_max (&timeline->totals[CG_AFTER]);
}

static Plot
get_plot (const CgTimeline *timeline, const CgPainter *painter)
{
  double most = MAX (cg_series_get_max (&timeline->totals[CG_AFTER]),
                     cg_series_get_max (&timeline->totals[CG_BEFORE]));

  if (is_open (painter) && timeline->has_resident && !compares (timeline)
      && !cg_timeline_drawing_scales_resident_apart (timeline))
    most = MAX (most, cg_series_get_max (&timeline->resident));
  return (Plot){ TOP_MARGIN + (is_open (painter) ? painter->line_height : 0),
                 painter->height - painter->line_height * (is_open (painter) ? 1 : 0),
                 MAX (most, 1e-9) };
}

static float
get_y (Plot plot, double value)
{
  return roundf (plot.bottom - CLAMP (value / plot.most, 0, 1) * (plot.bottom - plot.top));
}

/* Fills between two series, with one rectangle for each run of points that look alike. @lower may
 * be NULL for the base line; the same series twice gives a line. */
static void
paint_area (const CgPainter *painter, Plot plot, const CgSeries *lower, const CgSeries *upper,
            GdkRGBA color)
{
  guint first = 0;

  for (guint point = 1; point <= N_POINTS; point++)
    {
      float top = get_y (plot, upper->points[first]);
      float bottom = lower != NULL ? get_y (plot, lower->points[first]) : plot.bottom;
      float left = roundf (painter->width * first / N_POINTS);

      if (point < N_POINTS && get_y (plot, upper->points[point]) == top
          && (lower == NULL || get_y (plot, lower->points[point]) == bottom))
        continue;
      if (lower == upper)
        {
          float before = get_y (plot, upper->points[first - (first > 0)]);

          cg_paint_rect (painter, color, left, MIN (top, before) - 1, 1, fabsf (top - before));
          top -= 2;
        }
      cg_paint_rect (painter, color, left, top, roundf (painter->width * point / N_POINTS) - left,
                     bottom - top);
      first = point;
    }
}

GdkRGBA
cg_timeline_drawing_get_color (const CgTimeline *timeline, CgScheme scheme, guint band)
{
  float grey = scheme.is_dark ? 0.42F : 0.74F;

  if (timeline->bands.data[band].is_unknown)
    return (GdkRGBA){ grey, grey, grey, scheme.is_high_contrast ? 0.6F : 0.4F };
  return timeline->bands.data[band].function != CG_NONE ? cg_rgba (cg_palette_band (scheme, band))
                                                        : (GdkRGBA){ grey, grey, grey, 1 };
}

static void
paint_bands (const CgTimeline *timeline, const CgPainter *painter, Plot plot)
{
  CgSeries lower = { { 0 } };

  for (guint band = 0; band < timeline->bands.len; band++)
    {
      CgSeries upper = lower;

      for (guint point = 0; point < N_POINTS; point++)
        upper.points[point] += MAX (timeline->bands.data[band].series.points[point], 0);
      paint_area (painter, plot, &lower, &upper,
                  cg_timeline_drawing_get_color (timeline, painter->scheme, band));
      lower = upper;
    }
}

static void
paint_lanes (const CgTimeline *timeline, const CgPainter *painter, Plot plot,
             CgTimelineLabels *labels)
{
  const CgBand *bands = timeline->bands.data;
  guint n_lanes = CLAMP ((plot.bottom - TOP_MARGIN) / painter->line_height, 1, timeline->bands.len);
  float height = (plot.bottom - TOP_MARGIN) / n_lanes;
  CgBand last = bands[n_lanes - 1];
  double most;

  /* The threads that have no room share the last lane. */
  for (guint band = n_lanes; band < timeline->bands.len; band++)
    {
      last.title = _ ("Other");
      cg_series_add (&last.series, &bands[band].series);
    }
  most = MAX (cg_series_get_max (&last.series), 1e-9);
  for (guint lane = 0; lane < n_lanes; lane++)
    most = MAX (most, cg_series_get_max (&bands[lane].series));
  for (guint lane = 0; lane < n_lanes; lane++)
    {
      const CgBand *band = lane + 1 < n_lanes ? &bands[lane] : &last;

      Plot own = { TOP_MARGIN + lane * height + 1, roundf (TOP_MARGIN + (lane + 1) * height) - 1,
                   most };

      cg_paint_rect (painter, cg_faded (painter->text, 0.04F), 0, own.top, painter->width,
                     own.bottom - own.top);
      paint_area (painter, own, NULL, &band->series,
                  cg_faded (cg_rgba (cg_palette_band (painter->scheme, lane)), 0.45F));
      cg_timeline_labels_add (labels, painter, cg_excerpt (band->title, CG_EXCERPT_NAME), 3,
                              own.top, MIN (height - 3, painter->line_height), FALSE);
    }
}

/* Running and waiting. The first row counts the busy threads, and each other is one thread. */

static guint
count_activity_lanes (const CgActivity *activity, const CgPainter *painter, Plot plot)
{
  return MIN (MAX ((plot.bottom - TOP_MARGIN) / (painter->line_height * 0.85F) - 2, 1),
              activity->lanes.len);
}

/* The count of busy threads is twice as high as a lane. */
static Plot
get_activity_row (Plot plot, guint n_lanes, guint row, double most)
{
  float height = (plot.bottom - TOP_MARGIN) / (n_lanes + 2);

  return (Plot){ roundf (TOP_MARGIN + (row > 0 ? row + 1 : 0) * height) + 1,
                 roundf (TOP_MARGIN + (row + 2) * height) - 1, most };
}

static guint
find_activity_row (const CgActivity *activity, guint n_lanes, guint lane)
{
  guint row = 1;

  for (guint other = 0; other < n_lanes; other++)
    row += activity->lanes.data[other].position < activity->lanes.data[lane].position;
  return row;
}

static void
paint_activity (const CgActivity *activity, const CgPainter *painter, Plot plot,
                CgTimelineLabels *labels)
{
  guint n_lanes = count_activity_lanes (activity, painter, plot);
  guint most = MAX (ceil (cg_series_get_max (&activity->busy) - 0.1), 1);
  Plot busy = get_activity_row (plot, n_lanes, 0, most);
  GdkRGBA running = cg_painter_get_accent (painter);
  char *label =
      g_strdup_printf (_ ("Busy threads: up to %u of %u"), most, (guint) activity->n_threads);

  paint_area (painter, busy, NULL, &activity->busy, cg_faded (painter->text, 0.22F));
  cg_timeline_labels_add (labels, painter, label, 3, busy.bottom - painter->line_height,
                          painter->line_height, FALSE);
  for (guint i = 0; i < n_lanes; i++)
    {
      const CgLane *lane = &activity->lanes.data[i];
      Plot own = get_activity_row (plot, n_lanes, find_activity_row (activity, n_lanes, i), 1);

      CgSeries alive = lane->running;

      cg_series_add (&alive, &lane->waiting);
      paint_area (painter, own, &lane->running, &alive, cg_faded (painter->text, 0.09F));
      paint_area (painter, own, NULL, &lane->running, cg_faded (running, 0.5F));
      cg_timeline_labels_add (labels, painter, cg_excerpt (lane->title, CG_EXCERPT_NAME), 3,
                              own.top, own.bottom - own.top, FALSE);
    }
}

const CgLane *
cg_timeline_drawing_find_lane (const CgTimelineDrawing *self, const CgPainter *painter, double y)
{
  const CgActivity *activity = self->timeline->activity;
  Plot plot = get_plot (self->timeline, painter);
  guint n_lanes =
      activity != NULL && is_open (painter) ? count_activity_lanes (activity, painter, plot) : 0;

  for (guint i = 0; i < n_lanes; i++)
    {
      Plot own = get_activity_row (plot, n_lanes, find_activity_row (activity, n_lanes, i), 1);

      if (y >= own.top - 1 && y <= own.bottom + 1)
        return &activity->lanes.data[i];
    }
  return NULL;
}

/* What the value of a point is multiplied by to show it: a flow is shown for each second. */
static double
get_factor (const CgTimeline *timeline)
{
  return timeline->is_level ? 1 : N_POINTS * 1e9 / (timeline->span.until - timeline->span.from);
}

static char *
format_amount (const CgTimelineDrawing *self, double amount)
{
  return cg_units_format_real (
      cg_aggregate_get_metric (self->timeline->aggregate, self->timeline->metric), amount,
      self->style | CG_STYLE_COMPACT);
}

char *
cg_timeline_drawing_format (const CgTimelineDrawing *self, double value)
{
  g_autofree char *amount = format_amount (self, value * get_factor (self->timeline));

  return self->timeline->is_level ? g_steal_pointer (&amount)
                                  : g_strdup_printf (_ ("%s per second"), amount);
}

double
cg_timeline_drawing_get_share (const CgTimeline *timeline, gint64 time)
{
  return ((double) time - (double) timeline->span.from)
         / (double) (timeline->span.until - timeline->span.from);
}

/* In a part of the recording, the highest level need not be its peak. */
static void
paint_highest (const CgTimelineDrawing *self, const CgPainter *painter, Plot plot,
               CgTimelineLabels *labels)
{
  const CgTimeline *timeline = self->timeline;
  gboolean is_whole = timeline->span.until - timeline->span.from == timeline->length;
  double highest = cg_series_get_max (&timeline->totals[CG_AFTER]);
  g_autofree char *amount = cg_timeline_drawing_format (self, highest);
  float x = timeline->peak_time >= 0
                ? painter->width * cg_timeline_drawing_get_share (timeline, timeline->peak_time)
                : 0;

  if (timeline->peak_time >= 0)
    cg_paint_rect (painter, cg_faded (painter->text, 0.6F), x, TOP_MARGIN, 1,
                   get_y (plot, highest) - TOP_MARGIN);
  cg_timeline_labels_add (
      labels, painter,
      g_strdup_printf (timeline->is_level && is_whole ? _ ("Peak %s") : _ ("Up to %s"), amount),
      x + 3, 1, painter->line_height, FALSE);
}

/* The marks are at round values, at least two lines apart. */
static void
paint_value_axis (const CgTimelineDrawing *self, const CgPainter *painter, Plot plot,
                  CgTimelineLabels *labels)
{
  const CgMetric *metric =
      cg_aggregate_get_metric (self->timeline->aggregate, self->timeline->metric);
  double factor = get_factor (self->timeline);
  double least =
      MAX (plot.most * factor * 2 * painter->line_height / MAX (plot.bottom - plot.top, 1), 1);
  double step = cg_axis_choose_step (least);

  if (metric->unit == CG_UNIT_BYTES && (self->style & CG_STYLE_BINARY))
    step = exp2 (ceil (log2 (least)));
  for (guint mark = 1; mark * step <= plot.most * factor; mark++)
    {
      float y = get_y (plot, mark * step / factor);

      cg_paint_rect (painter, cg_faded (painter->text, 0.12F), 0, y, painter->width, 1);
      cg_timeline_labels_add (labels, painter, format_amount (self, mark * step), 3,
                              y - painter->line_height / 2, painter->line_height, TRUE);
    }
}

/* A line marks each snapshot that is shown by itself. */
static void
paint_snapshots (const CgTimeline *timeline, const CgPainter *painter, Plot plot)
{
  const CgAggregate *aggregate = timeline->aggregate;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgProfile *profile = aggregate->sides[side].profile;
      guint32 number = aggregate->query->snapshots[cg_aggregate_get_source (aggregate, side)];
      gint64 time;

      if (number == CG_NONE)
        continue;
      time = profile->dumps.len > 0 ? profile->dumps.data[number - 1].time
                                    : profile->snapshots.data[number].time;
      cg_paint_rect (
          painter,
          side == CG_AFTER ? cg_painter_get_accent (painter) : cg_faded (painter->text, 0.6F),
          MIN (cg_timeline_drawing_get_share (timeline, time) * painter->width, painter->width - 2),
          0, 2, plot.bottom);
    }
}

static void
paint_range (const CgPainter *painter, float left, float right)
{
  GdkRGBA shade = cg_faded (cg_painter_get_ground (painter), 0.65F);
  GdkRGBA accent = cg_painter_get_accent (painter);
  const float edges[] = { left, right };

  cg_paint_rect (painter, shade, 0, 0, left, painter->height);
  cg_paint_rect (painter, shade, right, 0, painter->width - right, painter->height);
  for (guint i = 0; i < G_N_ELEMENTS (edges); i++)
    {
      cg_paint_rect (painter, accent, edges[i] - 1, 0, 2, painter->height - painter->line_height);
      cg_paint_rounded (painter, accent, 3, edges[i] - 3, painter->height / 2 - 9, 6, 18);
    }
}

void
cg_timeline_drawing_paint (const CgTimelineDrawing *self, const CgPainter *painter,
                           const float *range)
{
  const CgTimeline *timeline = self->timeline;
  Plot plot = get_plot (timeline, painter);
  gboolean shows_parts = is_open (painter) && !compares (timeline) && timeline->bands.len > 0;
  CgTimelineLabels labels = { 0 };

  if (shows_parts && timeline->activity != NULL)
    paint_activity (timeline->activity, painter, plot, &labels);
  else if (shows_parts && timeline->has_lanes)
    paint_lanes (timeline, painter, plot, &labels);
  else if (shows_parts)
    paint_bands (timeline, painter, plot);
  else
    {
      paint_area (painter, plot, NULL, &timeline->totals[CG_AFTER],
                  cg_faded (painter->text, painter->scheme.is_high_contrast ? 0.5F : 0.3F));
      if (self->share != NULL)
        paint_area (painter, plot, NULL, self->share,
                    cg_faded (cg_painter_get_accent (painter), 0.7F));
    }
  if (compares (timeline))
    paint_area (painter, plot, &timeline->totals[CG_BEFORE], &timeline->totals[CG_BEFORE],
                cg_faded (painter->text, 0.7F));
  else if (is_open (painter) && timeline->has_resident)
    paint_area (
        painter,
        (Plot){ plot.top, plot.bottom, MAX (plot.most, cg_series_get_max (&timeline->resident)) },
        &timeline->resident, &timeline->resident, cg_faded (painter->text, 0.45F));

  if (is_open (painter) && !(shows_parts && timeline->has_lanes))
    {
      paint_highest (self, painter, plot, &labels);
      paint_value_axis (self, painter, plot, &labels);
    }
  paint_snapshots (timeline, painter, plot);
  if (range != NULL)
    paint_range (painter, range[0], range[1]);
  cg_timeline_labels_paint (&labels, painter);
  cg_paint_axis (painter, &(CgMetric){ .unit = timeline->clock, .scale = 1 }, timeline->span.from,
                 timeline->span.until, 0, painter->height - painter->line_height, painter->width);
}

guint
cg_timeline_drawing_find_band (const CgTimelineDrawing *self, const CgPainter *painter, double x,
                               double y)
{
  const CgTimeline *timeline = self->timeline;
  Plot plot = get_plot (timeline, painter);
  double height = 0;

  for (guint band = 0; band < timeline->bands.len && is_open (painter) && !compares (timeline)
                       && !timeline->has_lanes && y <= plot.bottom;
       band++)
    {
      height +=
          MAX (timeline->bands.data[band]
                   .series.points[(int) CLAMP (x / painter->width * N_POINTS, 0, N_POINTS - 1)],
               0);
      if (y >= get_y (plot, height))
        return band;
    }
  return CG_NONE;
}
