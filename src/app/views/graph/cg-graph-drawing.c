/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/graph/cg-graph-drawing.h"

#include "analysis/rows/cg-column.h"
#include "report/cg-describe.h"

#include <math.h>

#define RADIUS 6
#define FRAME_MARGIN 9
#define ARROW_LENGTH 9

CgPoint
cg_graph_drawing_get_node_size (const CgPainter *painter)
{
  return (CgPoint){ painter->character_width * 23, painter->line_height * 2.4 };
}

graphene_rect_t
cg_graph_drawing_get_box (const CgGraphLayout *layout, guint32 node)
{
  return GRAPHENE_RECT_INIT (layout->centres[node].x - layout->node_size.x / 2,
                             layout->centres[node].y - layout->node_size.y / 2, layout->node_size.x,
                             layout->node_size.y);
}

static void
paint_cycle_frames (const CgPainter *painter, const CgGraphLayout *layout)
{
  const CgSubgraph *graph = layout->subgraph;

  for (guint32 first = 0; first < graph->nodes.len; first++)
    {
      graphene_rect_t frame = cg_graph_drawing_get_box (layout, first);
      gboolean is_first = graph->nodes.data[first].cycle != CG_NONE;

      for (guint32 node = 0; node < graph->nodes.len && is_first; node++)
        if (graph->nodes.data[node].cycle == graph->nodes.data[first].cycle)
          {
            graphene_rect_t box = cg_graph_drawing_get_box (layout, node);

            is_first = node >= first;
            graphene_rect_union (&frame, &box, &frame);
          }
      if (!is_first)
        continue;
      graphene_rect_inset (&frame, -FRAME_MARGIN, -FRAME_MARGIN);
      cg_paint_rounded (painter, cg_faded (painter->text, 0.04F), 2 * RADIUS, frame.origin.x,
                        frame.origin.y, frame.size.width, frame.size.height);
      cg_paint_outline (painter, cg_faded (painter->text, 0.3F), 1, 2 * RADIUS, frame.origin.x,
                        frame.origin.y, frame.size.width, frame.size.height);
    }
}

static void
trace_edge (cairo_t *cairo, const CgPoints *curve, double width, gboolean is_dashed)
{
  const CgPoint *points = curve->data;
  CgPoint end = cg_vec_last (curve);
  double angle = atan2 (end.y - points[curve->len - 2].y, end.x - points[curve->len - 2].x);

  cairo_set_line_width (cairo, width);
  cairo_set_dash (cairo, (double[]){ 4, 3 }, is_dashed ? 2 : 0, 0);
  cairo_move_to (cairo, points[0].x, points[0].y);
  for (gsize i = 1; i + 2 < curve->len; i += 3)
    cairo_curve_to (cairo, points[i].x, points[i].y, points[i + 1].x, points[i + 1].y,
                    points[i + 2].x, points[i + 2].y);
  cairo_stroke (cairo);

  cairo_save (cairo);
  cairo_translate (cairo, end.x, end.y);
  cairo_rotate (cairo, angle);
  cairo_move_to (cairo, ARROW_LENGTH, 0);
  cairo_line_to (cairo, 0, 3 + width / 2);
  cairo_line_to (cairo, 0, -3 - width / 2);
  cairo_fill (cairo);
  cairo_restore (cairo);
}

