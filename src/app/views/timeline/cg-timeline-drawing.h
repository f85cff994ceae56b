/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Paints a timeline: as a strip where there is little room, and otherwise as a chart with an axis.
 * The view owns the CgTimelineDrawing, which must have a timeline. Only the main loop may call
 * these functions. */
#pragma once

#include "analysis/layout/cg-timeline.h"
#include "app/widgets/drawing/cg-painter.h"
#include "model/cg-units.h"

#define CG_TIMELINE_OPEN_HEIGHT 96 /* the least height of a chart, in pixels */

typedef struct
{
  CgTimeline *timeline;
  CgSeries *share; /* the selected function's part of the total; may be NULL */
  CgStyle style;
} CgTimelineDrawing;

/* @range is NULL, or the left and right edge of the time range. Each gets a handle, and what lies
 * outside is shaded. */
void cg_timeline_drawing_paint (const CgTimelineDrawing *drawing, const CgPainter *painter,
                                const float *range);

/* Where a time is, as a share of the width. It may lie outside. */
double cg_timeline_drawing_get_share (const CgTimeline *timeline, gint64 time);

GdkRGBA cg_timeline_drawing_get_color (const CgTimeline *timeline, CgScheme scheme, guint band);

/* Whether the resident size gets a scale of its own. It does when it is so far above the heap's
 * size that it would flatten the bands. */
gboolean cg_timeline_drawing_scales_resident_apart (const CgTimeline *timeline);

/* Formats the value of a point, as a level or as a rate per second. The caller frees the text. */
char *cg_timeline_drawing_format (const CgTimelineDrawing *drawing, double value);

/* Returns the band at a point, or CG_NONE if there is none or no bands are drawn. @painter only
 * gives the size. */
guint cg_timeline_drawing_find_band (const CgTimelineDrawing *drawing, const CgPainter *painter,
                                     double x, double y);

/* Likewise, the lane of running and waiting at a height, or NULL. */
const CgLane *cg_timeline_drawing_find_lane (const CgTimelineDrawing *drawing,
                                             const CgPainter *painter, double y);
