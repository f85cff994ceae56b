/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the progress of a load, or why it failed. Its parent widget owns it, and only the main loop
 * may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_LOAD_PAGE (cg_load_page_get_type ())
G_DECLARE_FINAL_TYPE (CgLoadPage, cg_load_page, CG, LOAD_PAGE, CgView)
