/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/sizes/cg-sizes-view.h"

#include "analysis/layout/cg-histogram.h"
#include "app/state/cg-models.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "app/widgets/table/cg-table.h"
#include "report/cg-describe.h"

#define MARGIN 12
#define GAP 4.0F
#define LINE_SPACING 0.7F /* of small text, as a share of the painter's line height */

struct _CgSizesView
{
  CgView parent_instance;

  GtkLabel *title;
  GtkToggleButton *by_count;
  GtkWidget *choice;
  CgCanvas *canvas;
  GtkLabel *bar_title;
  CgTable *table;
  CgHistogram *histogram;
  CgJobSlot job;
  guint current;
};

G_DEFINE_FINAL_TYPE (CgSizesView, cg_sizes_view, CG_TYPE_VIEW)

static guint
count_bars (const CgSizesView *self)
{
  return self->histogram != NULL ? self->histogram->bars.len : 0;
}

/* Sizes go by the window's metric, and only durations have a choice of their own. */
static gboolean
shows_counts (CgSizesView *self)
{
  return self->histogram->is_durations && gtk_toggle_button_get_active (self->by_count);
}

static double
get_value (CgSizesView *self, guint bar, CgSide side)
{
  return shows_counts (self) ? self->histogram->bars.data[bar].counts[side]
                             : self->histogram->bars.data[bar].amounts[side];
}

static const CgMetric *
get_size_metric (const CgSizesView *self)
{
  return self->histogram->is_durations ? &cg_time_metric : &cg_bytes_metric;
}

static const CgMetric *
get_value_metric (CgSizesView *self)
{
  return shows_counts (self)
             ? &cg_count_metric
             : cg_aggregate_get_metric (self->histogram->aggregate, self->histogram->metric);
}

/* A bar's limits are round numbers, so a fraction that is all zeros is removed. */
static char *
format_limit (const CgSizesView *self, gint64 limit)
{
  g_autofree char *text = cg_units_format (get_size_metric (self), limit, CG_STYLE_BINARY);
  g_autoptr (GRegex) zeros = g_regex_new ("[.,]0+(?=\\D*$)(?<![.,]000)", 0, 0, NULL);

  return g_regex_replace_literal (zeros, text, -1, 0, "", 0, NULL);
}

static char *
describe_bar (CgSizesView *self, guint bar)
{
  const CgBar *bars = self->histogram->bars.data;
  g_autofree char *most = format_limit (self, bars[bar].most);
  g_autofree char *least =
      format_limit (self, bar > 0 ? bars[bar - 1].most : MAX (self->histogram->least, 1) - 1);
  g_autofree char *value =
      cg_aggregate_is_comparison (self->histogram->aggregate)
          ? cg_describe_change (get_value_metric (self), get_value (self, bar, CG_BEFORE),
                                get_value (self, bar, CG_AFTER),
                                cg_document_get_style (cg_view_get_models (self)->document))
          : cg_units_format (get_value_metric (self), get_value (self, bar, CG_AFTER),
                             cg_document_get_style (cg_view_get_models (self)->document));

  if (bar == 0 && self->histogram->least == 0)
    return g_strdup_printf (_ ("Up to %s: %s"), most, value);
  return g_strdup_printf (_ ("Over %s, up to %s: %s"), least, most, value);
}

static double
get_bar_width (CgSizesView *self)
{
  return (gtk_widget_get_width (GTK_WIDGET (self->canvas)) - 2.0 * MARGIN)
         / MAX (count_bars (self), 1);
}

/* A value stands over the middle of its bar, but gives way to the value of the other side. */
static float
find_indent (float bar_width, float text_width, guint slot, guint n_sides)
{
  float centred = (bar_width - text_width) / 2;

  if (n_sides == 1)
    return centred;
  return slot == 0 ? MIN (centred, bar_width - text_width - GAP / 2) : MAX (centred, GAP / 2);
}

