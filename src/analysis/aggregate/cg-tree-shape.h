/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gives a call tree its nodes and leaves, numbered depth first and without their costs. Any
 * thread may call these. */
#pragma once

#include "analysis/aggregate/cg-call-tree.h"

/* Sets the counts of nodes and leaves, the arrays that go by them, and `stack_nodes`. Returns FALSE
 * if @merge was needed and failed. */
gboolean cg_tree_shape_build (CgCallTree *call_tree, const CgAggregate *aggregate,
                              CgSiteMerge *merge, GError **error);

/* Frees those arrays, as far as they are the tree's own. */
void cg_tree_shape_clear (CgCallTree *call_tree);
