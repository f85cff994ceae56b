/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-tree-shape.h"

#include "analysis/aggregate/cg-kept-shape.h"
#include "analysis/aggregate/cg-stack-costs.h"
#include "base/containers/cg-trie.h"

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
add_side_to_trie (TreeBuilder *self, CgSide side, GCancellable *cancellable)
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
        return FALSE;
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

static gboolean
build_from_sites (CgCallTree *call_tree, const CgAggregate *aggregate, GCancellable *cancellable)
{
  TreeBuilder self = { aggregate, call_tree };
  gboolean is_whole = TRUE;

  for (CgSide side = 0; side < aggregate->n_sides && is_whole; side++)
    is_whole = add_side_to_trie (&self, side, cancellable);
  if (is_whole)
    renumber (&self, call_tree);
  cg_trie_clear (&self.trie);
  return is_whole;
}

gboolean
cg_tree_shape_build (CgCallTree *call_tree, const CgAggregate *aggregate, GCancellable *cancellable)
{
  if ((!cg_kept_shape_derive (call_tree, aggregate)
       && !build_from_sites (call_tree, aggregate, cancellable))
      || g_cancellable_is_cancelled (cancellable))
    return FALSE;
  number_leaves (call_tree);
  cg_kept_shape_offer (call_tree, aggregate);
  return TRUE;
}

void
cg_tree_shape_clear (CgCallTree *call_tree)
{
  if (!call_tree->borrows_shape)
    {
      g_free (call_tree->parents);
      g_free (call_tree->functions);
      g_free (call_tree->ends);
      g_free (call_tree->stack_nodes[CG_AFTER]);
      g_free (call_tree->stack_nodes[CG_BEFORE]);
    }
  g_free (call_tree->first_leaves);
  g_free (call_tree->leaf_nodes);
}
