/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Collapse Recursion. Where a stack comes back to a function that it already holds, it continues
 * from that earlier frame. So a;a;b becomes a;b, and a;b;a;c becomes a;c. Any thread may call
 * these. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* A shallow copy of a side's profile that has frames, sites and stacks of its own. The stacks keep
 * their ids. Of @aggregate it needs the query and the function marks. Returns NULL if it is
 * cancelled.
 *
 * The copy is not reference counted. Free it with cg_recursion_fold_free(), before the profile. */
CgProfile *cg_recursion_fold (const CgAggregate *aggregate, CgSide side, GCancellable *cancellable);
void cg_recursion_fold_free (CgProfile *folded);
