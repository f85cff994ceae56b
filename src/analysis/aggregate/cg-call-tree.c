/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-call-tree.h"

#include "analysis/aggregate/cg-stack-costs.h"
#include "base/containers/cg-trie.h"
#include "model/cg-units.h"

/* A site has no node while every frame from the root to it is hidden. In place of a node it
 * holds this bit together with the outermost hidden function, which takes the cost if a stack
 * ends there. CG_NONE has this bit too. */
#define NO_NODE_YET (1U << 31)
#define PASSED_OVER (CG_NONE - 1)

typedef struct
{
  const CgAggregate *aggregate;
  CgCallTree *call_tree;
  CgTrie trie;
} TreeBuilder;

static guint32
enter_frame (TreeBuilder *self, const CgAggregateSide *side_data, guint32 node,
             const CgFrame *frame)
{
  CG_FOR_EACH_SYMBOL (symbol, side_data->profile, frame)
    {
      CgFunctionId function = side_data->joined[symbol->function];

      if (symbol->flags & CG_SYMBOL_ROOT)
        node = CG_NONE;
      if (!cg_symbol_is_shown (self->aggregate, side_data, symbol))
        {
          if (node == CG_NONE && !(symbol->flags & CG_SYMBOL_SKIPPED))
            node = NO_NODE_YET | function;
        }
      else if (node & NO_NODE_YET)
        node = cg_trie_child (&self->trie, CG_NONE, function);
      else
        node = cg_trie_child (&self->trie, node, function);
    }
  return node;
}

/* Most frames have one symbol that is not a root, and take a fast path. For each frame this
 * returns that symbol's function, PASSED_OVER if the symbol is not shown, or CG_NONE if the
 * frame needs enter_frame(). */
static CgFunctionId *
find_plain_frames (const TreeBuilder *self, const CgAggregateSide *side_data)
{
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  CgFunctionId *plain = cg_bulk_new_ids (profile->frames.len);

  for (CgFrameId i = 0; i < profile->frames.len; i++)
    {
      const CgSymbol *symbol = profile->frames.data[i].n_symbols == 1
                                   ? cg_profile_get_symbols (profile, &profile->frames.data[i])
                                   : NULL;

      if (symbol != NULL && !(symbol->flags & CG_SYMBOL_ROOT))
        plain[i] = cg_symbol_is_shown (self->aggregate, side_data, symbol)
                       ? side_data->joined[symbol->function]
                       : PASSED_OVER;
    }
  return plain;
}

/* Returns the function that takes a stack's cost when all its frames are skipped, as allocators
 * are. */
static CgFunctionId
find_unresolved (const CgAggregateSide *side_data)
{
  for (CgFunctionId i = 0; i < side_data->profile->functions.len; i++)
    {
      const CgFunction *function = &side_data->profile->functions.data[i];

      if (function->module == CG_NO_STRING && (function->flags & CG_FUNCTION_PLACEHOLDER))
        return side_data->joined[i];
    }
  return side_data->joined[0];
}

/* Sets the side's `stack_nodes` to nodes of the trie, which renumber() then replaces. */
static gboolean
add_side_to_trie (TreeBuilder *self, CgSide side, GCancellable *cancellable, GError **error)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  const CgSite *sites = profile->sites.data;
  const guint8 *is_used = self->aggregate->sides[side].stack_costs.is_used;
  g_autofree CgFunctionId *plain = find_plain_frames (self, side_data);
  g_autofree guint8 *is_needed = cg_stack_costs_find_sites (side_data);
  g_autofree guint32 *site_nodes = cg_bulk_new (guint32, profile->sites.len);
  CgFunctionId unresolved = CG_NONE;

  for (CgSiteId site = 0; site < profile->sites.len; site++)
    {
      guint32 node;

      if (cg_is_cancelled_at (cancellable, site))
        return !g_cancellable_set_error_if_cancelled (cancellable, error);
      if (!is_needed[site])
        continue;
      node = sites[site].parent != CG_NONE ? site_nodes[sites[site].parent] : CG_NONE;
      if (G_LIKELY (plain[sites[site].frame] != CG_NONE && !(node & NO_NODE_YET)))
        site_nodes[site] = plain[sites[site].frame] == PASSED_OVER
                               ? node
                               : cg_trie_child (&self->trie, node, plain[sites[site].frame]);
      else
        site_nodes[site] =
            enter_frame (self, side_data, node, &profile->frames.data[sites[site].frame]);
    }

  self->call_tree->stack_nodes[side] = cg_bulk_new (guint32, profile->stacks.len);
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    {
      CgSiteId site = profile->stacks.data[i].site;
      guint32 node = is_needed[site] ? site_nodes[site] : CG_NONE;

      if (node == CG_NONE && is_used[i] && unresolved == CG_NONE)
        unresolved = find_unresolved (side_data);
      if (node & NO_NODE_YET)
        node = is_used[i] || node != CG_NONE ? cg_trie_child (
                   &self->trie, CG_NONE, node == CG_NONE ? unresolved : node & ~NO_NODE_YET)
                                             : CG_NONE;
      self->call_tree->stack_nodes[side][i] = node;
    }
  return TRUE;
}

/* Numbers the nodes depth first, leaving out those under which no stack ends. The trie's links are
 * not needed after this, so their memory holds the sizes and the new numbers. */
