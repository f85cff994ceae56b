/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lifetimes of the blocks that are allocated at each leaf of the call tree. In a time range, a
 * block counts with the mean lifetime that its kind has over the whole recording. Any thread may
 * call these. */
#pragma once

#include "analysis/aggregate/cg-call-tree.h"

/* Running sums over the leaves, as the call tree has them for costs. They are whole numbers, so
 * that their differences lose nothing, and count in steps of `unit`. */
struct _CgLifetimeSums
{
  double unit;
  gint64 sums[];
};

/* Whether all sides tell lifetimes on this clock, and mean the same by it. */
gboolean cg_lifetimes_are_known (const CgAggregate *aggregate, CgLifeClock clock);

/* Whether CG_LIFE_STEPS counts heap events, and not instructions. */
static inline gboolean
cg_lifetimes_count_events (const CgAggregate *aggregate)
{
  return aggregate->sides[0].profile->heaps->len > 0;
}

/* The lifetimes must be known. The sums are made on first use, and belong to the call tree. */
const CgLifetimeSums *cg_lifetimes_get_sums (const CgAggregate *aggregate, CgSide side,
                                             CgLifeClock clock);
