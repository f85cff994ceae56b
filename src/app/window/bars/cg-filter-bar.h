/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bar that holds the choice of metric, the filters as chips, and the buttons for the pages of
 * the current tab. Its parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_FILTER_BAR (cg_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgFilterBar, cg_filter_bar, CG, FILTER_BAR, CgView)
void cg_filter_bar_open_metrics (CgFilterBar *bar);
/* Has the bar show the file's name while @title shows the tabs in place of the window's title. */
void cg_filter_bar_stand_in_for_title (CgFilterBar *bar, AdwViewSwitcherTitle *title);
