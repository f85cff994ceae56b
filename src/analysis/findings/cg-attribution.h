/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whom a cost is best named after: the innermost function of its stack that is the user's own. A
 * stack that is system code throughout keeps its innermost function. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* For each node of the call tree, the node of its owner. */
guint32 *cg_attribution_find_nodes (const CgAggregate *aggregate);

/* For each of a side's stacks, whatever its cost in the range: its owner, or CG_NONE if it was
 * filtered out. */
CgFunctionId *cg_attribution_find_for_stacks (const CgAggregate *aggregate, CgSide side);

/* Likewise: 0 if the stack holds @function, and else CG_NONE. */
guint32 *cg_attribution_mark_holders (const CgAggregate *aggregate, CgSide side,
                                      CgFunctionId function);
