/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The whole bottom-up tree can be many times the size of the top-down one, so it is never built. A
 * row is a set of cursors into the call tree, and expanding it moves each one to its caller. */

#include "analysis/rows/trees/cg-bottom-up.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/rows/cg-search.h"
#include "analysis/rows/trees/cg-deep-bottom-up.h"
#include "analysis/rows/trees/cg-estimate.h"
#include "base/containers/cg-buckets.h"
#include "base/containers/cg-map.h"

/* If expanding the whole tree would move cursors more often than this for each node of the call
 * tree, cg_deep_bottom_up_new() is used instead. */
#define MAX_MOVES_PER_NODE 256

typedef struct
{
  guint32 leaf; /* where its stack ends */
  guint32 node; /* the caller that it has reached */
} Cursor;

typedef struct
{
  CgRowSet rows;
  Cursor *cursors;
  guint32 *starts; /* of each row's cursors, and their end */
  gboolean is_root;
} Level;

static CgRowSet *level_new (CgAggregate *aggregate, const Cursor *cursors, guint32 n_cursors,
                            gboolean is_root);

static void
fill_sums (CgRowSet *rows, const gint64 *sums, gint64 *column)
{
  const Level *level = (Level *) rows;

  for (guint32 row = 0; row < level->rows.n; row++)
    for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
      column[row] += sums[level->cursors[i].leaf + 1] - sums[level->cursors[i].leaf];
}

static void
fill (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const CgCallTree *call_tree = rows->aggregate->call_tree;
  const Level *level = (Level *) rows;

  if (value == CG_INCLUSIVE || (value == CG_SELF && level->is_root))
    fill_sums (rows, call_tree->sums[side][metric], column);
  for (guint32 row = 0; row < rows->n && value == CG_CALLS; row++)
    for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
      column[row] +=
          cg_call_tree_get_calls (call_tree, side, call_tree->leaf_nodes[level->cursors[i].leaf]);
}

static CgRowSet *
expand (CgRowSet *rows, guint32 row)
{
  const Level *level = (Level *) rows;
  g_autofree Cursor *moved = cg_bulk_new (Cursor, level->starts[row + 1] - level->starts[row]);
  guint32 n_moved = 0;

  for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
    {
      guint32 caller = rows->aggregate->call_tree->parents[level->cursors[i].node];

      if (caller != CG_NONE)
        moved[n_moved++] = (Cursor){ level->cursors[i].leaf, caller };
    }
  return level_new (rows->aggregate, moved, n_moved, FALSE);
}

static gboolean
leads_to (CgRowSet *rows, guint32 row, const CgSearch *search)
{
  const Level *level = (Level *) rows;

  for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
    if (search->reach[level->cursors[i].node] & CG_HIT_ABOVE)
      return TRUE;
  return FALSE;
}

static void
clear (CgRowSet *rows)
{
  g_free (((Level *) rows)->cursors);
  g_free (((Level *) rows)->starts);
}

static const CgRowSetClass level_class = { .size = sizeof (Level),
                                           .fill = fill,
                                           .fill_sums = fill_sums,
                                           .expand = expand,
                                           .leads_to = leads_to,
                                           .clear = clear };

static CgRowSet *
level_new (CgAggregate *aggregate, const Cursor *cursors, guint32 n_cursors, gboolean is_root)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  g_autofree guint32 *cursor_rows = cg_bulk_new (guint32, n_cursors);
  g_autofree guint32 *order = NULL;
  g_auto (CgMap) rows_by_function = { 0 };
  Level *level;

  for (guint32 i = 0; i < n_cursors; i++)
    {
      CgFunctionId function = call_tree->functions[cursors[i].node];

      cursor_rows[i] = i > 0 && function == call_tree->functions[cursors[i - 1].node]
                           ? cursor_rows[i - 1]
                           : cg_map_intern (&rows_by_function, function, rows_by_function.len);
    }

  level = cg_row_set_new (&level_class, aggregate, rows_by_function.len);
  level->is_root = is_root;
  level->cursors = cg_bulk_new (Cursor, n_cursors);
  order = cg_buckets_sort (cursor_rows, n_cursors, level->rows.n, &level->starts);
  for (guint32 i = 0; i < n_cursors; i++)
    {
      Cursor cursor = level->cursors[i] = cursors[order[i]];
      guint32 row = cursor_rows[order[i]];

      level->rows.functions[row] = call_tree->functions[cursor.node];
      level->rows.flags[row] |=
          call_tree->leaf_marks != NULL ? call_tree->leaf_marks[cursor.leaf] : CG_ROW_AFTER;
      if (call_tree->parents[cursor.node] != CG_NONE)
        level->rows.flags[row] |= CG_ROW_HAS_CHILDREN;
    }
  return &level->rows;
}

static guint64
count_moves (const CgCallTree *call_tree)
{
  guint64 n_moves = 0;

  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    n_moves += call_tree->first_leaves[call_tree->ends[node]] - call_tree->first_leaves[node];
  return n_moves;
}

CgRowSet *
cg_bottom_up_new (CgAggregate *aggregate, GCancellable *cancellable)
{
  g_autofree Cursor *cursors = NULL;

  if (!cg_aggregate_has_stacks (aggregate))
    return cg_estimate_new (aggregate, CG_BOTTOM_UP, cancellable);
  if (count_moves (aggregate->call_tree)
      > (guint64) aggregate->call_tree->n_nodes * MAX_MOVES_PER_NODE)
    return cg_deep_bottom_up_new (aggregate, cancellable);

  cursors = cg_bulk_new (Cursor, aggregate->call_tree->n_leaves);
  for (guint32 leaf = 0; leaf < aggregate->call_tree->n_leaves; leaf++)
    cursors[leaf] = (Cursor){ leaf, aggregate->call_tree->leaf_nodes[leaf] };
  return level_new (aggregate, cursors,
                    g_cancellable_is_cancelled (cancellable) ? 0 : aggregate->call_tree->n_leaves,
                    TRUE);
}
