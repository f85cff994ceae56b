/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/drawing/cg-rank-label.h"

#include "app/widgets/drawing/cg-painter.h"

#include <math.h>

#define SPACING 12
#define LEAST_NAME_LENGTH 4

struct _CgRankLabel
{
  GtkWidget parent_instance;

  char *texts[CG_N_RANK_TEXTS];
  gboolean is_change;
  int sign; /* of the change */
};

G_DEFINE_FINAL_TYPE (CgRankLabel, cg_rank_label, GTK_TYPE_WIDGET)

GtkWidget *
cg_rank_label_new (const char *const texts[CG_N_RANK_TEXTS])
{
  CgRankLabel *self = g_object_new (CG_TYPE_RANK_LABEL, "hexpand", TRUE, NULL);

  for (CgRankText text = 0; text < CG_N_RANK_TEXTS; text++)
    self->texts[text] = g_strdup (texts[text]);
  return GTK_WIDGET (self);
}

void
cg_rank_label_set_change (CgRankLabel *self, gint64 before, gint64 after)
{
  self->is_change = TRUE;
  self->sign = CG_COMPARE (after, before);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

const char *
cg_rank_label_get_text (CgRankLabel *self, CgRankText text)
{
  return self->texts[text];
}

static CgTextFlags
get_figure_flags (const CgRankLabel *self)
{
  return self->is_change ? CG_TEXT_BOLD : 0;
}

static GdkRGBA
get_figure_color (const CgRankLabel *self, const CgPainter *painter)
{
  if (!self->is_change)
    return painter->text;
  if (self->sign == 0)
    return cg_painter_get_dim (painter);
  return cg_painter_get_named_color (painter, self->sign > 0 ? "grew_color" : "shrank_color");
}

static float
measure_figures (const CgRankLabel *self, const CgPainter *painter)
{
  float figure =
      cg_painter_measure (painter, self->texts[CG_RANK_TEXT_FIGURE], get_figure_flags (self));
  float detail = cg_painter_measure (painter, self->texts[CG_RANK_TEXT_DETAIL], CG_TEXT_SMALL);

  return MAX (figure, detail);
}

/* Returns the top of a column's first line. A line with nothing beneath it stands in the middle. */
static float
find_top (const CgPainter *painter, const char *beneath)
{
  return *beneath != '\0' ? 0 : (painter->height - painter->line_height) / 2;
}

static void
cg_rank_label_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  CgRankLabel *self = CG_RANK_LABEL (widget);
  CgPainter painter = cg_painter_new (widget, snapshot);
  gboolean is_mirrored = gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL;
  CgTextFlags name_side = is_mirrored ? CG_TEXT_END : CG_TEXT_START;
  CgTextFlags figure_side = (is_mirrored ? CG_TEXT_START : CG_TEXT_END) | CG_TEXT_WHOLE;
  float names_width = painter.width - measure_figures (self, &painter) - SPACING;
  float names_x = is_mirrored ? painter.width - names_width : 0;
  float line = painter.line_height;
  GdkRGBA dim = cg_painter_get_dim (&painter);

  cg_paint_text (&painter, self->texts[CG_RANK_TEXT_NAME], CG_TEXT_NAME | name_side, painter.text,
                 names_x, find_top (&painter, self->texts[CG_RANK_TEXT_ORIGIN]), names_width, line);
  cg_paint_text (&painter, self->texts[CG_RANK_TEXT_ORIGIN], CG_TEXT_SMALL | name_side, dim,
                 names_x, line, names_width, painter.height - line);
  cg_paint_text (&painter, self->texts[CG_RANK_TEXT_FIGURE], get_figure_flags (self) | figure_side,
                 get_figure_color (self, &painter), 0,
                 find_top (&painter, self->texts[CG_RANK_TEXT_DETAIL]), painter.width, line);
  cg_paint_text (&painter, self->texts[CG_RANK_TEXT_DETAIL], CG_TEXT_SMALL | figure_side, dim, 0,
                 line, painter.width, painter.height - line);
}

static void
cg_rank_label_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                       int *natural, int *minimum_baseline, int *natural_baseline)
{
  CgPainter painter = cg_painter_new (widget, NULL);

  *minimum = *natural = ceilf (orientation == GTK_ORIENTATION_VERTICAL
                                   ? painter.line_height * (1 + CG_SMALL_TEXT_SCALE)
                                   : LEAST_NAME_LENGTH * painter.character_width + SPACING
                                         + measure_figures (CG_RANK_LABEL (widget), &painter));
}

static void
cg_rank_label_finalize (GObject *object)
{
  for (CgRankText text = 0; text < CG_N_RANK_TEXTS; text++)
    g_free (CG_RANK_LABEL (object)->texts[text]);
  G_OBJECT_CLASS (cg_rank_label_parent_class)->finalize (object);
}

static void
cg_rank_label_class_init (CgRankLabelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = cg_rank_label_finalize;
  widget_class->snapshot = cg_rank_label_snapshot;
  widget_class->measure = cg_rank_label_measure;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
cg_rank_label_init (CgRankLabel *self)
{
}
