/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Statistics of timed calls. Two sets of them can be pooled, with the same result as if all
 * their calls had been counted together. Any thread may call these. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

typedef struct
{
  gint64 min;
  gint64 max;
  double mean;
  double squares; /* the summed squared deviations from the mean */
} CgMoments;

typedef struct
{
  gint64 start;
  CgTrackId track;
} CgCallPlace;

/* Zeroed, it holds no calls. */
typedef struct
{
  gint64 count;
  CgMoments duration;
  CgMoments self;
  CgCallPlace shortest;
  CgCallPlace longest;
} CgCallStats;

/* Returns an array with the statistics of each node of @call_tree, which the caller frees. */
CgCallStats *cg_call_stats_collect (const CgAggregate *aggregate, CgSide side,
                                    const CgCallTree *call_tree, GCancellable *cancellable);

/* Adds the calls of @stats to @pool. */
void cg_call_stats_pool (CgCallStats *pool, const CgCallStats *stats);

/* Returns the sample standard deviation, or NaN for fewer than two calls. */
double cg_moments_get_deviation (const CgMoments *moments, gint64 count);
