/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the "owner" of a cost, which is the function to name it after: the innermost function of
 * its stack that is the user's own code. For memory, wrappers round the allocator and unnamed code
 * are passed over too, where they have such a caller. If a stack is all system code, its innermost
 * function is the owner.
 *
 * The aggregate must have stacks. Any thread may call these, and the caller frees the arrays. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* Whether some metric measures memory. */
gboolean cg_attribution_is_of_memory (const CgAggregate *aggregate);

typedef struct
{
  CgFunctionId function;
  CgFunctionId via; /* what the owner called on the way to the cost, or CG_NONE */
} CgOwner;

/* Returns the owner of each leaf of the call tree. */
CgOwner *cg_attribution_find_for_leaves (const CgAggregate *aggregate);

/* Returns the owner of each of a side's stacks, even of one that costs nothing in the range. It
 * is CG_NONE for a stack that was filtered out. */
CgFunctionId *cg_attribution_find_for_stacks (const CgAggregate *aggregate, CgSide side);

/* The same, as indices into the symbols of the side's shown profile, which also tell the line. */
guint32 *cg_attribution_find_symbols (const CgAggregate *aggregate, CgSide side);

/* Returns 0 for each of a side's stacks that passes the filters and holds @function, and CG_NONE
 * for the others. The result suits the @classes of cg_series_new(). */
guint32 *cg_attribution_mark_holders (const CgAggregate *aggregate, CgSide side,
                                      CgFunctionId function);
