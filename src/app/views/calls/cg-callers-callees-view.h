/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the callers, callees and lines of the selected function. For a cycle, it shows the calls
 * into and out of it, and its members. Its parent widget owns it, and only the main loop may use
 * it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_CALLERS_CALLEES_VIEW (cg_callers_callees_view_get_type ())
G_DECLARE_FINAL_TYPE (CgCallersCalleesView, cg_callers_callees_view, CG, CALLERS_CALLEES_VIEW,
                      CgView)
