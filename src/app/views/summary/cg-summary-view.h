/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The totals, the functions behind them, and what else there is to know. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SUMMARY_VIEW (cg_summary_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSummaryView, cg_summary_view, CG, SUMMARY_VIEW, CgView)
