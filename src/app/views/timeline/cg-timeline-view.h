/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The timeline above every page: a strip that expands into a chart, and in which the user sets the
 * time range. Its parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_TIMELINE_VIEW (cg_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (CgTimelineView, cg_timeline_view, CG, TIMELINE_VIEW, CgView)
