#include "analysis/cg-call-stats.h"

#include "analysis/cg-call-walk.h"
#include "analysis/cg-stacks.h"

#include <math.h>

/* @share is the part of the pooled calls that @more brings, and @n_pooled those there were before.
 */
static inline void
pool_moments (CgMoments *pool, const CgMoments *more, double n_pooled, double share)
{
  double distance = more->mean - pool->mean;

  pool->min = MIN (pool->min, more->min);
  pool->max = MAX (pool->max, more->max);
  pool->mean += distance * share;
  pool->squares += more->squares + distance * distance * n_pooled * share;
}

static inline void
pool_stats (CgCallStats *pool, const CgCallStats *stats)
{
  double share = (double) stats->count / (pool->count + stats->count);

  if (pool->count == 0)
    {
      *pool = *stats;
      return;
    }
  if (stats->duration.min < pool->duration.min)
    pool->shortest = stats->shortest;
  if (stats->duration.max > pool->duration.max)
    pool->longest = stats->longest;
  pool_moments (&pool->duration, &stats->duration, pool->count, share);
  pool_moments (&pool->self, &stats->self, pool->count, share);
  pool->count += stats->count;
}

void
cg_call_stats_pool (CgCallStats *pool, const CgCallStats *stats)
{
  if (stats->count > 0)
    pool_stats (pool, stats);
}

static void
add_call (const CgShownCall *call, gpointer all_stats)
{
  CgCallPlace place = { call->time.from, call->track };
  CgCallStats one = { 1,
                      { call->duration, call->duration, call->duration },
                      { call->self, call->self, call->self },
                      place,
                      place };

  pool_stats ((CgCallStats *) all_stats + call->node, &one);
}

CgCallStats *
cg_call_stats_collect (const CgPart *part, const CgStacks *stacks)
{
  CgCallStats *stats = cg_bulk_new0 (CgCallStats, stacks->n_nodes);

  cg_call_walk (part, stacks, add_call, stats);
  return stats;
}

double
cg_moments_get_deviation (const CgMoments *moments, gint64 count)
{
  return count > 1 ? sqrt (moments->squares / (count - 1)) : NAN;
}
