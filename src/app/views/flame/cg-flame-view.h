/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The flame graph. It is top-down or bottom-up, according to the page on which it is first shown.
 * Its parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_FLAME_VIEW (cg_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (CgFlameView, cg_flame_view, CG, FLAME_VIEW, CgView)
