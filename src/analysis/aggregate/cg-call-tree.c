/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-call-tree.h"

#include "analysis/aggregate/cg-tree-shape.h"
#include "model/cg-units.h"

static void
accumulate (gint64 *sums, guint32 n_leaves)
{
  sums[0] = 0;
  for (guint32 leaf = 1; leaf <= n_leaves; leaf++)
    sums[leaf] = (guint64) sums[leaf] + sums[leaf - 1];
}

static gboolean
sum_costs (CgCallTree *call_tree, const CgAggregate *aggregate, CgSide side)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgStackCosts *stack_costs = &side_data->stack_costs;
  g_autofree guint32 *slots = cg_bulk_new (guint32, side_data->profile->stacks.len);
  gboolean has_overflowed = FALSE;

  /* The costs of stacks that were filtered out go to slot 0, which is cleared afterwards. */
  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    {
      slots[i] = stack_costs->is_used[i]
                     ? call_tree->first_leaves[call_tree->stack_nodes[side][i]] + 1
                     : 0;
      if (call_tree->leaf_marks != NULL && slots[i] > 0)
        call_tree->leaf_marks[slots[i] - 1] |= 1 << side;
    }

  call_tree->sums[side] = g_new0 (gint64 *, aggregate->n_columns + 1);
  for (guint column = 0; column < aggregate->n_columns; column++)
    call_tree->sums[side][column] = cg_bulk_new0 (gint64, call_tree->n_leaves + 1);
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    {
      CgNumbers column = cg_costs_get_column (&stack_costs->costs, side_data->columns[metric]);
      gint64 *sums = call_tree->sums[side][metric];
      gint64 bound = 0;

      CG_ASSUME (sums != NULL);
      /* Costs by line add up other subsets of the stacks, so the sum of any subset must fit. The
       * sum of the absolute values bounds them all. */
      for (gsize i = 0; i < column.len; i++)
        {
          has_overflowed |= __builtin_add_overflow (
              bound, slots[i] > 0 ? cg_magnitude (column.data[i]) : 0, &bound);
          sums[slots[i]] = (guint64) sums[slots[i]] + column.data[i];
        }
      for (gsize i = 0; i < column.len && cg_aggregate_has_runs (aggregate); i++)
        {
          sums = call_tree->sums[side][cg_aggregate_get_run_column (
              aggregate, metric, cg_profile_get_stack_run (side_data->profile, i))];
          CG_ASSUME (sums != NULL);
          sums[slots[i]] = (guint64) sums[slots[i]] + column.data[i];
        }
    }
  for (guint column = 0; column < aggregate->n_columns; column++)
    accumulate (call_tree->sums[side][column], call_tree->n_leaves);
  return !has_overflowed;
}

/* Gives each node the marks of all leaves in its subtree. */
static void
spread_marks (CgCallTree *call_tree)
{
  for (guint32 leaf = 0; leaf < call_tree->n_leaves; leaf++)
    call_tree->node_marks[call_tree->leaf_nodes[leaf]] |= call_tree->leaf_marks[leaf];
  for (guint32 node = call_tree->n_nodes; node-- > 0;)
    if (call_tree->parents[node] != CG_NONE)
      call_tree->node_marks[call_tree->parents[node]] |= call_tree->node_marks[node];
}

/* The means of runs are compared before they are rounded. */
static inline gboolean
is_leaf_changed (const CgAggregate *aggregate, guint metric, gint64 after, gint64 before)
{
  if (aggregate->query->normalizes)
    return cg_aggregate_scale (aggregate, CG_AFTER, metric, after)
           != cg_aggregate_scale (aggregate, CG_BEFORE, metric, before);
  return (__int128) after * aggregate->sides[CG_BEFORE].n_runs
         != (__int128) before * aggregate->sides[CG_AFTER].n_runs;
}

