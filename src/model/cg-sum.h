/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sums the profiles of several files, by function and by metric name. */
#pragma once

#include "model/cg-builder.h"

/* Adds @profile to a builder that nothing else fills. The times of each profile count from its own
 * start. Fails if the profile shares no metric with those before it, or holds another kind of cost,
 * or if memory runs short. The sum is of no use after a failure. */
gboolean cg_sum_add (CgBuilder *sum, CgProfile *profile, GCancellable *cancellable, GError **error);

/* Says that the files are not repeated runs, before the first is added. Those without times then
 * share their stacks, so that a thousand of them take no more memory than one. */
void cg_sum_merge_runs (CgBuilder *sum);

/* Says that the files are parts of one run and have no times. The sum then passes for one file, so
 * that it can be one of several runs in turn. */
void cg_sum_join_runs (CgBuilder *sum);
