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

/* Makes the graph of a side that has stacks. @aggregate must already have its call tree. For
 * @is_for_cycles see cg_aggregate_get_cycle_graph(). */
CgCallGraph *cg_side_graph_from_call_tree (const CgAggregate *aggregate, CgSide side,
                                           gboolean is_for_cycles);

/* Returns how many edges that graph has, without making its costs. */
guint32 cg_side_graph_count_edges (const CgAggregate *aggregate, CgSide side);
