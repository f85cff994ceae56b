/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows a histogram of allocation sizes or call durations, and the functions of the chosen bar. Its
 * parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SIZES_VIEW (cg_sizes_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSizesView, cg_sizes_view, CG, SIZES_VIEW, CgView)
