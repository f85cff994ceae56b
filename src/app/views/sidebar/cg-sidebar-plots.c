/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/sidebar/cg-sidebar-plots.h"

#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "model/cg-units.h"
#include "report/cg-describe-runs.h"

#include <math.h>

#define DOT_SIZE 9
#define DOTS_HEIGHT 18
#define BARS_HEIGHT 26

/* One side's strip. For dots the values are positions, and for bars heights, from 0 to 1. */
typedef struct
{
  gboolean has_bars;
  gboolean is_base;
  guint n_values;
  double values[];
} Strip;

static void
draw_strip (gpointer owner, const CgPainter *painter)
{
  const Strip *strip = owner;
  GdkRGBA color = strip->is_base ? cg_faded (painter->text, 0.45F)
                                 : cg_faded (cg_painter_get_accent (painter), 0.7F);
  float step = painter->width / strip->n_values;

  cg_paint_rect (painter, cg_faded (painter->text, 0.15F), 0,
                 strip->has_bars ? painter->height - 1 : roundf (painter->height / 2),
                 painter->width, 1);
  for (guint i = 0; i < strip->n_values; i++)
    {
      float height = ceil (strip->values[i] * (painter->height - 1));

      if (strip->has_bars)
        cg_paint_rect (painter, color, roundf (i * step), painter->height - 1 - height,
                       floorf (step) - 1, height);
      else
        cg_paint_rounded (painter, color, DOT_SIZE / 2.0F,
                          strip->values[i] * (painter->width - DOT_SIZE),
                          (painter->height - DOT_SIZE + 1) / 2, DOT_SIZE, DOT_SIZE);
    }
}

/* The values are drawn between @least and @most. */
static GtkWidget *
make_strip (const Strip *kind, const double *values, double least, double most)
{
  static const CgCanvasHandlers handlers = { draw_strip };
  GtkWidget *canvas =
      g_object_new (CG_TYPE_CANVAS, "hexpand", TRUE, "focusable", FALSE, "height-request",
                    kind->has_bars ? BARS_HEIGHT : DOTS_HEIGHT, NULL);
  Strip *strip = g_malloc (sizeof *kind + kind->n_values * sizeof *values);

  *strip = *kind;
  for (guint i = 0; i < kind->n_values; i++)
    strip->values[i] = most > least ? (values[i] - least) / (most - least) : 0.5;
  g_object_set_data_full (G_OBJECT (canvas), "cg-strip", strip, g_free);
  cg_canvas_set_handlers (CG_CANVAS (canvas), &handlers, strip);
  return canvas;
}

static GtkGrid *
add_plot (GtkBox *box, const char *title, const char *gist)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);

  gtk_grid_attach (GTK_GRID (grid),
                   cg_box_new (GTK_ORIENTATION_HORIZONTAL, 6,
                               cg_label_new (title, "caption-heading dim-label", CG_LABEL_SHRINKS),
                               cg_label_new (gist, "caption", CG_LABEL_NUMBER), NULL),
                   0, 0, 2, 1);
  gtk_box_append (box, grid);
  return GTK_GRID (grid);
}

/* The base comes first. @label tells a screen reader what the strip shows. */
static void
add_side (GtkGrid *grid, const CgAggregate *aggregate, CgSide side, GtkWidget *strip,
          const char *label)
{
  int row = side == CG_BEFORE ? 1 : 2;

  if (cg_aggregate_is_comparison (aggregate))
    gtk_grid_attach (
        grid,
        cg_label_new (side == CG_BEFORE ? _ ("Before") : _ ("After"), "caption", CG_LABEL_PLAIN), 0,
        row, 1, 1);
  gtk_grid_attach (grid, strip, 1, row, 1, 1);
  cg_widget_set_tip (strip, label);
}

static void
add_scale (GtkGrid *grid, const CgMetric *metric, double least, double most, CgStyle style)
{
  gtk_grid_attach (grid,
                   cg_box_new (GTK_ORIENTATION_HORIZONTAL, 6,
                               cg_label_take (cg_units_format_real (metric, least, style),
                                              "caption dim-label", CG_LABEL_SHRINKS),
                               cg_label_take (cg_units_format_real (metric, most, style),
                                              "caption dim-label", CG_LABEL_NUMBER),
                               NULL),
                   1, 3, 1, 1);
}

static void
add_runs (GtkBox *box, const CgDetails *details, CgStyle style)
{
  const CgAggregate *aggregate = details->rows->aggregate;
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, details->metric);
  const CgRunCosts *runs = &details->run_values.runs;
  g_autofree char *interval = cg_describe_interval (metric, &details->judgement);
  g_autofree char *gist =
      g_strjoin (", ", cg_describe_verdict (details->judgement.verdict), interval, NULL);
  GtkGrid *grid = add_plot (box, _ ("Each run"), gist);
  double least = INFINITY, most = -INFINITY;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    for (guint run = 0; run < runs->n[side]; run++)
      {
        least = fmin (least, runs->costs[side][run]);
        most = fmax (most, runs->costs[side][run]);
      }
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      g_autofree char *spread = cg_describe_spread (metric, runs, side, style);

      add_side (grid, aggregate, side,
                make_strip (&(Strip){ FALSE, side == CG_BEFORE, runs->n[side] }, runs->costs[side],
                            least, most),
                spread);
    }
  add_scale (grid, metric, least, most, style);
}

static void
add_quantile (GtkGrid *grid, int row, const char *title, const gint64 *times)
{
  g_autofree char *before = cg_units_format (&cg_time_metric, times[CG_BEFORE], CG_STYLE_PLAIN);
  g_autofree char *after = cg_units_format (&cg_time_metric, times[CG_AFTER], CG_STYLE_PLAIN);

  gtk_grid_attach (
      grid,
      cg_box_new (GTK_ORIENTATION_HORIZONTAL, 6, cg_label_new (title, NULL, CG_LABEL_SHRINKS),
                  cg_label_take (g_strdup_printf ("%s → %s", before, after), NULL, CG_LABEL_NUMBER),
                  NULL),
      0, row, 2, 1);
}

static void
add_durations (GtkBox *box, const CgDetails *details)
{
  const CgDurations *durations = &details->durations;
  GtkGrid *grid = add_plot (box, _ ("Durations of all its calls"), NULL);
  double most = 0;

  for (guint bin = 0; bin < CG_DURATION_BINS; bin++)
    most = fmax (most, fmax (durations->shares[CG_AFTER][bin], durations->shares[CG_BEFORE][bin]));
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    add_side (grid, details->rows->aggregate, side,
              make_strip (&(Strip){ TRUE, side == CG_BEFORE, CG_DURATION_BINS },
                          durations->shares[side], 0, most),
              _ ("The share of the calls at each duration, on a logarithmic scale"));
  add_scale (grid, &cg_time_metric, (double) durations->least, (double) durations->most,
             CG_STYLE_PLAIN);
  add_quantile (grid, 4, _ ("Median"), durations->medians);
  add_quantile (grid, 5, _ ("95th Percentile"), durations->slow_ends);
}

void
cg_sidebar_plots_fill (GtkBox *box, const CgDetails *details, CgStyle style)
{
  cg_widget_remove_children (box);
  if (details->run_values.memory != NULL)
    add_runs (box, details, style);
  if (details->durations.n_calls[CG_AFTER] > 0 && details->durations.n_calls[CG_BEFORE] > 0)
    add_durations (box, details);
  gtk_widget_set_visible (GTK_WIDGET (box), gtk_widget_get_first_child (GTK_WIDGET (box)) != NULL);
}
