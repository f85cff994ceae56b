#include "analysis/cg-stacks.h"

#include "analysis/cg-function-filters.h"
#include "analysis/cg-tally.h"
#include "base/cg-trie.h"
#include "model/cg-units.h"

/* While all frames of a site are hidden it has no node, and holds this bit with the outermost of
 * them: the function that takes the cost if the stack ends there. CG_NONE has the bit too. */
#define NO_NODE_YET (1U << 31)
#define PASSED_OVER (CG_NONE - 1)

typedef struct
{
  CgMerged *merged;
  CgTrie trie;
  CgTally tallies[2];
} Merger;

static guint32
enter_frame (Merger *self, const CgPart *part, guint32 node, const CgFrame *frame)
{
  CG_FOR_EACH_SYMBOL (symbol, part->profile, frame)
    {
      CgFunctionId function = part->joined[symbol->function];

      if (symbol->flags & CG_SYMBOL_ROOT)
        node = CG_NONE;
      if (!cg_symbol_is_shown (self->merged, part, symbol))
        {
          if (node == CG_NONE && !(symbol->flags & CG_SYMBOL_SKIPPED))
            node = NO_NODE_YET | function;
        }
      else if (node & NO_NODE_YET)
        node = cg_trie_child (&self->trie, CG_NONE, function);
      else if (!self->merged->query->collapses_recursion
               || self->trie.nodes.data[node].key != function)
        node = cg_trie_child (&self->trie, node, function);
    }
  return node;
}

/* For each frame: its function if it is one plain symbol, PASSED_OVER if it is one that does not
 * show, and else CG_NONE. */
static CgFunctionId *
find_plain_frames (const Merger *self, const CgPart *part)
{
  const CgProfile *profile = part->profile;
  CgFunctionId *plain = cg_bulk_new_ids (profile->frames.len);

  for (CgFrameId i = 0; i < profile->frames.len && !self->merged->query->collapses_recursion; i++)
    {
      const CgSymbol *symbol = profile->frames.data[i].n_symbols == 1
                                   ? cg_profile_get_symbols (profile, &profile->frames.data[i])
                                   : NULL;

      if (symbol != NULL && !(symbol->flags & CG_SYMBOL_ROOT))
        plain[i] = cg_symbol_is_shown (self->merged, part, symbol) ? part->joined[symbol->function]
                                                                   : PASSED_OVER;
    }
  return plain;
}

/* What a stack is charged to when nothing is left of it but allocators. */
static CgFunctionId
find_unresolved (const CgPart *part)
{
  for (CgFunctionId i = 0; i < part->profile->functions.len; i++)
    {
      const CgFunction *function = &part->profile->functions.data[i];

      if (function->module == CG_NO_STRING
          && g_str_equal (cg_profile_string (part->profile, function->name),
                          CG_UNRESOLVED_FUNCTION))
        return part->joined[i];
    }
  return part->joined[0];
}

/* Sets the side's `stack_nodes` to nodes of the trie. */
static gboolean
graft (Merger *self, CgSide side, GCancellable *cancellable, GError **error)
{
  CgPart *part = &self->merged->sides[side];
  const CgProfile *profile = part->profile;
  const CgSite *sites = profile->sites.data;
  const guint8 *is_used = self->tallies[side].is_used;
  g_autofree CgFunctionId *plain = find_plain_frames (self, part);
  g_autofree guint8 *is_needed = cg_tally_find_sites (&self->tallies[side], profile);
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
        site_nodes[site] = enter_frame (self, part, node, &profile->frames.data[sites[site].frame]);
    }

  part->stack_nodes = cg_bulk_new (guint32, profile->stacks.len);
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    {
      CgSiteId site = profile->stacks.data[i].site;
      guint32 node = is_needed[site] ? site_nodes[site] : CG_NONE;

      if (node == CG_NONE && is_used[i] && unresolved == CG_NONE)
        unresolved = find_unresolved (part);
      if (node & NO_NODE_YET)
        node = is_used[i] || node != CG_NONE ? cg_trie_child (
                   &self->trie, CG_NONE, node == CG_NONE ? unresolved : node & ~NO_NODE_YET)
                                             : CG_NONE;
      part->stack_nodes[i] = node;
    }
  return TRUE;
}

