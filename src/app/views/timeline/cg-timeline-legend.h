/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The legend that names the bands and lines of an expanded timeline. Only the main loop may call
 * these functions. */
#pragma once

#include "app/state/cg-models.h"
#include "app/views/timeline/cg-timeline-drawing.h"

/* Replaces the rows of @list. Those of the bands come first, in their order. */
void cg_timeline_legend_fill (GtkListBox *list, const CgTimelineDrawing *drawing,
                              const CgModels *models);

/* The caller frees the name. */
char *cg_timeline_legend_name_band (const CgTimeline *timeline, const CgModels *models, guint band);
