/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Applies a query that was chosen for other files, as after a reload. The new files may lack a
 * thread that it filters by, or an event that one of its formulas uses. Any thread may call
 * this. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

/* As cg_aggregate_new(), but it drops each part of @query that cannot apply instead of failing.
 * The first warnings of the result say which parts those were. */
CgAggregate *cg_carry_over (CgProfileSet *profile_set, const CgQuery *query,
                            GCancellable *cancellable, GError **error);
