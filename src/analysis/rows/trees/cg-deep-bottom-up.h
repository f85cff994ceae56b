/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bottom-up tree of stacks that are very deep and end at many levels, as timed calls of a
 * long recursion do. Moving a cursor for each stack would take quadratic time there. Any thread
 * may call this. */

#pragma once

#include "analysis/rows/cg-row-set.h"

/* Returns a new reference to the same tree as cg_bottom_up_new(), which calls this where it is
 * faster. @aggregate must have stacks. */
CgRowSet *cg_deep_bottom_up_new (CgAggregate *aggregate, GCancellable *cancellable);
