/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Paints a timeline: as a strip where there is little room, and else as a chart with an axis. */
#pragma once

#include "analysis/layout/cg-timeline.h"
#include "app/widgets/drawing/cg-painter.h"
#include "model/cg-units.h"

#define CG_TIMELINE_OPEN_HEIGHT 96 /* from here on it is a chart */

typedef struct
{
  CgTimeline *timeline;
  CgSeries *share; /* of the selection; may be NULL */
  CgStyle style;
} CgTimelineDrawing;

void cg_timeline_drawing_paint (const CgTimelineDrawing *drawing, const CgPainter *painter);

/* Shades what lies outside the part from @left to @right, and gives that handles. */
void cg_timeline_drawing_paint_range (const CgPainter *painter, float left, float right);

GdkRGBA cg_timeline_drawing_get_color (const CgTimeline *timeline, CgScheme scheme, guint band);

/* A resident size far above the heap would flatten the bands, so it gets a scale of its own. */
gboolean cg_timeline_drawing_scales_resident_apart (const CgTimeline *timeline);

/* The value of a point for people: a level, or a rate for each second. */
char *cg_timeline_drawing_format (const CgTimelineDrawing *drawing, double value);

/* The band at a point of an open chart of this size, or CG_NONE. */
guint cg_timeline_drawing_find_band (const CgTimelineDrawing *drawing, const CgPainter *painter,
                                     double x, double y);
