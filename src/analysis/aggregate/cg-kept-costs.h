/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A filter by function or thread chooses among the stacks, and changes the cost of none. So the
 * profile set keeps the first costs that are summed over a whole recording, and later aggregates
 * borrow them in place of replaying it. Any thread may call these.
 *
 * In both, `is_used` marks only the stacks that were called, whatever the filters. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* If they are fit to be kept, hands `costs` over to the profile set, and sets `borrows_costs`. */
void cg_kept_costs_offer (CgStackCosts *stack_costs, const CgAggregate *aggregate, CgSide side);

/* Fills @stack_costs. Returns FALSE, and sets nothing, if no costs are kept that will do. */
gboolean cg_kept_costs_borrow (CgStackCosts *stack_costs, const CgAggregate *aggregate,
                               CgSide side);
