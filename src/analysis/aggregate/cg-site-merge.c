/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-site-merge.h"

#include "analysis/aggregate/cg-kept-shape.h"
#include "analysis/aggregate/cg-stack-costs.h"
#include "base/cg-cancel.h"

/* A site has no node while every frame from the root to it is hidden. In place of a node it
 * holds this bit together with the outermost hidden function, which takes the cost if a stack
 * ends there. CG_NONE has this bit too. */
#define NO_NODE_YET (1U << 31)
#define PASSED_OVER (CG_NONE - 1)

/* Inline chains can make one site thousands of nodes. The early merge stops at this many for each
 * site, since it does not know yet whether they have any cost. */
#define MAX_EARLY_NODES_PER_SITE 4

struct _CgSiteMerge
{
  const CgAggregate *aggregate;
  CgTrie trie;
  CgSiteId n_merged[2];    /* by side: how many sites are done */
  guint32 *site_nodes[2];  /* while a side is partly done */
  guint32 *stack_nodes[2]; /* once it is done */

  GThread *thread; /* of the early merge, or NULL */
  CgCancelLink stop;
};

static guint32
enter_frame (CgSiteMerge *self, const CgAggregateSide *side_data, guint32 node,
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
find_plain_frames (const CgSiteMerge *self, const CgAggregateSide *side_data)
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

/* Goes on with the side's sites. @is_needed tells which to merge, and is NULL for all. This stops
 * once the trie has more than @max_nodes. Having reached the end, it sets each stack's node, or the
 * NO_NODE_YET value of its site. */
static void
merge_side (CgSiteMerge *self, CgSide side, const guint8 *is_needed, gsize max_nodes,
            GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  const CgSite *sites = profile->sites.data;
  g_autofree CgFunctionId *plain = find_plain_frames (self, side_data);
  guint32 *site_nodes = self->site_nodes[side] ?: cg_bulk_new (guint32, profile->sites.len);

  self->site_nodes[side] = site_nodes;
  for (CgSiteId site = self->n_merged[side]; site < profile->sites.len; site++)
    {
      guint32 node = sites[site].parent != CG_NONE ? site_nodes[sites[site].parent] : CG_NONE;

      if (cg_is_cancelled_at (cancellable, site) || self->trie.nodes.len > max_nodes)
        {
          self->n_merged[side] = site;
          return;
        }
      if (is_needed != NULL && !is_needed[site])
        site_nodes[site] = CG_NONE;
      else if (G_LIKELY (plain[sites[site].frame] != CG_NONE && !(node & NO_NODE_YET)))
        site_nodes[site] = plain[sites[site].frame] == PASSED_OVER
                               ? node
                               : cg_trie_child (&self->trie, node, plain[sites[site].frame]);
      else
        site_nodes[site] =
            enter_frame (self, side_data, node, &profile->frames.data[sites[site].frame]);
    }

  self->stack_nodes[side] = cg_bulk_new (guint32, profile->stacks.len);
  for (CgStackId i = 0; i < profile->stacks.len; i++)
    self->stack_nodes[side][i] = site_nodes[profile->stacks.data[i].site];
  g_clear_pointer (&self->site_nodes[side], g_free);
}

/* A stack that has no shown frame ends at a root of its own. */
static void
place_rootless_stacks (CgSiteMerge *self, CgSide side)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  guint32 *nodes = self->stack_nodes[side];
  CgFunctionId unresolved = CG_NONE;

  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    if (nodes[i] == CG_NONE && side_data->stack_costs.is_used[i])
      {
        if (unresolved == CG_NONE)
          unresolved = find_unresolved (side_data);
        nodes[i] = cg_trie_child (&self->trie, CG_NONE, unresolved);
      }
    else if (nodes[i] != CG_NONE && (nodes[i] & NO_NODE_YET))
      nodes[i] = cg_trie_child (&self->trie, CG_NONE, nodes[i] & ~NO_NODE_YET);
}

/* If memory runs short, this only stops. The caller's watch then decides whether the sites that are
 * needed fit. */
static gpointer
merge_early (gpointer data)
{
  CgSiteMerge *self = data;
  CgMemoryWatch watch;
  gsize max_nodes = 0;

  cg_memory_watch_begin (&watch, CG_MARGIN_TO_USE, self->stop.cancellable);
  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    {
      max_nodes += MAX_EARLY_NODES_PER_SITE * self->aggregate->sides[side].profile->sites.len;
      merge_side (self, side, NULL, max_nodes, watch.cancellable);
    }
  cg_memory_watch_end (&watch, NULL);
  return NULL;
}

CgSiteMerge *
cg_site_merge_start (const CgAggregate *aggregate, GCancellable *cancellable)
{
  CgSiteMerge *self = g_new0 (CgSiteMerge, 1);

  self->aggregate = aggregate;
  self->stop = cg_cancel_link (cancellable);
  if (cg_kept_shape_is_wanted (aggregate))
    {
      cg_memory_count_from_here ();
      self->thread = g_thread_new ("merge", merge_early, self);
    }
  return self;
}

gboolean
cg_site_merge_finish (CgSiteMerge *self, CgTrie *trie, guint32 *stack_nodes[2], GError **error)
{
  GCancellable *cancellable = self->stop.cancellable;

  g_clear_pointer (&self->thread, g_thread_join);
  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    if (self->stack_nodes[side] == NULL)
      {
        g_autofree guint8 *is_needed = cg_stack_costs_find_sites (&self->aggregate->sides[side]);

        merge_side (self, side, is_needed, G_MAXSIZE, cancellable);
      }
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  for (CgSide side = 0; side < self->aggregate->n_sides; side++)
    {
      place_rootless_stacks (self, side);
      stack_nodes[side] = g_steal_pointer (&self->stack_nodes[side]);
    }
  *trie = self->trie;
  self->trie = (CgTrie){ 0 };
  return TRUE;
}

void
cg_site_merge_free (CgSiteMerge *self)
{
  g_cancellable_cancel (self->stop.cancellable);
  g_clear_pointer (&self->thread, g_thread_join);
  cg_cancel_link_clear (&self->stop);
  cg_trie_clear (&self->trie);
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      g_free (self->site_nodes[side]);
      g_free (self->stack_nodes[side]);
    }
  g_free (self);
}
