/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes the call graph of one side of an aggregate. The caller owns the result. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* For a side that was recorded as a call graph, with the query's filters applied. Of @aggregate it
 * needs the metrics, the function marks, and the side's columns and tracks. */
CgCallGraph *cg_side_graph_from_lines (const CgAggregate *aggregate, CgSide side,
                                       GCancellable *cancellable, GError **error);

/* For a side that has stacks. The aggregate's call tree must be there. */
CgCallGraph *cg_side_graph_from_call_tree (const CgAggregate *aggregate, CgSide side);
