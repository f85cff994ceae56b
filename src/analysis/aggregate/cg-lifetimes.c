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

/* What the blocks of one leaf lived in all, by each clock. */
typedef struct
{
  double lived[CG_N_LIFE_CLOCKS];
} Leaf;

static void
add_to_leaf (const CgAggregate *aggregate, CgSide side, CgStackId stack, double time, double steps,
             Leaf *leaves)
{
  const CgCallTree *tree = aggregate->call_tree;
  Leaf *leaf;

  if (!aggregate->sides[side].stack_costs.is_used[stack])
    return;
  leaf = &leaves[tree->first_leaves[tree->stack_nodes[side][stack]]];
  leaf->lived[CG_LIFE_TIME] += time;
  leaf->lived[CG_LIFE_STEPS] += steps;
}

static Leaf *
sum_by_leaf (const CgAggregate *aggregate, CgSide side)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = side_data->profile;
  Leaf *leaves = cg_bulk_new0 (Leaf, aggregate->call_tree->n_leaves);

  /* These are by whichever clock the profile has, and the other is then never asked for. */
  for (CgStackId stack = 0; stack < profile->stack_lifetimes.len; stack++)
    add_to_leaf (aggregate, side, stack, profile->stack_lifetimes.data[stack],
                 profile->stack_lifetimes.data[stack], leaves);
  for (guint i = 0; i < side_data->heaps->len; i++)
    {
      const CgHeap *heap = side_data->heaps->pdata[i];
      g_autofree CgHeapLife *lives =
          cg_heap_lives_measure (heap, side_data->range.from, side_data->range.until, NULL);

      for (gsize kind = 0; kind < heap->kinds.len; kind++)
        add_to_leaf (aggregate, side, heap->kinds.data[kind].stack,
                     (double) lives[kind].n_allocations * lives[kind].mean_time,
                     (double) lives[kind].n_allocations * lives[kind].mean_events, leaves);
    }
  return leaves;
}

static CgLifetimeSums *
make_sums (const Leaf *leaves, guint32 n_leaves, CgLifeClock clock)
{
  CgLifetimeSums *result = g_malloc (sizeof *result + ((gsize) n_leaves + 1) * sizeof (gint64));
  double total = 0;

  for (guint32 leaf = 0; leaf < n_leaves; leaf++)
    total += leaves[leaf].lived[clock];
  result->unit = MAX (total / 1e18, 1);
  result->sums[0] = 0;
  for (guint32 leaf = 0; leaf < n_leaves; leaf++)
    result->sums[leaf + 1] =
        result->sums[leaf] + llround (leaves[leaf].lived[clock] / result->unit);
  return result;
}

/* One pass through the heap gives both clocks, so the slot of the first guards both. */
const CgLifetimeSums *
cg_lifetimes_get_sums (const CgAggregate *aggregate, CgSide side, CgLifeClock clock)
{
  CgLifetimeSums **slots = aggregate->call_tree->lifetimes[side];
  guint32 n_leaves = aggregate->call_tree->n_leaves;

  if (g_once_init_enter (&slots[CG_LIFE_TIME]))
    {
      g_autofree Leaf *leaves = sum_by_leaf (aggregate, side);

      slots[CG_LIFE_STEPS] = make_sums (leaves, n_leaves, CG_LIFE_STEPS);
      g_once_init_leave (&slots[CG_LIFE_TIME], make_sums (leaves, n_leaves, CG_LIFE_TIME));
    }
  return slots[clock];
}