/* Numbers the nodes depth first, leaving out those under which no stack ends. The trie's links are
 * no longer needed, so their memory holds the sizes and the new numbers. */
static void
renumber (Merger *self, CgStacks *stacks)
{
  CgTrieNode *nodes = self->trie.nodes.data;
  guint32 n_old = self->trie.nodes.len;
  guint32 next_root = 0;

#define SIZE(node) nodes[node].first_child
#define NEXT(node) nodes[node].next_sibling
  for (guint32 node = 0; node < n_old; node++)
    SIZE (node) = NEXT (node) = 0;
  for (CgSide side = 0; side < self->merged->n_sides; side++)
    for (CgStackId i = 0; i < self->merged->sides[side].profile->stacks.len; i++)
      if (self->tallies[side].is_used[i])
        NEXT (self->merged->sides[side].stack_nodes[i]) = TRUE;
  for (guint32 node = n_old; node-- > 0;)
    {
      stacks->n_leaves += NEXT (node);
      SIZE (node) += SIZE (node) > 0 || NEXT (node);
      *(nodes[node].parent != CG_NONE ? &SIZE (nodes[node].parent) : &stacks->n_nodes) +=
          SIZE (node);
    }

  stacks->parents = cg_bulk_new (guint32, stacks->n_nodes);
  stacks->functions = cg_bulk_new (guint32, stacks->n_nodes);
  stacks->ends = cg_bulk_new (guint32, stacks->n_nodes);
  stacks->first_leaves = cg_bulk_new (guint32, stacks->n_nodes + 1);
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
      stacks->parents[number] = parent != CG_NONE ? SIZE (parent) : CG_NONE;
      stacks->functions[number] = nodes[node].key;
      stacks->ends[number] = *next;
      stacks->first_leaves[number] = NEXT (node);
      /* From here on: the node's number, and that of its next child. */
      SIZE (node) = number;
      NEXT (node) = number + 1;
    }

  for (CgSide side = 0; side < self->merged->n_sides; side++)
    {
      CgPart *part = &self->merged->sides[side];

      for (CgStackId i = 0; i < part->profile->stacks.len; i++)
        if (part->stack_nodes[i] != CG_NONE)
          part->stack_nodes[i] = SIZE (part->stack_nodes[i]);
    }
#undef SIZE
#undef NEXT
}

/* `first_leaves` comes with 1 for each node that is a leaf. */
static void
number_leaves (CgStacks *stacks)
{
  guint32 n_leaves = 0;

  stacks->leaf_nodes = cg_bulk_new (guint32, stacks->n_leaves + 1);
  for (guint32 node = 0; node < stacks->n_nodes; node++)
    {
      guint32 is_leaf = stacks->first_leaves[node];

      stacks->first_leaves[node] = n_leaves;
      stacks->leaf_nodes[n_leaves] = node;
      n_leaves += is_leaf;
    }
  stacks->first_leaves[stacks->n_nodes] = n_leaves;
}