static char *
format_value (CgSizesView *self, guint bar, CgSide side)
{
  return cg_units_format (get_value_metric (self), get_value (self, bar, side),
                          cg_document_get_style (cg_view_get_models (self)->document)
                              | CG_STYLE_COMPACT);
}

/* Returns the width of each bar's value, or of the wider one of a pair. */
static float *
measure_values (CgSizesView *self, const CgPainter *painter, guint n_sides)
{
  float *widths = g_new0 (float, count_bars (self));

  for (guint bar = 0; bar < count_bars (self); bar++)
    for (CgSide side = 0; side < n_sides; side++)
      {
        g_autofree char *text = format_value (self, bar, side);
        float width = cg_painter_measure (painter, text, CG_TEXT_SMALL);

        widths[bar] = MAX (widths[bar], width);
      }
  return widths;
}

typedef struct
{
  guint n_sides;
  guint n_value_lines; /* 2 if the values of a pair of bars do not fit side by side */
  float bottom;
  const float *value_widths; /* by bar */
  double height_per_value;
} Scale;

static float
get_height (CgSizesView *self, const Scale *scale, guint bar, CgSide side)
{
  double value = get_value (self, bar, side);

  return value != 0 ? MAX (ABS (value) * scale->height_per_value, 1) : 0;
}

/* Returns the height of a bar or of the higher of a pair, and 0 beyond the ends. */
static float
get_top (CgSizesView *self, const Scale *scale, guint bar)
{
  return bar < count_bars (self) ? MAX (get_height (self, scale, bar, CG_AFTER),
                                        get_height (self, scale, bar, scale->n_sides - 1))
                                 : 0;
}

/* A value that is wider than its bar may reach to the middle of the neighbours, if those are
 * lower. */
static gboolean
has_overhanging_value (CgSizesView *self, const Scale *scale, guint bar)
{
  float width = bar < count_bars (self) ? scale->value_widths[bar] : 0;

  return width > get_bar_width (self) && width <= 2 * get_bar_width (self) - GAP
         && get_top (self, scale, bar) > get_top (self, scale, bar - 1)
         && get_top (self, scale, bar) >= get_top (self, scale, bar + 1);
}

static gboolean
has_room_for_value (CgSizesView *self, const Scale *scale, guint bar)
{
  if (scale->value_widths[bar] > get_bar_width (self))
    return has_overhanging_value (self, scale, bar);
  return !has_overhanging_value (self, scale, bar - 1)
         && !has_overhanging_value (self, scale, bar + 1);
}

/* The base's bar is on the left, and its value is the upper of two lines. */
static void
draw_bar (CgSizesView *self, const CgPainter *painter, const Scale *scale, guint bar, CgSide side)
{
  guint slot = scale->n_sides - 1 - side;
  double value = get_value (self, bar, side);
  g_autofree char *text = format_value (self, bar, side);
  float text_width = cg_painter_measure (painter, text, CG_TEXT_SMALL);
  float width = get_bar_width (self);
  float own_width = width * 0.76F / scale->n_sides;
  float left = MARGIN + bar * width;
  float x = left + width * 0.12F + slot * own_width;
  float height = get_height (self, scale, bar, side);
  float higher = get_top (self, scale, bar);

  cg_paint_rect (painter,
                 side == CG_BEFORE ? cg_faded (painter->text, 0.3F)
                                   : cg_faded (cg_rgba (cg_palette_band (painter->scheme, 0)),
                                               value < 0 ? 0.4F : 1),
                 x, scale->bottom - height, own_width - 1, height);
  if (!has_room_for_value (self, scale, bar))
    return;
  if ((scale->n_value_lines > 1 || text_width > width) && higher > 0)
    cg_paint_text (painter, text, CG_TEXT_SMALL,
                   side == CG_BEFORE ? cg_painter_get_dim (painter) : painter->text,
                   CLAMP (left + (width - text_width) / 2, 0, painter->width - text_width),
                   scale->bottom - higher - painter->line_height * (1 + side * LINE_SPACING),
                   2 * width, painter->line_height);
  else if (value != 0)
    cg_paint_text (painter, text, CG_TEXT_SMALL, painter->text,
                   x + find_indent (own_width, text_width, slot, scale->n_sides),
                   scale->bottom - height - painter->line_height, width, painter->line_height);
}

