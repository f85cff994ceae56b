/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The bottom-up tree. It is returned as its roots; see cg_row_set_expand(). Any thread may call
 * this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Roots are the functions that have a cost of their own, and children their callers. Only a root
 * has a self cost. A node exceeds the sum of its children by the stacks that begin with it. The
 * caller owns a reference to the result. */
CgRowSet *cg_bottom_up_new (CgAggregate *aggregate, GCancellable *cancellable);
