/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The histogram of sizes or durations, and the functions of one bar. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SIZES_VIEW (cg_sizes_view_get_type ())
G_DECLARE_FINAL_TYPE (CgSizesView, cg_sizes_view, CG, SIZES_VIEW, CgView)
