/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All functions, beside the calls, source or graph of the selected one. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_CALLS_PAGE (cg_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (CgCallsPage, cg_calls_page, CG, CALLS_PAGE, CgView)
