/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The summary page: the totals, the functions that contribute most to them, and notes on the
 * profile. Its parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SUMMARY_VIEW (cg_summary_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSummaryView, cg_summary_view, CG, SUMMARY_VIEW, CgView)