void
cg_call_tree_mark_changes (CgCallTree *call_tree, const CgAggregate *aggregate)
{
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    {
      const gint64 *after = call_tree->sums[CG_AFTER][metric];
      const gint64 *before = call_tree->sums[CG_BEFORE][metric];

      for (guint32 leaf = 0; leaf < call_tree->n_leaves; leaf++)
        {
          gint64 old = before[leaf + 1] - before[leaf];

          if (is_leaf_changed (aggregate, metric, after[leaf + 1] - after[leaf], old))
            call_tree->leaf_marks[leaf] |= CG_MARK_CHANGED;
        }
    }

  for (guint32 leaf = 0; leaf < call_tree->n_leaves; leaf++)
    if (cg_call_tree_get_calls (call_tree, CG_AFTER, call_tree->leaf_nodes[leaf])
            * aggregate->sides[CG_BEFORE].n_runs
        != cg_call_tree_get_calls (call_tree, CG_BEFORE, call_tree->leaf_nodes[leaf])
               * aggregate->sides[CG_AFTER].n_runs)
      call_tree->leaf_marks[leaf] |= CG_MARK_CHANGED;
  for (guint32 node = 0; node < call_tree->n_nodes && aggregate->has_stats; node++)
    if (cg_call_tree_get_calls (call_tree, CG_AFTER, node) * aggregate->sides[CG_BEFORE].n_runs
        != cg_call_tree_get_calls (call_tree, CG_BEFORE, node) * aggregate->sides[CG_AFTER].n_runs)
      call_tree->node_marks[node] |= CG_MARK_CHANGED;
  spread_marks (call_tree);
}

/* The sums and the statistics of a side can be many times the size of the tree's shape, and so far
 * more than the memory watch's margin. */
static gboolean
has_room_for_costs (const CgCallTree *call_tree, const CgAggregate *aggregate, CgSide side)
{
  gsize n_bytes = ((gsize) call_tree->n_leaves + 1) * aggregate->n_columns * sizeof (gint64);

  if (aggregate->sides[side].profile->calls.len > 0)
    n_bytes += call_tree->n_nodes * sizeof (CgCallStats);
  return cg_memory_can_take (n_bytes, 1);
}

static gboolean
build (CgCallTree *call_tree, const CgAggregate *aggregate, CgSiteMerge *merge,
       GCancellable *cancellable, GError **error)
{
  if (!cg_tree_shape_build (call_tree, aggregate, merge, error)
      || g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (cg_aggregate_is_comparison (aggregate))
    call_tree->leaf_marks = cg_bulk_new0 (guint8, call_tree->n_leaves);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      if (has_room_for_costs (call_tree, aggregate, side)
          && !sum_costs (call_tree, aggregate, side))
        return cg_fail_overflow (error);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (aggregate->sides[side].profile->calls.len > 0)
        call_tree->stats[side] = cg_call_stats_collect (aggregate, side, call_tree, cancellable);
    }
  if (cg_aggregate_is_comparison (aggregate))
    {
      call_tree->node_marks = cg_bulk_new0 (guint8, call_tree->n_nodes);
      spread_marks (call_tree);
    }
  return TRUE;
}

CgCallTree *
cg_call_tree_new (const CgAggregate *aggregate, CgSiteMerge *merge, GCancellable *cancellable,
                  GError **error)
{
  CgCallTree *call_tree = g_new0 (CgCallTree, 1);

  call_tree->n_metrics = aggregate->metrics.list.len;
  call_tree->spans = g_new0 (gint64 *, call_tree->n_metrics * 2);
  if (!build (call_tree, aggregate, merge, cancellable, error))
    g_clear_pointer (&call_tree, cg_call_tree_free);
  return call_tree;
}

void
cg_call_tree_free (CgCallTree *call_tree)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      cg_columns_free (call_tree->sums[side]);
      g_free (call_tree->stats[side]);
      for (CgLifeClock clock = 0; clock < CG_N_LIFE_CLOCKS; clock++)
        g_free (call_tree->lifetimes[side][clock]);
    }
  for (guint i = 0; i < call_tree->n_metrics * 2; i++)
    g_free (call_tree->spans[i]);
  g_free (call_tree->spans);
  g_free (call_tree->outermost);
  cg_tree_shape_clear (call_tree);
  g_free (call_tree->node_marks);
  g_free (call_tree->leaf_marks);
  g_free (call_tree);
}

