/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The callers and the callees of one function. The costs are exact: a stack counts once in
 * an inclusive cost, however often it passes the same pair of functions. Any thread may call this.
 */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Returns a new reference to a function's callers (CG_BOTTOM_UP) or callees (CG_TOP_DOWN), with
 * the cost through each. */
CgRowSet *cg_callers_callees_new (CgAggregate *aggregate, CgFunctionId function,
                                  CgDirection direction, GCancellable *cancellable);
