/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of one function by source line. The costs are exact: a stack counts once in
 * an inclusive cost, however often it passes the same line. Any thread may call this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Returns a new reference to the rows of a function's source lines. The children of a line are
 * the functions that it calls. */
CgRowSet *cg_lines_new (CgAggregate *aggregate, CgFunctionId function, GCancellable *cancellable);
