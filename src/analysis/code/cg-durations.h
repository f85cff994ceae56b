/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How long the timed calls of one function took on each side of a comparison. Any thread may call
 * this. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

#define CG_DURATION_BINS 32

/* The arrays are by side. */
typedef struct
{
  gsize n_calls[2];
  gint64 medians[2];
  gint64 slow_ends[2]; /* 95% of the calls took no longer than this. */

  /* The bins grow by one factor each, from the shortest call of either side to the longest. */
  gint64 least;
  gint64 most;
  double shares[2][CG_DURATION_BINS];
} CgDurations;

CgDurations cg_durations_measure (const CgAggregate *aggregate, CgFunctionId function,
                                  GCancellable *cancellable);
