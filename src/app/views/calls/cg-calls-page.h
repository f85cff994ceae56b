/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the table of all functions, beside the calls, source or graph of the selected one. Its
 * parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_CALLS_PAGE (cg_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (CgCallsPage, cg_calls_page, CG, CALLS_PAGE, CgView)
