/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Going through every site of a large profile would take most of the time that a new range or
 * filter needs. So the profile set keeps the shape of the first call tree that is
 * neither filtered nor reshaped, and later ones are made from its far fewer nodes. Any thread may
 * call these. */
#pragma once

#include "analysis/aggregate/cg-call-tree.h"

/* Whether no shape is kept yet, and that of @aggregate's tree would be fit for it. */
gboolean cg_kept_shape_is_wanted (const CgAggregate *aggregate);

/* If the shape is wanted, hands `parents`, `functions`, `ends` and `stack_nodes` over to the
 * profile set, and sets `borrows_shape`. The profile set outlives the tree, which therefore goes on
 * using them. */
void cg_kept_shape_offer (CgCallTree *call_tree, const CgAggregate *aggregate);

/* Sets those arrays and the counts of nodes and leaves, and makes `first_leaves` 1 for each node
 * that is a leaf and 0 for the others. Returns FALSE, and sets nothing, if no shape is kept that
 * will do. */
gboolean cg_kept_shape_derive (CgCallTree *call_tree, const CgAggregate *aggregate);
