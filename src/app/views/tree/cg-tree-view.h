/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shows the bottom-up or the top-down tree, according to the page on which it is first shown. Its
 * parent widget owns it, and only the main loop may use it. */
#pragma once

#include "app/widgets/cg-view.h"

#define CG_TYPE_TREE_VIEW (cg_tree_view_get_type ())
G_DECLARE_FINAL_TYPE (CgTreeView, cg_tree_view, CG, TREE_VIEW, CgView)
