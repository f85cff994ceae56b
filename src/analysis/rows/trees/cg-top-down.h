/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The top-down tree. It is returned as its roots; see cg_row_set_expand(). Any thread may call
 * this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Roots are the outermost functions, and children their callees. The caller owns a reference to
 * the result. */
CgRowSet *cg_top_down_new (CgAggregate *aggregate, GCancellable *cancellable);
