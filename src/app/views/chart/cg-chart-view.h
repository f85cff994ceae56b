/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame chart, which shows the calls of each track along a time axis. Its parent widget owns
 * it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_CHART_VIEW (cg_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (CgChartView, cg_chart_view, CG, CHART_VIEW, CgView)
