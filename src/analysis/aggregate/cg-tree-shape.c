/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-tree-shape.h"

#include "analysis/aggregate/cg-kept-shape.h"

/* Numbers the nodes depth first, leaving out those under which no stack ends. The trie's links are
 * not needed after this, so their memory holds the sizes and the new numbers. */
static void
renumber (CgCallTree *call_tree, const CgAggregate *aggregate, CgTrie *trie)
{
  CgTrieNode *nodes = trie->nodes.data;
  guint32 n_old = trie->nodes.len;
  guint32 next_root = 0;

#define SIZE(node) nodes[node].first_child
#define NEXT(node) nodes[node].next_sibling
  for (guint32 node = 0; node < n_old; node++)
    SIZE (node) = NEXT (node) = 0;
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    for (CgStackId i = 0; i < aggregate->sides[side].profile->stacks.len; i++)
      if (aggregate->sides[side].stack_costs.is_used[i] && nodes != NULL)
        NEXT (call_tree->stack_nodes[side][i]) = TRUE;
  for (guint32 node = n_old; node-- > 0;)
    {
      call_tree->n_leaves += NEXT (node);
      SIZE (node) += SIZE (node) > 0 || NEXT (node);
      *(nodes[node].parent != CG_NONE ? &SIZE (nodes[node].parent) : &call_tree->n_nodes) +=
          SIZE (node);
    }

  call_tree->parents = cg_bulk_new_prepared (guint32, call_tree->n_nodes);
  call_tree->functions = cg_bulk_new_prepared (guint32, call_tree->n_nodes);
  call_tree->ends = cg_bulk_new_prepared (guint32, call_tree->n_nodes);
  call_tree->first_leaves = cg_bulk_new_prepared (guint32, call_tree->n_nodes + 1);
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

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgAggregateSide *side_data = &aggregate->sides[side];

      for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
        if (call_tree->stack_nodes[side][i] != CG_NONE && nodes != NULL)
          call_tree->stack_nodes[side][i] = SIZE (call_tree->stack_nodes[side][i]);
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

gboolean
cg_tree_shape_build (CgCallTree *call_tree, const CgAggregate *aggregate, CgSiteMerge *merge,
                     GError **error)
{
  if (!cg_kept_shape_derive (call_tree, aggregate))
    {
      g_auto (CgTrie) trie = { 0 };

      if (!cg_site_merge_finish (merge, &trie, call_tree->stack_nodes, error))
        return FALSE;
      renumber (call_tree, aggregate, &trie);
    }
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
