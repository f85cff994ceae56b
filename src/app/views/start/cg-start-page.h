/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a window without a profile shows: ways to open one, and how to record one. Its parent widget
 * owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_START_PAGE (cg_start_page_get_type ())
G_DECLARE_FINAL_TYPE (CgStartPage, cg_start_page, CG, START_PAGE, CgView)
