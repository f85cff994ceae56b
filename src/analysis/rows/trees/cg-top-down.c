/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/trees/cg-top-down.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/rows/cg-search.h"
#include "analysis/rows/trees/cg-estimate.h"

typedef struct
{
  CgRowSet rows;
  guint32 *nodes;
} Level;

static CgRowSet *level_new (CgAggregate *aggregate, guint32 first, guint32 end);

static void
fill (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const CgCallTree *call_tree = rows->aggregate->call_tree;
  const gint64 *sums = call_tree->sums[side][metric];

  for (guint32 row = 0; row < rows->n; row++)
    {
      guint32 node = ((Level *) rows)->nodes[row];

      column[row] = value == CG_SELF        ? cg_call_tree_get_self (call_tree, sums, node)
                    : value == CG_INCLUSIVE ? cg_call_tree_get_inclusive (call_tree, sums, node)
                                            : cg_call_tree_get_calls (call_tree, side, node);
    }
}

static void
fill_sums (CgRowSet *rows, const gint64 *sums, gint64 *column)
{
  for (guint32 row = 0; row < rows->n; row++)
    column[row] =
        cg_call_tree_get_inclusive (rows->aggregate->call_tree, sums, ((Level *) rows)->nodes[row]);
}

static CgRowSet *
expand (CgRowSet *rows, guint32 row)
{
  guint32 node = ((Level *) rows)->nodes[row];

  return level_new (rows->aggregate, node + 1, rows->aggregate->call_tree->ends[node]);
}

static const CgCallStats *
get_stats (CgRowSet *rows, guint32 row, CgSide side)
{
  const CgCallStats *stats = rows->aggregate->call_tree->stats[side];

  return stats != NULL ? &stats[((Level *) rows)->nodes[row]] : NULL;
}

static gboolean
leads_to (CgRowSet *rows, guint32 row, const CgSearch *search)
{
  return search->reach[((Level *) rows)->nodes[row]] & CG_HIT_BELOW;
}

static void
clear (CgRowSet *rows)
{
  g_free (((Level *) rows)->nodes);
}

static const CgRowSetClass level_class = { .size = sizeof (Level),
                                           .fill = fill,
                                           .fill_sums = fill_sums,
                                           .expand = expand,
                                           .get_stats = get_stats,
                                           .leads_to = leads_to,
                                           .clear = clear };

static CgRowSet *
level_new (CgAggregate *aggregate, guint32 first, guint32 end)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  CgIds nodes = { 0 };
  Level *level;

  for (guint32 node = first; node < end; node = call_tree->ends[node])
    cg_vec_push (&nodes, node);

  level = cg_row_set_new (&level_class, aggregate, nodes.len);
  level->nodes = nodes.data;
  for (guint32 row = 0; row < nodes.len; row++)
    {
      guint32 node = nodes.data[row];

      level->rows.functions[row] = call_tree->functions[node];
      level->rows.flags[row] = cg_call_tree_get_marks (call_tree, node)
                               | (call_tree->ends[node] > node + 1 ? CG_ROW_HAS_CHILDREN : 0);
    }
  return &level->rows;
}

/* The roots are in the order of their nodes, so a node's root is the last that is not after it. */
static guint32
find_root (const Level *roots, guint32 node)
{
  guint32 low = 0;
  guint32 high = roots->rows.n;

  CG_ASSUME (high == 0 || roots->nodes != NULL);
  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      *(roots->nodes[middle] <= node ? &low : &high) = middle;
    }
  return low;
}

static CgRowSet *
mark_truncated_roots (CgRowSet *roots)
{
  const CgAggregate *aggregate = roots->aggregate;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgAggregateSide *side_data = &aggregate->sides[side];

      for (CgStackId stack = 0; stack < side_data->profile->truncated_stacks.len; stack++)
        if (side_data->profile->truncated_stacks.data[stack]
            && side_data->stack_costs.is_used[stack])
          roots->flags[find_root (
              (Level *) roots, aggregate->call_tree->stack_nodes[side][stack])] |= CG_ROW_TRUNCATED;
    }
  return roots;
}

CgRowSet *
cg_top_down_new (CgAggregate *aggregate, GCancellable *cancellable)
{
  if (!cg_aggregate_has_stacks (aggregate))
    return cg_estimate_new (aggregate, CG_TOP_DOWN, cancellable);
  return mark_truncated_roots (level_new (aggregate, 0, aggregate->call_tree->n_nodes));
}
