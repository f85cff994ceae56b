/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the call graph around the selected function. Its parent widget owns it, and only the main
 * loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_GRAPH_VIEW (cg_graph_view_get_type ())
G_DECLARE_FINAL_TYPE (CgGraphView, cg_graph_view, CG, GRAPH_VIEW, CgView)
