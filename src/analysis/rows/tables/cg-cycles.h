/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cycles of a call graph as rows. Any thread may call these. The caller owns a reference to
 * each result. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* The groups of mutually recursive functions in a function table. Each is named after its member
 * that is heaviest in @metric. */
CgRowSet *cg_cycles_new (CgRowSet *functions, guint metric);

/* Returns the functions outside the cycle of @member that call into it (CG_BOTTOM_UP), or that
 * it calls (CG_TOP_DOWN). There are none if @member is in no cycle. */
CgRowSet *cg_cycle_callers_callees_new (CgAggregate *aggregate, CgFunctionId member,
                                        CgDirection direction, GCancellable *cancellable);