static void
draw (gpointer owner, const CgPainter *painter)
{
  CgSizesView *self = owner;
  guint n_sides = self->histogram != NULL ? self->histogram->aggregate->n_sides : 1;
  float width = get_bar_width (self);
  float bottom = painter->height - painter->line_height - 6;
  guint label_step = 1 + painter->character_width * 7 / width;
  g_autofree float *value_widths = measure_values (self, painter, n_sides);
  Scale scale = { n_sides, 1, bottom, value_widths };
  double most = 1;

  if (self->histogram != NULL && count_bars (self) == 0)
    cg_paint_text (painter, _ ("Nothing has a cost in this metric"), CG_TEXT_CENTRE,
                   cg_painter_get_dim (painter), 0, 0, painter->width, bottom);
  for (guint bar = 0; bar < count_bars (self); bar++)
    if (value_widths[bar] > width / n_sides)
      scale.n_value_lines = n_sides;
  for (guint i = 0; i < count_bars (self) * n_sides; i++)
    most = MAX (most, ABS (get_value (self, i / n_sides, i % n_sides)));
  scale.height_per_value = (bottom - scale.n_value_lines * painter->line_height - 6) / most;
  for (guint bar = 0; bar < count_bars (self); bar++)
    {
      g_autofree char *limit = format_limit (self, self->histogram->bars.data[bar].most);
      g_autofree char *label = g_strconcat ("≤", limit, NULL);
      float left = MARGIN + bar * width;

      if (bar == self->current)
        cg_paint_rounded (painter, cg_faded (cg_painter_get_accent (painter), 0.12F), 6, left, 2,
                          width, painter->height - 4);
      for (CgSide side = 0; side < n_sides; side++)
        draw_bar (self, painter, &scale, bar, side);
      if (bar % label_step == 0)
        cg_paint_text (painter, label, CG_TEXT_SMALL | CG_TEXT_CENTRE, cg_painter_get_dim (painter),
                       left - width, bottom + 2, 3 * width, painter->line_height);
    }
  cg_paint_rect (painter, cg_faded (painter->text, 0.2F), MARGIN, bottom,
                 painter->width - 2 * MARGIN, 1);
}

static void
show_bar (CgSizesView *self)
{
  const CgHistogram *histogram = self->histogram;
  g_autofree char *text = NULL;

  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  cg_table_set_rows (self->table, NULL);
  gtk_label_set_text (self->bar_title, "");
  if (self->current >= count_bars (self))
    return;
  text = describe_bar (self, self->current);
  cg_widget_set_label (self->canvas, text);
  gtk_label_set_text (self->bar_title, text);
  cg_table_set_metric (self->table, histogram->metric);
  cg_table_set_rows (self->table, histogram->bars.data[self->current].functions);
}

static guint
find_bar (CgSizesView *self, double x)
{
  return x >= MARGIN ? (x - MARGIN) / get_bar_width (self) : CG_NONE;
}

static void
choose (CgSizesView *self, guint bar)
{
  if (bar >= count_bars (self))
    return;
  self->current = bar;
  show_bar (self);
}

static gboolean
click (gpointer owner, double x, double y, int n_presses)
{
  choose (owner, find_bar (owner, x));
  return FALSE;
}

static gboolean
press_key (gpointer owner, guint key, gboolean is_shifted)
{
  if (key != GDK_KEY_Left && key != GDK_KEY_Right)
    return FALSE;
  choose (owner, ((CgSizesView *) owner)->current + (key == GDK_KEY_Right ? 1 : -1));
  return TRUE;
}

static char *
describe (gpointer owner, double x, double y)
{
  return find_bar (owner, x) < count_bars (owner) ? describe_bar (owner, find_bar (owner, x))
                                                  : NULL;
}

