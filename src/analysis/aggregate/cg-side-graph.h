/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes the call graph of one side of an aggregate. The caller owns the result. Any thread may
 * call these. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* Makes the graph of a side that was recorded as a call graph, with the query's filters applied.
 * @aggregate must already have its metrics, its function marks, and the side's columns and
 * tracks. Returns NULL if a sum overflows 64 bits or too many calls lead through hidden
 * functions. */
CgCallGraph *cg_side_graph_from_lines (const CgAggregate *aggregate, CgSide side,
                                       GCancellable *cancellable, GError **error);

/* Makes the graph of a side that has stacks. @aggregate must already have its call tree. With
 * @skips_catch_alls, what a CG_FUNCTION_CATCH_ALL calls counts as called by its own caller. */
CgCallGraph *cg_side_graph_from_call_tree (const CgAggregate *aggregate, CgSide side,
                                           gboolean skips_catch_alls);
