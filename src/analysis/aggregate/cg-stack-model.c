/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The call model of whole stacks. Its answers are exact: a stack counts once in an inclusive cost,
 * however often it passes the same function or the same pair of functions. */

#include "analysis/aggregate/cg-call-tree.h"
#include "base/cg-cancel.h"
#include "base/containers/cg-map.h"

static void
mark_functions (const CgAggregate *aggregate, guint8 *sides)
{
  const CgCallTree *tree = aggregate->call_tree;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    sides[tree->functions[node]] |= cg_call_tree_get_marks (tree, node) & ~CG_MARK_CHANGED;
}

static void
add_function_costs (const CgAggregate *aggregate, CgValue value, CgSide side, guint metric,
                    const guint32 *rows, gint64 *column)
{
  const CgCallTree *tree = aggregate->call_tree;
  const gint64 *sums = tree->sums[side][metric];

  if (value == CG_SELF)
    for (guint32 leaf = 0; leaf < tree->n_leaves; leaf++)
      column[rows[tree->functions[tree->leaf_nodes[leaf]]]] += sums[leaf + 1] - sums[leaf];
  else if (value == CG_INCLUSIVE)
    for (const guint32 *node = cg_call_tree_get_outermost (aggregate); *node != CG_NONE; node++)
      column[rows[tree->functions[*node]]] += cg_call_tree_get_inclusive (tree, sums, *node);
  else if (tree->stats[side] != NULL)
    for (guint32 node = 0; node < tree->n_nodes; node++)
      column[rows[tree->functions[node]]] += tree->stats[side][node].count;
}

static void
add_group_totals (const CgAggregate *aggregate, CgSide side, guint metric, const guint32 *groups,
                  guint32 n_groups, gint64 *column)
{
  const CgCallTree *tree = aggregate->call_tree;
  g_autofree guint32 *open_until = cg_bulk_new0 (guint32, n_groups);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 group = groups[tree->functions[node]];

      if (node < open_until[group])
        continue;
      open_until[group] = tree->ends[node];
      column[group] += cg_call_tree_get_inclusive (tree, tree->sums[side][metric], node);
    }
}

static void
each_call (const CgAggregate *aggregate, CgFunctionId caller, CgFunctionId callee,
           CgCallPartFunc visit, gpointer data, GCancellable *cancellable)
{
  const CgCallTree *tree = aggregate->call_tree;
  g_autofree gint64 *costs = g_new (gint64, aggregate->n_columns);
  g_auto (CgMap) pairs = { 0 };
  g_auto (CgIds) open_until = { 0 };

  for (guint32 node = 0; node < tree->n_nodes && !cg_is_cancelled_at (cancellable, node); node++)
    {
      CgCallPart part = { .callee = tree->functions[node] };
      guint32 pair;

      if ((callee != CG_NONE && part.callee != callee) || tree->parents[node] == CG_NONE)
        continue;
      part.caller = tree->functions[tree->parents[node]];
      if (caller != CG_NONE && part.caller != caller)
        continue;

      pair = cg_map_intern (&pairs, cg_pair (part.caller, part.callee), open_until.len);
      cg_vec_extend (&open_until, (gsize) pair + 1, 0);
      if (node >= open_until.data[pair])
        {
          open_until.data[pair] = tree->ends[node];
          part.costs = costs;
        }
      for (; part.side < aggregate->n_sides; part.side++)
        {
          if (!(cg_call_tree_get_marks (tree, node) & 1 << part.side))
            continue;
          for (guint metric = 0; metric < aggregate->n_columns && part.costs != NULL; metric++)
            costs[metric] = cg_call_tree_get_inclusive (tree, tree->sums[part.side][metric], node);
          part.count = cg_call_tree_get_calls (tree, part.side, node);
          visit (&part, data);
        }
    }
}

static void
each_own_cost (const CgAggregate *aggregate, CgSide side, guint metric, CgOwnCostFunc visit,
               gpointer data)
{
  const CgCallTree *tree = aggregate->call_tree;

  for (guint32 leaf = 0; leaf < tree->n_leaves; leaf++)
    {
      gint64 cost = cg_call_tree_get_leaf_cost (aggregate, side, metric, leaf);

      if (cost != 0)
        visit (tree->leaf_nodes[leaf], tree->functions[tree->leaf_nodes[leaf]], cost, data);
    }
}

static guint8 *
find_reach (const CgAggregate *aggregate, const guint8 *hits)
{
  const CgCallTree *tree = aggregate->call_tree;
  guint8 *reach = cg_bulk_new0 (guint8, tree->n_nodes);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 parent = tree->parents[node];

      if (parent != CG_NONE && (reach[parent] || hits[tree->functions[parent]]))
        reach[node] = CG_HIT_ABOVE;
    }
  for (guint32 node = tree->n_nodes; node-- > 0;)
    if (tree->parents[node] != CG_NONE
        && ((reach[node] & CG_HIT_BELOW) || hits[tree->functions[node]]))
      reach[tree->parents[node]] |= CG_HIT_BELOW;
  return reach;
}

static gint64
sum_hits (const CgAggregate *aggregate, const guint8 *hits, const guint8 *reach, CgSide side,
          guint metric)
{
  const CgCallTree *tree = aggregate->call_tree;
  gint64 sum = 0;

  for (guint32 node = 0; node < tree->n_nodes;)
    {
      gboolean is_hit = hits[tree->functions[node]];

      if (is_hit)
        sum += cg_call_tree_get_inclusive (tree, tree->sums[side][metric], node);
      node = !is_hit && (reach[node] & CG_HIT_BELOW) ? node + 1 : tree->ends[node];
    }
  return sum;
}

static guint32
find_cycle (const CgAggregate *aggregate, CgSide side, CgFunctionId function)
{
  return CG_NONE;
}

static gint64
get_cap (const CgAggregate *aggregate, CgSide side, guint metric)
{
  return G_MAXINT64;
}

const CgCallModel cg_stack_model = {
  .has_stacks = TRUE,
  .mark_functions = mark_functions,
  .add_function_costs = add_function_costs,
  .add_group_totals = add_group_totals,
  .each_call = each_call,
  .each_own_cost = each_own_cost,
  .find_reach = find_reach,
  .sum_hits = sum_hits,
  .find_cycle = find_cycle,
  .get_cap = get_cap,
};
