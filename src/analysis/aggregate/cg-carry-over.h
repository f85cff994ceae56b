/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Applies a query that was chosen for other files, as after a reload. A thread may be gone since,
 * or an event of a formula. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* As cg_aggregate_new(), but each part of @query that cannot apply is left out by itself. The first
 * warnings of the result say which. */
CgAggregate *cg_carry_over (CgProfileSet *profile_set, const CgQuery *query,
                            GCancellable *cancellable, GError **error);
