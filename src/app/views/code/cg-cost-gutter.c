/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/code/cg-cost-gutter.h"

#include "app/state/cg-excerpt.h"

#include <math.h>

/* In characters. */
#define COST_WIDTH 10
/* In pixels. */
#define PADDING 4
#define FOLD_WIDTH 20
#define LANE_WIDTH 6
#define HEAD_WIDTH 8

struct _CgCostGutter
{
  GtkSourceGutterRenderer parent_instance;

  const CgShownCode *code;
};

G_DEFINE_FINAL_TYPE (CgCostGutter, cg_cost_gutter, GTK_SOURCE_TYPE_GUTTER_RENDERER)

/* Where each part ends, from the left. */
typedef struct
{
  float column_width;
  float costs;
  float number;
  float fold;
  float arrows;
} Edges;

static gboolean
is_change (const CgAnnotation *annotation, guint column)
{
  return annotation->columns.data[column].side == CG_NET
         && cg_aggregate_is_comparison (annotation->rows->aggregate);
}

static char *
format_number (const CgAnnotation *annotation, guint64 number)
{
  return g_strdup_printf (annotation->rows->are_instructions ? "%" G_GINT64_MODIFIER "x"
                                                             : "%" G_GUINT64_FORMAT,
                          number);
}

static Edges
find_edges (const CgAnnotation *annotation, const CgPainter *painter)
{
  g_autofree char *widest = format_number (annotation, annotation->largest_number);
  Edges edges = { COST_WIDTH * painter->character_width };

  edges.costs = edges.column_width * annotation->columns.len;
  edges.number = edges.costs + cg_painter_measure (painter, widest, CG_TEXT_SMALL) + 4 * PADDING;
  edges.fold = edges.number + FOLD_WIDTH;
  edges.arrows =
      edges.fold + (annotation->n_lanes > 0 ? annotation->n_lanes * LANE_WIDTH + HEAD_WIDTH : 0);
  return edges;
}

static char *
format_cost (const CgShownCode *code, const CgEntry *entry, guint column, CgStyle style)
{
  const CgAnnotation *annotation = code->annotation;

  return cg_units_format (cg_aggregate_get_metric (annotation->rows->aggregate,
                                                   annotation->columns.data[column].metric),
                          cg_annotation_get_cost (annotation, entry, column),
                          code->style | style
                              | (is_change (annotation, column) ? CG_STYLE_SIGNED : 0));
}

static void
paint_cost (const CgShownCode *code, const CgPainter *painter, const CgEntry *entry, guint column,
            graphene_rect_t box)
{
  const CgAnnotation *annotation = code->annotation;
  gint64 cost = cg_annotation_get_cost (annotation, entry, column);
  gboolean is_quiet = entry->quiet_columns & 1U << column;
  gboolean is_faint = is_quiet || entry->kind == CG_ENTRY_CALL;
  float share =
      MIN ((double) cg_magnitude (cost) / MAX (annotation->columns.data[column].total, 1), 1);
  GdkRGBA color = cg_faded (painter->text, 0.3F);
  g_autofree char *text = NULL;

  if (cost == 0)
    {
      if (column == 0 && (entry->flags & CG_ENTRY_FIXED))
        /* Translators: of a line that no longer has a cost. At most eight characters fit. */
        cg_paint_text (painter, _ ("Fixed"), CG_TEXT_END | CG_TEXT_SMALL | CG_TEXT_BOLD,
                       painter->text, box.origin.x, box.origin.y, box.size.width - PADDING,
                       box.size.height);
      return;
    }
  /* In a comparison only changes have a colour. */
  if (!is_quiet && (column > 0 || annotation->main_column == 0))
    color =
        cg_rgba (cg_palette_band (painter->scheme, !is_change (annotation, column) || cost > 0));
  text = format_cost (code, entry, column, CG_STYLE_COMPACT);
  /* The root keeps the many lines of a few percent apart from those of none. */
  cg_paint_rect (painter, cg_faded (color, sqrtf (share) * (is_faint ? 0.25F : 0.55F)),
                 box.origin.x + 1, box.origin.y, box.size.width - 1, box.size.height);
  cg_paint_text (painter, text, CG_TEXT_END | CG_TEXT_SMALL,
                 is_faint ? cg_painter_get_dim (painter) : painter->text, box.origin.x,
                 box.origin.y, box.size.width - PADDING, box.size.height);
}

/* A loop's arrow is thicker and has the accent colour. */
static void
paint_arrows (const CgPainter *painter, CgArrows arrows, float right, int y, int height)
{
  int middle = y + height / 2;

  for (guint lane = 0; lane < CG_N_JUMP_LANES; lane++)
    {
      gboolean is_loop = arrows.loops >> lane & 1;
      GdkRGBA color = is_loop ? cg_painter_get_accent (painter) : cg_faded (painter->text, 0.5F);
      float thickness = is_loop ? 2 : 1;
      float x = right - HEAD_WIDTH - (lane + 1) * LANE_WIDTH + 2;

      if (arrows.above >> lane & 1)
        cg_paint_rect (painter, color, x, y, thickness, middle - y);
      if (arrows.below >> lane & 1)
        cg_paint_rect (painter, color, x, middle, thickness, y + height - middle);
      if ((arrows.starts | arrows.ends) >> lane & 1)
        cg_paint_rect (painter, color, x, middle, right - x - 2, thickness);
      for (int step = 1; step <= 3 && (arrows.ends >> lane & 1); step++)
        cg_paint_rect (painter, color, right - 3 - step, middle - step, 1, 2 * step + thickness);
    }
}

