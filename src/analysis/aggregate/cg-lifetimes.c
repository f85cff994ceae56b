/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-lifetimes.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "model/heap/cg-heap-lives.h"

#include <math.h>

gboolean
cg_lifetimes_are_known (const CgAggregate *aggregate, CgLifeClock clock)
{
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgProfile *profile = aggregate->sides[side].profile;

      if (!cg_blocks_have_lifetimes (profile, clock)
          || (clock == CG_LIFE_STEPS
              && (profile->heaps->len > 0) != cg_lifetimes_count_events (aggregate)))
        return FALSE;
    }
  return cg_metrics_find_role (&aggregate->metrics, CG_ROLE_ALLOCATION_COUNT) != CG_NONE;
}

static void
add_to_leaf (const CgAggregate *aggregate, CgSide side, CgStackId stack, double lifetimes,
             double *leaves)
{
  const CgCallTree *tree = aggregate->call_tree;

  if (aggregate->sides[side].stack_costs.is_used[stack])
    leaves[tree->first_leaves[tree->stack_nodes[side][stack]]] += lifetimes;
}

static double *
sum_by_leaf (const CgAggregate *aggregate, CgSide side, CgLifeClock clock)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = side_data->profile;
  double *leaves = cg_bulk_new0 (double, aggregate->call_tree->n_leaves);

  for (CgStackId stack = 0; stack < profile->stack_lifetimes.len; stack++)
    add_to_leaf (aggregate, side, stack, profile->stack_lifetimes.data[stack], leaves);
  for (guint i = 0; i < side_data->heaps->len; i++)
    {
      const CgHeap *heap = side_data->heaps->pdata[i];
      g_autofree CgHeapLife *lives =
          cg_heap_lives_measure (heap, side_data->range.from, side_data->range.until, NULL);

      for (gsize kind = 0; kind < heap->kinds.len; kind++)
        add_to_leaf (
            aggregate, side, heap->kinds.data[kind].stack,
            (double) lives[kind].n_allocations
                * (clock == CG_LIFE_TIME ? lives[kind].mean_time : lives[kind].mean_events),
            leaves);
    }
  return leaves;
}

static CgLifetimeSums *
make_sums (const CgAggregate *aggregate, CgSide side, CgLifeClock clock)
{
  guint32 n_leaves = aggregate->call_tree->n_leaves;
  g_autofree double *leaves = sum_by_leaf (aggregate, side, clock);
  CgLifetimeSums *result = g_malloc (sizeof *result + ((gsize) n_leaves + 1) * sizeof (gint64));
  double total = 0;

  for (guint32 leaf = 0; leaf < n_leaves; leaf++)
    total += leaves[leaf];
  result->unit = MAX (total / 1e18, 1);
  result->sums[0] = 0;
  for (guint32 leaf = 0; leaf < n_leaves; leaf++)
    result->sums[leaf + 1] = result->sums[leaf] + llround (leaves[leaf] / result->unit);
  return result;
}

const CgLifetimeSums *
cg_lifetimes_get_sums (const CgAggregate *aggregate, CgSide side, CgLifeClock clock)
{
  CgLifetimeSums **slot = &aggregate->call_tree->lifetimes[side][clock];

  if (g_once_init_enter (slot))
    g_once_init_leave (slot, make_sums (aggregate, side, clock));
  return *slot;
}
