/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Paints a call graph that has been laid out. Only the main loop may call these functions. */
#pragma once

#include "app/state/cg-models.h"
#include "app/widgets/drawing/cg-painter.h"
#include "tools/cg-graph-layout.h"

CgPoint cg_graph_drawing_get_node_size (const CgPainter *painter);

/* Paints in the layout's coordinates, so the caller scales and translates the snapshot first.
 * @visible is the part of the layout that is on screen. */
void cg_graph_drawing_paint (const CgPainter *painter, const CgGraphLayout *layout,
                             const CgModels *models, const graphene_rect_t *visible);

graphene_rect_t cg_graph_drawing_get_box (const CgGraphLayout *layout, guint32 node);