static void
paint_edges (const CgPainter *painter, const CgGraphLayout *layout, CgStyle style,
             const graphene_rect_t *visible)
{
  const CgSubgraph *graph = layout->subgraph;
  const CgAggregate *aggregate = graph->functions->aggregate;
  /* GTK 4.8's gtk_snapshot_append_cairo() misplaces a drawing that is both scaled and moved. */
  g_autoptr (GskRenderNode) node = gsk_cairo_node_new (visible);
  cairo_t *cairo = gsk_cairo_node_get_draw_context (node);
  GdkRGBA color = cg_faded (painter->text, painter->scheme.is_high_contrast ? 0.9F : 0.45F);
  double heaviest = 1;

  for (gsize i = 0; i < graph->edges.len; i++)
    heaviest = MAX (heaviest, graph->edges.data[i].span);
  gdk_cairo_set_source_rgba (cairo, &color);
  for (gsize i = 0; i < graph->edges.len; i++)
    if (layout->curves[i].len >= 2)
      trace_edge (cairo, &layout->curves[i], 1 + 4 * graph->edges.data[i].span / heaviest,
                  !graph->edges.data[i].has_cost);
  cairo_destroy (cairo);
  gtk_snapshot_append_node (painter->snapshot, node);

  style |= CG_STYLE_COMPACT | (cg_aggregate_is_comparison (aggregate) ? CG_STYLE_SIGNED : 0);
  for (gsize i = 0; i < graph->edges.len; i++)
    {
      const CgGraphEdge *edge = &graph->edges.data[i];
      g_autofree char *amount =
          edge->has_cost ? cg_units_format (cg_aggregate_get_metric (aggregate, graph->metric),
                                            edge->cost, style)
                         : cg_units_format (&cg_count_metric, edge->calls, style);
      g_autofree char *label = g_strconcat (amount, edge->has_cost ? "" : "×", NULL);

      if (edge->has_cost ? edge->cost != 0 : edge->calls != 0)
        cg_paint_text (painter, label, CG_TEXT_SMALL, cg_painter_get_dim (painter),
                       layout->labels[i].x - 22, layout->labels[i].y - painter->line_height / 2,
                       100, painter->line_height);
    }
}

static void
paint_node (const CgPainter *painter, const CgGraphLayout *layout, const CgModels *models,
            CgSystemCode *system, guint32 node)
{
  const CgSearch *search = cg_search_model_get_result (models->search);
  CgStyle style = cg_document_get_style (models->document);
  const CgSubgraph *graph = layout->subgraph;
  CgRowSet *rows = graph->functions;
  guint32 row = graph->nodes.data[node].row;
  graphene_rect_t box = cg_graph_drawing_get_box (layout, node);
  gboolean is_dimmed = search != NULL && search->aggregate == rows->aggregate
                       && !cg_search_hits (search, rows->functions[row]);
  GdkRGBA ink = cg_rgba (cg_palette_ink (painter->scheme));
  g_autofree char *name =
      cg_document_dup_name (models->document, rows->aggregate, rows->functions[row]);
  g_autofree char *cost =
      cg_aggregate_is_comparison (rows->aggregate)
          ? cg_column_format ((CgColumn){ CG_MEASURE_INCLUSIVE, CG_NET, graph->metric }, rows, row,
                              style | CG_STYLE_COMPACT)
          : cg_describe_row (rows, row, graph->metric, style | CG_STYLE_COMPACT);

  cg_paint_rounded (
      painter,
      cg_rgba (is_dimmed ? cg_palette_neutral (painter->scheme)
                         : cg_palette_row (painter->scheme, system, rows, row, graph->metric)),
      RADIUS, box.origin.x, box.origin.y, box.size.width, box.size.height);
  if (cg_document_is_about (models->document, rows->aggregate)
      && rows->functions[row] == cg_navigation_get_selection (models->navigation)->function)
    cg_paint_outline (painter, cg_painter_get_accent (painter), 2, RADIUS, box.origin.x,
                      box.origin.y, box.size.width, box.size.height);
  cg_paint_text (painter, name, CG_TEXT_NAME | CG_TEXT_CENTRE | (node == 0 ? CG_TEXT_BOLD : 0), ink,
                 box.origin.x + RADIUS, box.origin.y + 3, box.size.width - 2 * RADIUS,
                 box.size.height / 2);
  cg_paint_text (painter, cost ?: _ ("Unchanged"), CG_TEXT_SMALL | CG_TEXT_CENTRE, ink,
                 box.origin.x + RADIUS, box.origin.y + box.size.height / 2 - 2,
                 box.size.width - 2 * RADIUS, box.size.height / 2);
}

void
cg_graph_drawing_paint (const CgPainter *painter, const CgGraphLayout *layout,
                        const CgModels *models, const graphene_rect_t *visible)
{
  const CgAggregate *aggregate = layout->subgraph->functions->aggregate;
  g_autoptr (CgSystemCode) system = cg_system_code_new (aggregate->profile_set, aggregate->query);

  paint_cycle_frames (painter, layout);
  paint_edges (painter, layout, cg_document_get_style (models->document), visible);
  for (guint32 node = 0; node < layout->subgraph->nodes.len; node++)
    {
      graphene_rect_t box = cg_graph_drawing_get_box (layout, node);

      if (graphene_rect_intersection (&box, visible, NULL))
        paint_node (painter, layout, models, system, node);
    }
}