static void
cg_cost_gutter_snapshot_line (GtkSourceGutterRenderer *renderer, GtkSnapshot *snapshot,
                              GtkSourceGutterLines *lines, guint line)
{
  const CgShownCode *code = CG_COST_GUTTER (renderer)->code;
  const CgEntry *entry = cg_shown_code_get (code, line);
  CgPainter painter =
      cg_painter_new (GTK_WIDGET (gtk_source_gutter_renderer_get_view (renderer)), snapshot);
  Edges edges;
  int y, height;

  if (entry == NULL)
    return;
  edges = find_edges (code->annotation, &painter);
  /* The replacement for this deprecated call needs GtkSourceView 5.16. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  gtk_source_gutter_lines_get_line_yrange (
      lines, line, GTK_SOURCE_GUTTER_RENDERER_ALIGNMENT_MODE_CELL, &y, &height);
  G_GNUC_END_IGNORE_DEPRECATIONS
  for (guint column = 0; column < code->annotation->columns.len; column++)
    paint_cost (code, &painter, entry, column,
                GRAPHENE_RECT_INIT (column * edges.column_width, y, edges.column_width, height));
  if (entry->number > 0)
    {
      g_autofree char *number = format_number (code->annotation, entry->number);

      cg_paint_text (&painter, number, CG_TEXT_END | CG_TEXT_SMALL, cg_painter_get_dim (&painter),
                     edges.costs, y, edges.number - edges.costs - 2, height);
    }
  if (entry->flags & (CG_ENTRY_ADDED | CG_ENTRY_REMOVED))
    cg_paint_text (&painter, entry->flags & CG_ENTRY_ADDED ? "+" : "−",
                   CG_TEXT_SMALL | CG_TEXT_BOLD, painter.text, edges.costs + 2, y, 3 * PADDING,
                   height);
  if (entry->n_below > 0)
    cg_paint_icon (&painter,
                   code->is_open[code->entries.data[line]] ? "pan-down-symbolic"
                                                           : "pan-end-symbolic",
                   cg_painter_get_dim (&painter), edges.number + 2, y + (height - 16) / 2.0F);
  paint_arrows (&painter, entry->arrows, edges.arrows, y, height);
}

static char *
dup_title (const CgAnnotation *annotation, guint column, gboolean is_short)
{
  const CgMetric *metric = cg_aggregate_get_metric (annotation->rows->aggregate,
                                                    annotation->columns.data[column].metric);
  const char *title = cg_metric_get_title (metric);
  g_autofree char *name = cg_excerpt (is_short ? metric->name : title, CG_EXCERPT_TITLE);

  if (column <= annotation->main_column && annotation->main_column > 0)
    return g_strdup (column == 0 ? _ ("After") : _ ("Change"));
  return g_strconcat (is_change (annotation, column) ? "Δ " : "", name, NULL);
}

void
cg_cost_gutter_paint_titles (CgCostGutter *self, const CgPainter *painter)
{
  const CgAnnotation *annotation = self->code->annotation;
  CgPainter measurer = cg_painter_new (
      GTK_WIDGET (gtk_source_gutter_renderer_get_view (GTK_SOURCE_GUTTER_RENDERER (self))), NULL);
  Edges edges;

  if (annotation == NULL || annotation->entries.len == 0)
    return;
  edges = find_edges (annotation, &measurer);
  for (guint column = 0; column < annotation->columns.len; column++)
    {
      g_autofree char *title = dup_title (annotation, column, FALSE);
      g_autofree char *name = dup_title (annotation, column, TRUE);

      cg_paint_text (
          painter,
          cg_painter_measure (painter, title, CG_TEXT_SMALL) <= edges.column_width - PADDING ? title
                                                                                             : name,
          CG_TEXT_END | CG_TEXT_SMALL, cg_painter_get_dim (painter), column * edges.column_width, 0,
          edges.column_width - PADDING, painter->height);
    }
  cg_paint_text (painter, annotation->rows->are_instructions ? _ ("Assembly") : _ ("Source"),
                 CG_TEXT_SMALL, cg_painter_get_dim (painter), edges.arrows + 2, 0,
                 painter->width - edges.arrows, painter->height);
}

char *
cg_shown_code_describe_costs (const CgShownCode *code, const CgEntry *entry)
{
  GString *text = g_string_new (NULL);

  for (guint column = 0; column < code->annotation->columns.len; column++)
    if (cg_annotation_get_cost (code->annotation, entry, column) != 0)
      {
        g_autofree char *title = dup_title (code->annotation, column, FALSE);
        g_autofree char *cost = format_cost (code, entry, column, CG_STYLE_EXACT);

        g_string_append_printf (text, "%s%s: %s", text->len > 0 ? "\n" : "", title, cost);
      }
  return g_string_free (text, text->len == 0);
}

static void
cg_cost_gutter_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  const CgAnnotation *annotation = CG_COST_GUTTER (widget)->code->annotation;
  CgPainter painter = cg_painter_new (widget, NULL);

  *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL && annotation != NULL
                            ? find_edges (annotation, &painter).arrows + 1
                            : 0;
}

static gboolean
cg_cost_gutter_query_activatable (GtkSourceGutterRenderer *renderer, GtkTextIter *iter,
                                  GdkRectangle *area)
{
  const CgEntry *entry =
      cg_shown_code_get (CG_COST_GUTTER (renderer)->code, gtk_text_iter_get_line (iter));

  return entry != NULL && (entry->n_below > 0 || entry->callee != CG_NONE || entry->target != 0);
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

CgCostGutter *
cg_cost_gutter_new (const CgShownCode *code)
{
  CgCostGutter *self = g_object_new (CG_TYPE_COST_GUTTER, NULL);

  self->code = code;
  return self;
}

void
cg_cost_gutter_detach (CgCostGutter *self)
{
  static const CgShownCode nothing;

  self->code = &nothing;
}
