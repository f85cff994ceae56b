/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Statistics of timed calls. They pool exactly: no average is ever averaged. */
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

/* The statistics of each node. */
CgCallStats *cg_call_stats_collect (const CgAggregate *aggregate, CgSide side,
                                    const CgCallTree *call_tree, GCancellable *cancellable);

void cg_call_stats_pool (CgCallStats *pool, const CgCallStats *stats);

/* The sample deviation; NaN for fewer than two calls. */
double cg_moments_get_deviation (const CgMoments *moments, gint64 count);
