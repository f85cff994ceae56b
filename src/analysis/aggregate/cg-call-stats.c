/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-call-stats.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-call-walk.h"

#include <math.h>

/* @n_pooled is the number of calls in @pool so far, and @share is the fraction of all calls that
 * @more contributes. */
static inline void
pool_moments (CgMoments *pool, const CgMoments *more, double n_pooled, double share)
{
  double distance = more->mean - pool->mean;

  pool->min = MIN (pool->min, more->min);
  pool->max = MAX (pool->max, more->max);
  pool->mean += distance * share;
  pool->squares += more->squares + distance * distance * n_pooled * share;
}

void
cg_call_stats_pool (CgCallStats *pool, const CgCallStats *stats)
{
  double share;

  if (stats->count == 0)
    return;
  if (pool->count == 0)
    {
      *pool = *stats;
      return;
    }
  share = (double) stats->count / (pool->count + stats->count);
  if (stats->duration.min < pool->duration.min)
    pool->shortest = stats->shortest;
  if (stats->duration.max > pool->duration.max)
    pool->longest = stats->longest;
  pool_moments (&pool->duration, &stats->duration, pool->count, share);
  pool_moments (&pool->self, &stats->self, pool->count, share);
  pool->count += stats->count;
}

static inline void
add_time (CgMoments *moments, gint64 time, gint64 n_before, double share)
{
  pool_moments (moments, &(CgMoments){ time, time, time }, n_before, share);
}

static void
add_call (const CgShownCall *call, gpointer all_stats)
{
  CgCallStats *stats = (CgCallStats *) all_stats + call->node;
  double share = 1.0 / (stats->count + 1);

  if (G_UNLIKELY (stats->count == 0))
    {
      stats->duration.min = stats->self.min = G_MAXINT64;
      stats->duration.max = stats->self.max = G_MININT64;
    }
  if (call->duration < stats->duration.min)
    stats->shortest = (CgCallPlace){ call->time.from, call->track };
  if (call->duration > stats->duration.max)
    stats->longest = (CgCallPlace){ call->time.from, call->track };
  add_time (&stats->duration, call->duration, stats->count, share);
  add_time (&stats->self, call->self, stats->count, share);
  stats->count++;
}

CgCallStats *
cg_call_stats_collect (const CgAggregate *aggregate, CgSide side, const CgCallTree *call_tree,
                       GCancellable *cancellable)
{
  CgCallStats *stats = cg_bulk_new0 (CgCallStats, call_tree->n_nodes);

  cg_call_walk (aggregate, side, call_tree, add_call, stats, cancellable);
  return stats;
}

double
cg_moments_get_deviation (const CgMoments *moments, gint64 count)
{
  return count > 1 ? sqrt (moments->squares / (count - 1)) : NAN;
}
