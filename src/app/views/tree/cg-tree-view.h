/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Bottom-Up or Top-Down, by the page that it first shows on. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_TREE_VIEW (cg_tree_view_get_type ())
G_DECLARE_FINAL_TYPE (CgTreeView, cg_tree_view, CG, TREE_VIEW, CgView)
