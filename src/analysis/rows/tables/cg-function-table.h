/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table of all functions. The costs are exact: a stack counts once in
 * an inclusive cost, however often it passes the same function. Any thread may call this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Returns a new reference to a table of every function that occurs in @aggregate, with its self
 * and inclusive cost. */
CgRowSet *cg_function_table_new (CgAggregate *aggregate, GCancellable *cancellable);
