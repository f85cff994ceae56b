/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/chart/cg-chart-drawing.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "app/state/cg-excerpt.h"

#include <math.h>

#define MIN_BOX_WIDTH 6
#define MIN_LABEL_WIDTH 28
#define HEADING_ROWS 1.4

static double
get_lane_height (const CgChartDrawing *self, guint32 lane)
{
  return round (self->row_height * HEADING_ROWS)
         + (self->is_folded[lane] ? 0 : self->chart->lanes.data[lane].rows.len * self->row_height);
}

double
cg_chart_drawing_get_top (const CgChartDrawing *self, guint32 lane, guint32 depth)
{
  double top = self->row_height; /* the axis */

  for (guint32 i = 0; i < lane; i++)
    top += get_lane_height (self, i);
  return depth != CG_NONE ? top + round (self->row_height * HEADING_ROWS) + depth * self->row_height
                          : top;
}

static double
get_time_per_pixel (const CgChartDrawing *self)
{
  return (double) (self->time.until - self->time.from) / MAX (self->width, 1);
}

gint64
cg_chart_drawing_get_time (const CgChartDrawing *self, double x)
{
  return self->time.from + (gint64) (CLAMP (x, 0, self->width) * get_time_per_pixel (self));
}

CgChartItem
cg_chart_drawing_find (const CgChartDrawing *self, double x, double y)
{
  double offset = y + self->scroll - self->row_height;
  const CgChartRow *row;
  CgChartItem item = { 0, CG_NONE };

  for (; item.lane < self->chart->lanes.len && offset >= get_lane_height (self, item.lane);
       item.lane++)
    offset -= get_lane_height (self, item.lane);
  if (x < 0 || y < self->row_height || item.lane == self->chart->lanes.len)
    return CG_NO_CHART_ITEM;
  offset -= round (self->row_height * HEADING_ROWS);
  if (offset < 0)
    return item;

  item.depth = offset / self->row_height;
  row = &self->chart->lanes.data[item.lane].rows.data[item.depth];
  item.index = cg_chart_row_find (row, cg_chart_drawing_get_time (self, x));
  return item.index < row->len
                 && row->data[item.index].start <= cg_chart_drawing_get_time (self, x + 2)
             ? item
             : CG_NO_CHART_ITEM;
}

static void
paint_row (const CgChartDrawing *self, const CgPainter *painter, const CgModels *models,
           CgChartItem item, float y)
{
  const CgAggregate *aggregate = self->chart->aggregate;
  const CgChartRow *row = &self->chart->lanes.data[item.lane].rows.data[item.depth];
  const CgSearch *latest = cg_search_model_get_result (models->search);
  const CgSearch *search = latest != NULL && latest->aggregate == aggregate ? latest : NULL;
  CgFunctionId selected = cg_document_is_about (models->document, aggregate)
                              ? cg_navigation_get_selection (models->navigation)->function
                              : CG_NONE;
  GdkRGBA ink = cg_rgba (cg_palette_ink (painter->scheme));
  double time_per_pixel = get_time_per_pixel (self);
  gsize next = cg_chart_row_find (row, self->time.from);
  float height = self->row_height - 1;
  CgChartBox box;

  while (cg_chart_row_next_box (row, &next, self->time.until,
                                MAX (MIN_BOX_WIDTH * time_per_pixel, 1), &box))
    {
      CgFunctionId function = aggregate->call_tree->functions[box.node];
      float x = round (MAX ((box.start - self->time.from) / time_per_pixel, -2));
      float width = MAX (
          round (MIN ((box.end - self->time.from) / time_per_pixel, self->width + 3)) - x - 1, 1);
      gboolean is_current = item.lane == self->current.lane && item.depth == self->current.depth
                            && self->current.index >= box.first && self->current.index < next;

      if (search != NULL)
        cg_paint_rect (
            painter,
            cg_rgba (cg_palette_change (painter->scheme, cg_search_hits (search, function))), x, y,
            width, height);
      else
        cg_paint_rect (painter,
                       cg_rgba (cg_palette_function (
                           painter->scheme, cg_aggregate_get_function (aggregate, function),
                           cg_system_code_holds (self->system, function))),
                       x, y, width, height);
      if (!box.is_run && (is_current || (function == selected && width >= MIN_BOX_WIDTH)))
        cg_paint_outline (painter, is_current ? ink : cg_faded (ink, 0.6F), is_current ? 2 : 1, 0,
                          x, y, width, height);
      if (width >= MIN_LABEL_WIDTH)
        {
          g_autofree char *name = cg_document_dup_name (models->document, aggregate, function);

          cg_paint_text (painter, name, CG_TEXT_SMALL | CG_TEXT_NAME, ink, MAX (x, 0) + 4, y,
                         width - 8, height);
        }
    }
}

static void
paint_heading (const CgChartDrawing *self, const CgPainter *painter, guint32 lane, float y)
{
  g_autofree char *title = cg_excerpt (self->chart->lanes.data[lane].title, CG_EXCERPT_NAME);
  float height = round (self->row_height * HEADING_ROWS) - 2;

  cg_paint_rect (painter, cg_faded (painter->text, 0.06F), 0, y + 1, painter->width, height);
  cg_paint_icon (painter, self->is_folded[lane] ? "pan-end-symbolic" : "pan-down-symbolic",
                 cg_painter_get_dim (painter), 6, y + 1 + (height - 16) / 2);
  cg_paint_text (painter, title, CG_TEXT_BOLD | CG_TEXT_SMALL, painter->text, 28, y + 1,
                 painter->width - 34, height);
  if (self->current.lane == lane && self->current.depth == CG_NONE)
    cg_paint_outline (painter, cg_painter_get_accent (painter), 2, 0, 0, y + 1, painter->width,
                      height);
}

void
cg_chart_drawing_paint (const CgChartDrawing *self, const CgPainter *painter,
                        const CgModels *models)
{
  double top = self->row_height - self->scroll;

  cg_paint_axis (painter, &cg_time_metric, self->time.from, self->time.until, 0, 0, painter->width);
  gtk_snapshot_push_clip (painter->snapshot, &GRAPHENE_RECT_INIT (0, self->row_height,
                                                                  painter->width, painter->height));
  for (guint32 lane = 0; lane < self->chart->lanes.len && top < painter->height;
       top += get_lane_height (self, lane++))
    {
      double first_row = top + round (self->row_height * HEADING_ROWS);

      if (first_row > 0)
        paint_heading (self, painter, lane, top);
      for (gsize depth = MAX (-first_row, 0) / self->row_height;
           !self->is_folded[lane] && depth < self->chart->lanes.data[lane].rows.len
           && first_row + depth * self->row_height < painter->height;
           depth++)
        paint_row (self, painter, models, (CgChartItem){ lane, depth },
                   first_row + depth * self->row_height);
    }
  gtk_snapshot_pop (painter->snapshot);
}
