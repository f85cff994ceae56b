/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bar that names the two files of a comparison, and chooses the side to show. Its parent widget
 * owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_COMPARE_BAR (cg_compare_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgCompareBar, cg_compare_bar, CG, COMPARE_BAR, CgView)
