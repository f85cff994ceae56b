/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The two files of a comparison, and which side shows. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_COMPARE_BAR (cg_compare_bar_get_type ())
G_DECLARE_FINAL_TYPE (CgCompareBar, cg_compare_bar, CG, COMPARE_BAR, CgView)
