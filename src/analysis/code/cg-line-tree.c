/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-line-tree.h"

#include "analysis/aggregate/cg-aggregate.h"
#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-stack-costs.h"
#include "base/cg-cancel.h"

void
cg_line_tree_init (CgLineTree *tree, CgAggregate *aggregate)
{
  *tree = (CgLineTree){ aggregate, .costs = g_new0 (CgNumbers, 2 * aggregate->metrics.list.len) };
}

void
cg_line_tree_clear (CgLineTree *tree)
{
  for (gsize i = 0; i < 2 * tree->aggregate->metrics.list.len; i++)
    cg_vec_clear (&tree->costs[i]);
  g_free (tree->costs);
  cg_vec_clear (&tree->locations);
  cg_index_clear (&tree->location_index);
  cg_trie_clear (&tree->trie);
}

guint32
cg_line_tree_enter (CgLineTree *tree, guint32 parent, CgFunctionId function, const char *file,
                    guint32 line)
{
  CgLocation location = { function, line, line != 0 ? file : NULL };

  return cg_trie_child (
      &tree->trie, parent,
      cg_index_intern_record (&tree->location_index, &tree->locations, &location, sizeof location));
}

void
cg_line_tree_add_cost (CgLineTree *tree, CgSide side, guint metric, guint32 node, gint64 cost)
{
  CgNumbers *column = cg_line_tree_get_column (tree, side, metric);

  if (cost == 0)
    return;
  cg_vec_extend (column, (gsize) node + 1, 0);
  column->data[node] = (guint64) column->data[node] + cost;
}

gboolean
cg_line_tree_has_negatives (const CgLineTree *tree, guint metric)
{
  for (CgSide side = 0; side < tree->aggregate->n_sides; side++)
    for (guint32 node = 0; node < tree->trie.nodes.len; node++)
      if (cg_line_tree_get_cost (tree, side, metric, node) < 0)
        return TRUE;
  return FALSE;
}

/* Shows the same frames as the call tree does. */
static guint32
enter_frame (CgLineTree *tree, const CgAggregateSide *side_data, guint32 node, const CgFrame *frame)
{
  CG_FOR_EACH_SYMBOL (symbol, side_data->profile, frame)
    {
      CgFunctionId function = side_data->joined[symbol->function];

      if (symbol->flags & CG_SYMBOL_ROOT)
        node = CG_NONE;
      if (!cg_symbol_is_shown (tree->aggregate, side_data, symbol))
        continue;
      node = cg_line_tree_enter (
          tree, node, function, cg_profile_string (side_data->profile, symbol->file), symbol->line);
    }
  return node;
}

/* Returns the node of each stack that is used, or NULL if it is cancelled. */
static guint32 *
find_stack_nodes (CgLineTree *tree, CgSide side, GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &tree->aggregate->sides[side];
  const CgCallTree *call_tree = tree->aggregate->call_tree;
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  g_autofree guint8 *is_needed = cg_stack_costs_find_sites (side_data);
  g_autofree guint32 *site_nodes = cg_bulk_new_ids (profile->sites.len);
  guint32 *nodes;

  for (CgSiteId id = 0; id < profile->sites.len; id++)
    {
      const CgSite *site = &profile->sites.data[id];

      if (cg_is_cancelled_at (cancellable, id))
        return NULL;
      if (is_needed[id])
        site_nodes[id] = enter_frame (tree, side_data,
                                      site->parent != CG_NONE ? site_nodes[site->parent] : CG_NONE,
                                      &profile->frames.data[site->frame]);
    }

  nodes = cg_bulk_new (guint32, profile->stacks.len);
  for (CgStackId stack = 0; stack < profile->stacks.len; stack++)
    {
      nodes[stack] = site_nodes[profile->stacks.data[stack].site];
      /* If all the stack's frames are hidden, its cost goes to the function that the call tree
       * chose. */
      if (nodes[stack] == CG_NONE && side_data->stack_costs.is_used[stack])
        nodes[stack] = cg_line_tree_enter (
            tree, CG_NONE, call_tree->functions[call_tree->stack_nodes[side][stack]], NULL, 0);
    }
  return nodes;
}

/* Turns the unscaled sums of the real metrics into scaled costs in all metrics. It goes
 * backwards, so that the derived metrics are worked out before the real ones that they use are
 * scaled. With runs, what is lost in rounding one node's mean is carried over to the next. */
static void
weigh_costs (CgLineTree *tree, CgSide side)
{
  const CgAggregate *aggregate = tree->aggregate;

  for (guint metric = aggregate->metrics.list.len; metric-- > 0;)
    {
      gboolean carries = cg_aggregate_has_runs (aggregate) && metric < aggregate->metrics.n_real;
      gint64 sum = 0;

      for (guint32 node = 0; node < tree->trie.nodes.len; node++)
        {
          gint64 unscaled = cg_line_tree_get_cost (tree, side, metric, node);
          guint64 cost = cg_aggregate_weigh (aggregate, side, metric, real,
                                             sum + cg_line_tree_get_cost (tree, side, real, node))
                         - cg_aggregate_weigh (aggregate, side, metric, real, sum);

          cg_line_tree_add_cost (tree, side, metric, node, cost - unscaled);
          sum += carries ? unscaled : 0;
        }
    }
}

void
cg_line_tree_add_recorded (CgLineTree *tree, CgSide side, GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &tree->aggregate->sides[side];
  g_autofree guint32 *nodes = find_stack_nodes (tree, side, cancellable);

  if (nodes == NULL)
    return;
  for (guint metric = 0; metric < tree->aggregate->metrics.n_real; metric++)
    {
      CgNumbers column =
          cg_costs_get_column (&side_data->stack_costs.costs, side_data->columns[metric]);

      for (CgStackId stack = 0; stack < column.len; stack++)
        if (side_data->stack_costs.is_used[stack])
          cg_line_tree_add_cost (tree, side, metric, nodes[stack], column.data[stack]);
    }
  weigh_costs (tree, side);
}

void
cg_line_tree_add_all (CgLineTree *tree, GCancellable *cancellable)
{
  for (CgSide side = 0; side < tree->aggregate->n_sides; side++)
    if (cg_aggregate_has_stacks (tree->aggregate))
      cg_line_tree_add_recorded (tree, side, cancellable);
    else
      cg_line_tree_add_estimated (tree, side, 0, tree->aggregate->metrics.list.len, TRUE,
                                  cancellable);
}