static gboolean
sum_costs (Merger *self, CgStacks *stacks, CgSide side)
{
  CgPart *part = &self->merged->sides[side];
  CgTally *tally = &self->tallies[side];
  g_autofree guint32 *slots = cg_bulk_new (guint32, part->profile->stacks.len);
  gboolean has_overflowed = FALSE;

  /* The costs of stacks that were filtered out go to slot 0, which is cleared afterwards. */
  for (CgStackId i = 0; i < part->profile->stacks.len; i++)
    {
      slots[i] = tally->is_used[i] ? stacks->first_leaves[part->stack_nodes[i]] + 1 : 0;
      if (stacks->leaf_marks != NULL && slots[i] > 0)
        stacks->leaf_marks[slots[i] - 1] |= 1 << side;
    }

  stacks->sums[side] = g_new0 (gint64 *, self->merged->metrics.n_real + 1);
  for (guint metric = 0; metric < self->merged->metrics.n_real; metric++)
    {
      CgNumbers column = cg_costs_get_column (&tally->costs, part->columns[metric]);
      gint64 *sums = stacks->sums[side][metric] = cg_bulk_new0 (gint64, stacks->n_leaves + 1);
      guint64 magnitude = 0;
      gint64 bound = 0;

      /* Lines add up the stacks in other groups, so the sum of any of them must fit. */
      for (gsize i = 0; i < column.len; i++)
        {
          has_overflowed |= __builtin_add_overflow (
              bound, slots[i] > 0 ? cg_magnitude (column.data[i]) : 0, &bound);
          sums[slots[i]] = (guint64) sums[slots[i]] + column.data[i];
        }
      if (column.len > 0)
        cg_vec_clear (&tally->costs.columns.data[part->columns[metric]]);

      sums[0] = 0;
      for (guint32 leaf = 1; leaf <= stacks->n_leaves; leaf++)
        {
          magnitude += cg_magnitude (sums[leaf]);
          sums[leaf] = (guint64) sums[leaf] + sums[leaf - 1];
        }
      if (!part->profile->is_graph)
        {
          part->totals[metric] = sums[stacks->n_leaves];
          part->magnitudes[metric] = magnitude;
        }
    }
  return !has_overflowed;
}

static void
mark_changes (const CgMerged *merged, CgStacks *stacks)
{
  for (guint metric = 0; metric < merged->metrics.n_real; metric++)
    {
      const gint64 *after = stacks->sums[CG_AFTER][metric];
      const gint64 *before = stacks->sums[CG_BEFORE][metric];

      for (guint32 leaf = 0; leaf < stacks->n_leaves; leaf++)
        {
          gint64 old = before[leaf + 1] - before[leaf];

          if (after[leaf + 1] - after[leaf]
              != (merged->query->normalizes ? cg_merged_scale (merged, CG_BEFORE, metric, old)
                                            : old))
            stacks->leaf_marks[leaf] |= CG_MARK_CHANGED;
        }
    }

  stacks->node_marks = cg_bulk_new0 (guint8, stacks->n_nodes);
  for (guint32 node = 0; node < stacks->n_nodes
                         && (stacks->stats[CG_AFTER] != NULL || stacks->stats[CG_BEFORE] != NULL);
       node++)
    if (cg_stacks_get_calls (stacks, CG_AFTER, node)
        != cg_stacks_get_calls (stacks, CG_BEFORE, node))
      stacks->node_marks[node] = CG_MARK_CHANGED;
  for (guint32 leaf = 0; leaf < stacks->n_leaves; leaf++)
    {
      guint8 *marks = &stacks->node_marks[stacks->leaf_nodes[leaf]];

      *marks = stacks->leaf_marks[leaf] |= *marks;
    }
  for (guint32 node = stacks->n_nodes; node-- > 0;)
    if (stacks->parents[node] != CG_NONE)
      stacks->node_marks[stacks->parents[node]] |= stacks->node_marks[node];
}

static gboolean
build (Merger *self, CgStacks *stacks, GCancellable *cancellable, GError **error)
{
  CgMerged *merged = self->merged;

  if (!cg_function_filters_apply (merged, error))
    return FALSE;
  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      if (!cg_tally_init (&self->tallies[side], merged, side))
        return cg_fail_overflow (error);
      merged->sides[side].peak_time = self->tallies[side].peak_time;
      merged->sides[side].suppressions = g_steal_pointer (&self->tallies[side].suppressions);
      g_ptr_array_extend_and_steal (merged->warnings,
                                    g_steal_pointer (&self->tallies[side].warnings));
      if (g_cancellable_set_error_if_cancelled (cancellable, error)
          || !graft (self, side, cancellable, error))
        return FALSE;
    }

  renumber (self, stacks);
  cg_trie_clear (&self->trie);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  number_leaves (stacks);
  if (cg_merged_is_comparison (merged))
    stacks->leaf_marks = cg_bulk_new0 (guint8, stacks->n_leaves);
  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      if (!sum_costs (self, stacks, side))
        return cg_fail_overflow (error);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (merged->sides[side].profile->calls.len > 0)
        stacks->stats[side] = cg_call_stats_collect (&merged->sides[side], stacks);
    }
  if (cg_merged_is_comparison (merged))
    mark_changes (merged, stacks);
  return TRUE;
}

