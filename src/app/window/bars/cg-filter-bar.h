/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The metric, the filters as chips, and the modes of the page. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_FILTER_BAR (cg_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgFilterBar, cg_filter_bar, CG, FILTER_BAR, CgView)
void cg_filter_bar_open_metrics (CgFilterBar *bar);
/* The bar names the file only while the tabs take the place of the window's title. */
void cg_filter_bar_stand_in_for_title (CgFilterBar *bar, AdwViewSwitcherTitle *title);
