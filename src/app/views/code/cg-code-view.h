/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the selected function's source, its assembly or both, with costs in the gutter. Its parent
 * widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_CODE_VIEW (cg_code_view_get_type ())
G_DECLARE_FINAL_TYPE (CgCodeView, cg_code_view, CG, CODE_VIEW, CgView)

/* The width that 100 columns of code and their gutter take in the font of @widget. Other panes give
 * way until the page has that much. */
int cg_code_view_get_wanted_width (GtkWidget *widget);

/* Does one step of the slow work that the first view of a process needs, or returns TRUE if none is
 * left. A caller that wants no stall calls this once in each turn of the main loop. */
gboolean cg_code_view_prepare (void);
