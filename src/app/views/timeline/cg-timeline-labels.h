/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The texts of the timeline. They are collected while the shapes are painted and come last, each on
 * a plain ground, so that nothing is drawn over them. Only the main loop may use this. */
#pragma once

#include "app/widgets/drawing/cg-painter.h"
#include "base/containers/cg-vec.h"

typedef struct
{
  char *text;
  graphene_rect_t box;
  gboolean is_dim;
} CgTimelineLabel;

/* It starts zeroed. */
typedef CG_VEC (CgTimelineLabel) CgTimelineLabels;

/* Takes @text. It starts at @x, or ends there if it would pass the right edge. It is dropped if it
 * would touch a label that was added earlier. */
void cg_timeline_labels_add (CgTimelineLabels *labels, const CgPainter *painter, char *text,
                             float x, float y, float height, gboolean is_dim);

/* Paints the labels, and empties the list. */
void cg_timeline_labels_paint (CgTimelineLabels *labels, const CgPainter *painter);
