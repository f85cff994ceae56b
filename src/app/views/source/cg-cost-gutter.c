/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/source/cg-cost-gutter.h"

#include "app/widgets/drawing/cg-painter.h"

/* The first two widths are in characters, and the arrow's is in pixels. */
#define COST_WIDTH 10
#define NUMBER_WIDTH 6
#define ARROW_WIDTH 20

struct _CgCostGutter
{
  GtkSourceGutterRenderer parent_instance;

  const CgSourceText *text;
};

G_DEFINE_FINAL_TYPE (CgCostGutter, cg_cost_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

static void
cg_cost_gutter_snapshot_line (GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                              GtkSourceGutterLines *lines, guint line)
{
  const CgSourceText *text = CG_COST_GUTTER (renderer)->text;
  const CgEntry *entry = cg_source_text_get (text, line);
  CgPainter painter =
      cg_painter_new (GTK_WIDGET (gtk_source_gutter_renderer_get_view (renderer)), snapshot);
  float cost_width = COST_WIDTH * painter.character_width;
  float number_width = NUMBER_WIDTH * painter.character_width;
  int y, height;

  if (entry == NULL)
    return;
  /* The replacement for this deprecated call needs GtkSourceView 5.16. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y, &height);
  G_GNUC_END_IGNORE_DEPRECATIONS
  if (entry->cost != 0)
    {
      const CgAnnotation *annotation = text->annotation;
      g_autofree char *cost = cg_units_format (
          cg_aggregate_get_metric (annotation->lines->aggregate, annotation->metric), entry->cost,
          text->style | CG_STYLE_COMPACT);
      float bar =
          MIN ((double) cg_magnitude (entry->cost) / MAX (annotation->total, 1), 1) * cost_width;

      cg_paint_rect (&painter,
                     cg_faded (cg_rgba (cg_palette_band (painter.scheme, 1)),
                               entry->kind == CG_ENTRY_CALL ? 0.2F : 0.4F),
                     cost_width - bar, y + 1, bar, height - 2);
      cg_paint_text (&painter, cost, CG_TEXT_END | CG_TEXT_SMALL,
                     entry->kind == CG_ENTRY_CALL ? cg_painter_get_dim (&painter) : painter.text, 0,
                     y, cost_width - 4, height);
    }
  if (entry->number > 0)
    {
      g_autofree char *number = g_strdup_printf ("%u", entry->number);

      cg_paint_text (&painter, number, CG_TEXT_END | CG_TEXT_SMALL, cg_painter_get_dim (&painter),
                     cost_width, y, number_width - 2, height);
    }
  if (entry->n_below > 0)
    cg_paint_icon (
        &painter,
        text->is_open[text->entries.data[line]] ? "pan-down-symbolic" : "pan-end-symbolic",
        cg_painter_get_dim (&painter), cost_width + number_width + 2, y + (height - 16) / 2.0F);
}

static void
cg_cost_gutter_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = *natural =
      orientation == GTK_ORIENTATION_HORIZONTAL
          ? (COST_WIDTH + NUMBER_WIDTH) * cg_painter_new (widget, NULL).character_width
                + ARROW_WIDTH
          : 0;
}

static gboolean
cg_cost_gutter_query_activatable (GtkSourceGutterRenderer *renderer, GtkTextIter *iter,
                                  GdkRectangle *area)
{
  const CgEntry *entry =
      cg_source_text_get (CG_COST_GUTTER (renderer)->text, gtk_text_iter_get_line (iter));

  return entry != NULL && (entry->n_below > 0 || entry->kind == CG_ENTRY_CALL);
}

static void
cg_cost_gutter_class_init (CgCostGutterClass *class)
{
  GTK_WIDGET_CLASS (class)->measure = cg_cost_gutter_measure;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (class)->snapshot_line = cg_cost_gutter_snapshot_line;
  GTK_SOURCE_GUTTER_RENDERER_CLASS (class)->query_activatable = cg_cost_gutter_query_activatable;
}

static void
cg_cost_gutter_init (CgCostGutter *self)
{
}

GtkSourceGutterRenderer *
cg_cost_gutter_new (const CgSourceText *text)
{
  CgCostGutter *self = g_object_new (CG_TYPE_COST_GUTTER, NULL);

  self->text = text;
  return GTK_SOURCE_GUTTER_RENDERER (self);
}
