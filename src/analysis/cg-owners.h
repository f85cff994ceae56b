/* Whom a cost is best named after: the innermost function of its stack that is the user's own. A
 * stack that is system code throughout keeps its innermost function. */
#pragma once

#include "analysis/cg-merged.h"

/* For each node of the merged stacks, the node of its owner. */
guint32 *cg_owners_find_nodes (const CgMerged *merged);

/* For each of a side's stacks, whatever its cost in the range: its owner, or CG_NONE if it was
 * filtered out. */
CgFunctionId *cg_owners_find_for_stacks (const CgMerged *merged, CgSide side);

/* Likewise: 0 if the stack holds @function, and else CG_NONE. */
guint32 *cg_owners_mark_holders (const CgMerged *merged, CgSide side, CgFunctionId function);
