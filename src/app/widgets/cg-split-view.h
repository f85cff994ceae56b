/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A page with a sidebar at its end. libadwaita 1.4 replaced AdwFlap by AdwOverlaySplitView, and
 * this is the only place that knows of the two.
 *
 * In a template, its children have the types "content" and "sidebar". The signal "dismissed" tells
 * that the user has closed a sidebar that lay over the page. Only the main loop may use it. */
#pragma once

#include <adwaita.h>

#define CG_SIDEBAR_WIDTH 310

#define CG_TYPE_SPLIT_VIEW (cg_split_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSplitView, cg_split_view, CG, SPLIT_VIEW, AdwBin)

/* With @overlays the sidebar lies over the page, and otherwise beside it. */
void cg_split_view_arrange (CgSplitView *self, gboolean shows_sidebar, gboolean overlays);