static const CgCanvasHandlers handlers = { draw, .click = click, .key = press_key,
                                           .describe = describe };

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  return cg_histogram_new (((CgRequest *) data)->aggregate, ((CgRequest *) data)->metric,
                           cancellable);
}

/* While a file grows, the user's bar stays. Otherwise it is the highest, or the most changed. */
static guint
find_bar_to_show (CgSizesView *self, gint64 chosen_limit)
{
  guint best = 0;

  for (guint bar = 0; bar < count_bars (self); bar++)
    {
      if (self->histogram->bars.data[bar].most == chosen_limit)
        return bar;
      if (ABS (get_value (self, bar, CG_AFTER) - get_value (self, bar, CG_BEFORE))
          > ABS (get_value (self, best, CG_AFTER) - get_value (self, best, CG_BEFORE)))
        best = bar;
    }
  return best;
}

static void
deliver (gpointer owner, gpointer result, const GError *error)
{
  CgSizesView *self = owner;
  CgHistogram *histogram = result;
  gboolean compares = cg_aggregate_is_comparison (histogram->aggregate);
  g_autofree char *subject =
      histogram->is_durations
          ? g_strdup (_ ("Calls by Duration"))
          /* Translators: the title of a metric, such as "Leaked". */
          : g_strdup_printf (_ ("%s by Block Size"), cg_metric_get_title (cg_aggregate_get_metric (
                                                         histogram->aggregate, histogram->metric)));
  g_autofree char *title =
      g_strconcat (subject, compares ? " " : "", compares ? _ ("(before in grey)") : "", NULL);
  const CgHistogram *old = self->histogram;
  gboolean has_grown = self->current < count_bars (self)
                       && old->aggregate->profile_set != histogram->aggregate->profile_set
                       && cg_document_has_grown (cg_view_get_models (self)->document);
  gint64 chosen_limit = has_grown ? old->bars.data[self->current].most : -1;

  cg_job_clear (&self->histogram, cg_histogram_free);
  self->histogram = histogram;
  cg_label_set_excerpt (self->title, title);
  gtk_widget_set_visible (self->choice, histogram->is_durations);
  self->current = find_bar_to_show (self, chosen_limit);
  show_bar (self);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_histogram_free, deliver };

static void
cg_sizes_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgSizesView *self = CG_SIZES_VIEW (view);

  if ((changes & (CG_CHANGE_DATA | CG_CHANGE_METRIC))
      && cg_navigation_has_page (models->navigation, CG_PAGE_SIZES))
    cg_models_start_job (models, &self->job, &job, self, NULL);
  if (changes & CG_CHANGE_LOOKS)
    gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
cg_sizes_view_dispose (GObject *object)
{
  cg_job_cancel (&CG_SIZES_VIEW (object)->job);
  cg_job_clear (&CG_SIZES_VIEW (object)->histogram, cg_histogram_free);
  G_OBJECT_CLASS (cg_sizes_view_parent_class)->dispose (object);
}

static void
cg_sizes_view_class_init (CgSizesViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_sizes_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_sizes_view_update;
  g_type_ensure (CG_TYPE_CANVAS);
  g_type_ensure (CG_TYPE_TABLE);
  cg_view_class_set_template (class, "views/sizes/cg-sizes-view");
  CG_BIND (class, CgSizesView, title);
  CG_BIND (class, CgSizesView, by_count);
  CG_BIND (class, CgSizesView, choice);
  CG_BIND (class, CgSizesView, canvas);
  CG_BIND (class, CgSizesView, bar_title);
  CG_BIND (class, CgSizesView, table);
  CG_BIND_CALLBACK (class, show_bar);
}

static void
cg_sizes_view_init (CgSizesView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_canvas_set_handlers (self->canvas, &handlers, self);
  cg_table_set_texts (self->table, _ ("Function"), _ ("Nothing of this size"));
}
