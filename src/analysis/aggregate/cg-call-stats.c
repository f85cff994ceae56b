/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-call-stats.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-call-walk.h"

#include <math.h>

/* From this many calls on, each of two threads takes half. That depends on the profile alone, so
 * that the rounding is the same on every machine. */
#define MIN_CALLS_TO_SHARE 100000
/* The second half has statistics of its own, which must cost less than sharing gains. */
#define MIN_CALLS_PER_NODE 4

/* A run of a side's calls, and their statistics. */
typedef struct
{
  const CgAggregate *aggregate;
  CgSide side;
  const CgCallTree *call_tree;
  GCancellable *cancellable;
  gsize first, end;
  CgCallStats *stats; /* by node */
} Part;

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

static gpointer
collect_part (gpointer data)
{
  Part *part = data;

  cg_call_walk_part (part->aggregate, part->side, part->call_tree, part->first, part->end, add_call,
                     part->stats, part->cancellable);
  return NULL;
}

/* Returns the call at which the second thread begins, or the number of calls if there is no work
 * for one. */
static gsize
find_second_half (const CgProfile *profile, const CgCallTree *call_tree)
{
  gsize n_calls = profile->calls.len;
  gsize half = n_calls / 2;

  if (n_calls < MIN_CALLS_TO_SHARE || n_calls / MIN_CALLS_PER_NODE < call_tree->n_nodes)
    return n_calls;
  while (half < n_calls && profile->calls.data[half].depth > 0)
    half++;
  return half;
}

CgCallStats *
cg_call_stats_collect (const CgAggregate *aggregate, CgSide side, const CgCallTree *call_tree,
                       GCancellable *cancellable)
{
  const CgProfile *profile = aggregate->sides[side].profile;
  gsize half = find_second_half (profile, call_tree);
  Part first = {
    aggregate, side, call_tree, cancellable, 0, half, cg_bulk_new0 (CgCallStats, call_tree->n_nodes)
  };
  Part second = { aggregate, side, call_tree, cancellable, half, profile->calls.len };
  GThread *helper = NULL;

  if (second.first < second.end && cg_memory_can_take (call_tree->n_nodes, sizeof (CgCallStats)))
    {
      /* The kernel provides only those pages of this that are written. */
      second.stats = g_new0 (CgCallStats, call_tree->n_nodes);
      helper = g_thread_new ("call-stats", collect_part, &second);
    }
  collect_part (&first);
  if (helper == NULL)
    return first.stats;

  g_thread_join (helper);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    cg_call_stats_pool (&first.stats[node], &second.stats[node]);
  g_free (second.stats);
  return first.stats;
}

double
cg_moments_get_deviation (const CgMoments *moments, gint64 count)
{
  return count > 1 ? sqrt (moments->squares / (count - 1)) : NAN;
}