static inline guint64
get_side_cost (const CgAggregate *aggregate, CgSide side, guint metric, guint32 leaf)
{
  gint64 **sums = aggregate->call_tree->sums[side];

  /* Many leaves have a mean of less than one sample. Rounding the running sums keeps their total.
   */
  if (cg_aggregate_has_runs (aggregate))
    return cg_aggregate_weigh (aggregate, side, metric, real, sums[real][leaf + 1])
           - cg_aggregate_weigh (aggregate, side, metric, real, sums[real][leaf]);
  return cg_aggregate_weigh (aggregate, side, metric, real,
                             sums[real][leaf + 1] - sums[real][leaf]);
}

gint64
cg_call_tree_get_leaf_cost (const CgAggregate *aggregate, CgSide side, guint metric, guint32 leaf)
{
  if (side != CG_NET)
    return get_side_cost (aggregate, side, metric, leaf);
  return get_side_cost (aggregate, CG_AFTER, metric, leaf)
         - get_side_cost (aggregate, CG_BEFORE, metric, leaf);
}

static const gint64 *
get_running_sizes (const CgAggregate *aggregate, guint metric, gboolean is_change)
{
  CgCallTree *call_tree = aggregate->call_tree;
  gint64 **slot = &call_tree->spans[metric * 2 + is_change];

  if (g_once_init_enter (slot))
    {
      gint64 *sums = cg_bulk_new (gint64, call_tree->n_leaves + 1);

      sums[0] = 0;
      for (guint32 leaf = 0; leaf < call_tree->n_leaves; leaf++)
        {
          guint64 after = get_side_cost (aggregate, CG_AFTER, metric, leaf);
          guint64 before = get_side_cost (aggregate, CG_BEFORE, metric, leaf);
          guint64 size = is_change ? cg_magnitude (after - before)
                                   : MAX (cg_magnitude (after), cg_magnitude (before));

          sums[leaf + 1] = MIN (sums[leaf] + size, G_MAXINT64);
        }
      g_once_init_leave (slot, sums);
    }
  return *slot;
}

const gint64 *
cg_call_tree_get_spans (const CgAggregate *aggregate, guint metric)
{
  return get_running_sizes (aggregate, metric, FALSE);
}

const gint64 *
cg_call_tree_get_changes (const CgAggregate *aggregate, guint metric)
{
  return get_running_sizes (aggregate, metric, TRUE);
}

const guint32 *
cg_call_tree_get_outermost (const CgAggregate *aggregate)
{
  CgCallTree *call_tree = aggregate->call_tree;

  if (g_once_init_enter (&call_tree->outermost))
    {
      g_autofree guint32 *open_until =
          cg_bulk_new0 (guint32, aggregate->profile_set->functions.len);
      guint32 *nodes = cg_bulk_new (guint32, (gsize) call_tree->n_nodes + 1);
      guint32 n_found = 0;

      for (guint32 node = 0; node < call_tree->n_nodes; node++)
        if (node >= open_until[call_tree->functions[node]])
          {
            open_until[call_tree->functions[node]] = call_tree->ends[node];
            nodes[n_found++] = node;
          }
      nodes[n_found] = CG_NONE;
      g_once_init_leave (&call_tree->outermost, nodes);
    }
  return call_tree->outermost;
}

guint32 *
cg_call_tree_find_depths (const CgCallTree *call_tree)
{
  guint32 *depths = cg_bulk_new (guint32, call_tree->n_nodes);

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    depths[node] = call_tree->parents[node] != CG_NONE ? depths[call_tree->parents[node]] + 1 : 0;
  return depths;
}

void
cg_call_tree_get_path (const CgCallTree *call_tree, guint32 node, CgIds *path)
{
  gsize depth = 0;

  for (guint32 at = node; at != CG_NONE; at = call_tree->parents[at])
    depth++;
  cg_vec_reserve (path, depth);
  path->len = depth;
  for (guint32 at = node; depth > 0; at = call_tree->parents[at])
    path->data[--depth] = call_tree->functions[at];
}

guint32
cg_call_tree_find_node (const CgCallTree *call_tree, const CgIds *path)
{
  guint32 node = CG_NONE, end = call_tree->n_nodes;

  for (gsize depth = 0; depth < path->len; depth++)
    {
      for (node++; node < end && call_tree->functions[node] != path->data[depth];)
        node = call_tree->ends[node];
      if (node >= end)
        return CG_NONE;
      end = call_tree->ends[node];
    }
  return node;
}
