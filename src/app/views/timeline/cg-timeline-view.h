/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The strip above every page, which opens into a chart. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_TIMELINE_VIEW (cg_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (CgTimelineView, cg_timeline_view, CG, TIMELINE_VIEW, CgView)