static void
renumber (TreeBuilder *self, CgCallTree *call_tree)
{
  CgTrieNode *nodes = self->trie.nodes.data;
  guint32 n_old = self->trie.nodes.len;
  guint32 next_root = 0;

#define SIZE(node) nodes[node].first_child
#define NEXT(node) nodes[node].next_sibling
  for (guint32 node = 0; node < n_old; node++)
    SIZE (node) = NEXT (node) = 0;
  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    for (CgStackId i = 0; i < self->aggregate->sides[side].profile->stacks.len; i++)
      if (self->aggregate->sides[side].stack_costs.is_used[i] && nodes != NULL)
        NEXT (self->call_tree->stack_nodes[side][i]) = TRUE;
  for (guint32 node = n_old; node-- > 0;)
    {
      call_tree->n_leaves += NEXT (node);
      SIZE (node) += SIZE (node) > 0 || NEXT (node);
      *(nodes[node].parent != CG_NONE ? &SIZE (nodes[node].parent) : &call_tree->n_nodes) +=
          SIZE (node);
    }

  call_tree->parents = cg_bulk_new (guint32, call_tree->n_nodes);
  call_tree->functions = cg_bulk_new (guint32, call_tree->n_nodes);
  call_tree->ends = cg_bulk_new (guint32, call_tree->n_nodes);
  call_tree->first_leaves = cg_bulk_new (guint32, call_tree->n_nodes + 1);
  for (guint32 node = 0; node < n_old; node++)
    {
      guint32 parent = nodes[node].parent;
      guint32 *next = parent != CG_NONE ? &NEXT (parent) : &next_root;
      guint32 number = *next;

      if (SIZE (node) == 0)
        {
          SIZE (node) = CG_NONE;
          continue;
        }
      *next += SIZE (node);
      call_tree->parents[number] = parent != CG_NONE ? SIZE (parent) : CG_NONE;
      call_tree->functions[number] = nodes[node].key;
      call_tree->ends[number] = *next;
      call_tree->first_leaves[number] = NEXT (node);
      /* From here on, SIZE holds the node's new number and NEXT the number for its next child. */
      SIZE (node) = number;
      NEXT (node) = number + 1;
    }

  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    {
      const CgAggregateSide *side_data = &self->aggregate->sides[side];

      for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
        if (self->call_tree->stack_nodes[side][i] != CG_NONE)
          self->call_tree->stack_nodes[side][i] = SIZE (self->call_tree->stack_nodes[side][i]);
    }
#undef SIZE
#undef NEXT
}

/* On entry, `first_leaves` holds 1 for each node that is a leaf and 0 for the others. */
static void
number_leaves (CgCallTree *call_tree)
{
  guint32 n_leaves = 0;

  call_tree->leaf_nodes = cg_bulk_new (guint32, call_tree->n_leaves + 1);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      guint32 is_leaf = call_tree->first_leaves[node];

      call_tree->first_leaves[node] = n_leaves;
      call_tree->leaf_nodes[n_leaves] = node;
      n_leaves += is_leaf;
    }
  call_tree->first_leaves[call_tree->n_nodes] = n_leaves;
}

static void
accumulate (gint64 *sums, guint32 n_leaves)
{
  sums[0] = 0;
  for (guint32 leaf = 1; leaf <= n_leaves; leaf++)
    sums[leaf] = (guint64) sums[leaf] + sums[leaf - 1];
}

static gboolean
sum_costs (TreeBuilder *self, CgCallTree *call_tree, CgSide side)
{
  const CgAggregate *aggregate = self->aggregate;
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgStackCosts *stack_costs = &side_data->stack_costs;
  g_autofree guint32 *slots = cg_bulk_new (guint32, side_data->profile->stacks.len);
  gboolean has_overflowed = FALSE;

  /* The costs of stacks that were filtered out go to slot 0, which is cleared afterwards. */
  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    {
      slots[i] = stack_costs->is_used[i]
                     ? call_tree->first_leaves[self->call_tree->stack_nodes[side][i]] + 1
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

static gboolean
build (TreeBuilder *self, CgCallTree *call_tree, GCancellable *cancellable, GError **error)
{
  const CgAggregate *aggregate = self->aggregate;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    if (!add_side_to_trie (self, side, cancellable, error))
      return FALSE;

  renumber (self, call_tree);
  cg_trie_clear (&self->trie);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  number_leaves (call_tree);
  if (cg_aggregate_is_comparison (aggregate))
    call_tree->leaf_marks = cg_bulk_new0 (guint8, call_tree->n_leaves);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      if (!sum_costs (self, call_tree, side))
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
cg_call_tree_new (const CgAggregate *aggregate, GCancellable *cancellable, GError **error)
{
  CgCallTree *call_tree = g_new0 (CgCallTree, 1);
  TreeBuilder self = { aggregate, call_tree };

  call_tree->n_metrics = aggregate->metrics.list.len;
  call_tree->spans = g_new0 (gint64 *, call_tree->n_metrics * 2);
  if (!build (&self, call_tree, cancellable, error))
    g_clear_pointer (&call_tree, cg_call_tree_free);
  cg_trie_clear (&self.trie);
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
      g_free (call_tree->stack_nodes[side]);
    }
  for (guint i = 0; i < call_tree->n_metrics * 2; i++)
    g_free (call_tree->spans[i]);
  g_free (call_tree->spans);
  g_free (call_tree->outermost);
  g_free (call_tree->parents);
  g_free (call_tree->functions);
  g_free (call_tree->ends);
  g_free (call_tree->first_leaves);
  g_free (call_tree->leaf_nodes);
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
