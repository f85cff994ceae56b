/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame chart. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_CHART_VIEW (cg_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (CgChartView, cg_chart_view, CG, CHART_VIEW, CgView)
