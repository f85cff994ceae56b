/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The callers, callees and lines of the selected function, or the ways through a cycle. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_CALLERS_CALLEES_VIEW (cg_callers_callees_view_get_type ())
G_DECLARE_FINAL_TYPE (CgCallersCalleesView, cg_callers_callees_view, CG, CALLERS_CALLEES_VIEW,
                      CgView)