CgStacks *
cg_stacks_new (CgMerged *merged, GCancellable *cancellable, GError **error)
{
  CgStacks *stacks = g_new0 (CgStacks, 1);
  Merger self = { merged };

  stacks->n_metrics = merged->metrics.list.len;
  stacks->spans = g_new0 (gint64 *, stacks->n_metrics * 2);
  if (!build (&self, stacks, cancellable, error))
    g_clear_pointer (&stacks, cg_stacks_free);
  cg_trie_clear (&self.trie);
  cg_tally_clear (&self.tallies[CG_AFTER]);
  cg_tally_clear (&self.tallies[CG_BEFORE]);
  return stacks;
}

void
cg_stacks_free (CgStacks *stacks)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      cg_columns_free (stacks->sums[side]);
      g_free (stacks->stats[side]);
    }
  for (guint i = 0; i < stacks->n_metrics * 2; i++)
    g_free (stacks->spans[i]);
  g_free (stacks->spans);
  g_free (stacks->parents);
  g_free (stacks->functions);
  g_free (stacks->ends);
  g_free (stacks->first_leaves);
  g_free (stacks->leaf_nodes);
  g_free (stacks->node_marks);
  g_free (stacks->leaf_marks);
  g_free (stacks);
}

static inline guint64
get_side_cost (const CgMerged *merged, CgSide side, guint metric, guint32 leaf)
{
  gint64 **sums = merged->stacks->sums[side];

  return cg_merged_weigh (merged, side, metric, real, sums[real][leaf + 1] - sums[real][leaf]);
}

gint64
cg_stacks_get_leaf_cost (const CgMerged *merged, CgSide side, guint metric, guint32 leaf)
{
  if (side != CG_NET)
    return get_side_cost (merged, side, metric, leaf);
  return get_side_cost (merged, CG_AFTER, metric, leaf)
         - get_side_cost (merged, CG_BEFORE, metric, leaf);
}

static const gint64 *
get_running_sizes (const CgMerged *merged, guint metric, gboolean is_change)
{
  CgStacks *stacks = merged->stacks;
  gint64 **slot = &stacks->spans[metric * 2 + is_change];

  if (g_once_init_enter (slot))
    {
      gint64 *sums = cg_bulk_new (gint64, stacks->n_leaves + 1);

      sums[0] = 0;
      for (guint32 leaf = 0; leaf < stacks->n_leaves; leaf++)
        {
          guint64 after = get_side_cost (merged, CG_AFTER, metric, leaf);
          guint64 before = get_side_cost (merged, CG_BEFORE, metric, leaf);
          guint64 size = is_change ? cg_magnitude (after - before)
                                   : MAX (cg_magnitude (after), cg_magnitude (before));

          sums[leaf + 1] = MIN (sums[leaf] + size, G_MAXINT64);
        }
      g_once_init_leave (slot, sums);
    }
  return *slot;
}

const gint64 *
cg_stacks_get_spans (const CgMerged *merged, guint metric)
{
  return get_running_sizes (merged, metric, FALSE);
}

const gint64 *
cg_stacks_get_changes (const CgMerged *merged, guint metric)
{
  return get_running_sizes (merged, metric, TRUE);
}

guint32 *
cg_stacks_find_depths (const CgStacks *stacks)
{
  guint32 *depths = cg_bulk_new (guint32, stacks->n_nodes);

  for (guint32 node = 0; node < stacks->n_nodes; node++)
    depths[node] = stacks->parents[node] != CG_NONE ? depths[stacks->parents[node]] + 1 : 0;
  return depths;
}

void
cg_stacks_get_path (const CgStacks *stacks, guint32 node, CgIds *path)
{
  gsize depth = 0;

  for (guint32 at = node; at != CG_NONE; at = stacks->parents[at])
    depth++;
  cg_vec_reserve (path, depth);
  path->len = depth;
  for (guint32 at = node; depth > 0; at = stacks->parents[at])
    path->data[--depth] = stacks->functions[at];
}
