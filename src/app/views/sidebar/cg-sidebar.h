/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The sidebar, which shows the details of the selected function. Its parent widget owns it, and
 * only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_SIDEBAR (cg_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (CgSidebar, cg_sidebar, CG, SIDEBAR, CgView)
