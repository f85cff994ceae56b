/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trees worked out from a call graph, one level at a time. Any thread may call this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* A graph has exponentially many paths, so a walk of the whole tree leaves out what lies below
 * this share of the total, except roots. The rows themselves have no cut-off. */
#define CG_ESTIMATE_CUT_OFF 0.0001

/* Returns a new reference to the roots. @aggregate must be one without stacks. If its graphs
 * have no calls, the result is the function table. */
CgRowSet *cg_estimate_new (CgAggregate *aggregate, CgDirection direction,
                           GCancellable *cancellable);
