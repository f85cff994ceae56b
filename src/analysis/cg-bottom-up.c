/* The whole bottom-up tree can be many times the size of the top-down one, so it is never built. A
 * row is a set of cursors into the merged stacks, and expanding it moves each one to its caller. */

#include "analysis/cg-deep-bottom-up.h"
#include "analysis/cg-estimate.h"
#include "analysis/cg-search.h"
#include "analysis/cg-stacks.h"
#include "base/cg-buckets.h"
#include "base/cg-map.h"

/* How many moves of a cursor, for each node, the whole tree may take. */
#define MAX_MOVES_PER_NODE 256

typedef struct
{
  guint32 leaf; /* where its stack ends */
  guint32 node; /* how far out it has come */
} Cursor;

typedef struct
{
  CgRows rows;
  Cursor *cursors;
  guint32 *starts; /* of each row's cursors, and their end */
  gboolean is_root;
} Level;

static CgRows *level_new (CgMerged *merged, const Cursor *cursors, guint32 n_cursors,
                          gboolean is_root);

static void
fill_sums (CgRows *rows, const gint64 *sums, gint64 *column)
{
  const Level *level = (Level *) rows;

  for (guint32 row = 0; row < level->rows.n; row++)
    for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
      column[row] += sums[level->cursors[i].leaf + 1] - sums[level->cursors[i].leaf];
}

static void
fill (CgRows *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const CgStacks *stacks = rows->merged->stacks;
  const Level *level = (Level *) rows;

  if (value == CG_INCLUSIVE || (value == CG_SELF && level->is_root))
    fill_sums (rows, stacks->sums[side][metric], column);
  for (guint32 row = 0; row < rows->n && value == CG_CALLS; row++)
    for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
      column[row] += cg_stacks_get_calls (stacks, side, stacks->leaf_nodes[level->cursors[i].leaf]);
}

static CgRows *
expand (CgRows *rows, guint32 row)
{
  const Level *level = (Level *) rows;
  g_autofree Cursor *moved = cg_bulk_new (Cursor, level->starts[row + 1] - level->starts[row]);
  guint32 n_moved = 0;

  for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
    {
      guint32 caller = rows->merged->stacks->parents[level->cursors[i].node];

      if (caller != CG_NONE)
        moved[n_moved++] = (Cursor){ level->cursors[i].leaf, caller };
    }
  return level_new (rows->merged, moved, n_moved, FALSE);
}

static gboolean
leads_to (CgRows *rows, guint32 row, const CgSearch *search)
{
  const Level *level = (Level *) rows;

  for (guint32 i = level->starts[row]; i < level->starts[row + 1]; i++)
    if (search->reach[level->cursors[i].node] & CG_HIT_ABOVE)
      return TRUE;
  return FALSE;
}

static void
clear (CgRows *rows)
{
  g_free (((Level *) rows)->cursors);
  g_free (((Level *) rows)->starts);
}

static const CgRowsClass level_class = { .size = sizeof (Level),
                                         .fill = fill,
                                         .fill_sums = fill_sums,
                                         .expand = expand,
                                         .leads_to = leads_to,
                                         .clear = clear };

static CgRows *
level_new (CgMerged *merged, const Cursor *cursors, guint32 n_cursors, gboolean is_root)
{
  const CgStacks *stacks = merged->stacks;
  g_autofree guint32 *cursor_rows = cg_bulk_new (guint32, n_cursors);
  g_autofree guint32 *order = NULL;
  g_auto (CgMap) rows_by_function = { 0 };
  Level *level;

  for (guint32 i = 0; i < n_cursors; i++)
    {
      CgFunctionId function = stacks->functions[cursors[i].node];

      cursor_rows[i] = i > 0 && function == stacks->functions[cursors[i - 1].node]
                           ? cursor_rows[i - 1]
                           : cg_map_intern (&rows_by_function, function, rows_by_function.len);
    }

  level = cg_rows_new (&level_class, merged, rows_by_function.len);
  level->is_root = is_root;
  level->cursors = cg_bulk_new (Cursor, n_cursors);
  order = cg_buckets_sort (cursor_rows, n_cursors, level->rows.n, &level->starts);
  for (guint32 i = 0; i < n_cursors; i++)
    {
      Cursor cursor = level->cursors[i] = cursors[order[i]];
      guint32 row = cursor_rows[order[i]];

      level->rows.functions[row] = stacks->functions[cursor.node];
      level->rows.flags[row] |=
          stacks->leaf_marks != NULL ? stacks->leaf_marks[cursor.leaf] : CG_ROW_AFTER;
      if (stacks->parents[cursor.node] != CG_NONE)
        level->rows.flags[row] |= CG_ROW_HAS_CHILDREN;
    }
  return &level->rows;
}

static guint64
count_moves (const CgStacks *stacks)
{
  guint64 n_moves = 0;

  for (guint32 node = 0; node < stacks->n_nodes; node++)
    n_moves += stacks->first_leaves[stacks->ends[node]] - stacks->first_leaves[node];
  return n_moves;
}

CgRows *
cg_bottom_up_new (CgMerged *merged)
{
  g_autofree Cursor *cursors = NULL;

  if (merged->is_graph)
    return cg_estimate_new (merged, CG_BOTTOM_UP);
  if (count_moves (merged->stacks) > (guint64) merged->stacks->n_nodes * MAX_MOVES_PER_NODE)
    return cg_deep_bottom_up_new (merged);

  cursors = cg_bulk_new (Cursor, merged->stacks->n_leaves);
  for (guint32 leaf = 0; leaf < merged->stacks->n_leaves; leaf++)
    cursors[leaf] = (Cursor){ leaf, merged->stacks->leaf_nodes[leaf] };
  return level_new (merged, cursors, merged->stacks->n_leaves, TRUE);
}
