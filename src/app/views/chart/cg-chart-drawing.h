/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Paints a flame chart, and finds the item at a point. The view owns the CgChartDrawing and all
 * that it holds, and these functions need it to have a chart. Only the main loop may call them. */
#pragma once

#include "analysis/layout/cg-chart.h"
#include "app/state/cg-models.h"
#include "app/widgets/drawing/cg-painter.h"

/* A call, or with a depth of CG_NONE the heading of a lane. */
typedef struct
{
  guint32 lane; /* CG_NONE for nothing */
  guint32 depth;
  gsize index;
} CgChartItem;

#define CG_NO_CHART_ITEM ((CgChartItem){ CG_NONE })

typedef struct
{
  CgChart *chart;
  CgSystemCode *system;
  guint8 *is_folded; /* by lane */
  CgChartItem current;

  /* The visible part of the chart. */
  CgRange time;
  double width;
  double scroll;
  double row_height;
} CgChartDrawing;

void cg_chart_drawing_paint (const CgChartDrawing *drawing, const CgPainter *painter,
                             const CgModels *models);

/* Returns the y of a row, measured from the top of the scrolled area. With a @depth of CG_NONE it
 * is that of the lane's heading, and the lane after the last gives the whole height. */
double cg_chart_drawing_get_top (const CgChartDrawing *drawing, guint32 lane, guint32 depth);

gint64 cg_chart_drawing_get_time (const CgChartDrawing *drawing, double x);

/* Returns the item at a point of the widget, or CG_NO_CHART_ITEM. */
CgChartItem cg_chart_drawing_find (const CgChartDrawing *drawing, double x, double y);

/* Returns NULL unless the item is a call. The chart owns the result. */
static inline const CgChartCall *
cg_chart_drawing_get_call (const CgChartDrawing *drawing, CgChartItem item)
{
  return item.lane != CG_NONE && item.depth != CG_NONE
             ? &drawing->chart->lanes.data[item.lane].rows.data[item.depth].data[item.index]
             : NULL;
}
