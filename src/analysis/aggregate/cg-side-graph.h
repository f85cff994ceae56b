/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes the call graph of one side of an aggregate. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* Also sets the side's totals. */
CgCallGraph *cg_call_graph_new_from_line_costs (CgAggregate *aggregate, CgSide side,
                                                GCancellable *cancellable, GError **error);
CgCallGraph *cg_call_graph_new_from_call_tree (const CgAggregate *aggregate, CgSide side);
