/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Merges the stacks of an aggregate into the nodes of its call tree, without their costs. Any
 * thread may call these. */
#pragma once

#include "analysis/aggregate/cg-call-tree.h"

/* Sets the counts of nodes and leaves, the arrays that go by them, and `stack_nodes`. Returns FALSE
 * if @merge was needed and failed. */
gboolean cg_tree_shape_build (CgCallTree *call_tree, const CgAggregate *aggregate,
                              CgSiteMerge *merge, GError **error);

/* Frees those arrays, as far as they are the tree's own. */
void cg_tree_shape_clear (CgCallTree *call_tree);
