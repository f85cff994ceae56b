/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stacks are sorted once by their functions from the innermost outwards. A row is then a run of
 * that order, its cost a difference of running sums, and its children are found by search. */

#include "analysis/rows/trees/cg-deep-bottom-up.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/rows/cg-search.h"
#include "base/containers/cg-buckets.h"

/* What all levels of one tree share. Reference counted. */
typedef struct
{
  const CgCallTree *call_tree;
  guint32 *depths; /* of each node */
  guint32 *by_depth;
  guint32 *depth_starts;
  guint32 *order;       /* the leaves' nodes, in sorted order */
  guint32 *n_marked[3]; /* running counts over `order`, for each bit of the marks */
  GMutex mutex;
  GHashTable *sums; /* running sums over `order`, by the column that they were made from */
} Index;

typedef struct
{
  CgRowSet rows;
  Index *index;
  guint32 distance; /* from the innermost function */
  CgIds starts;     /* of each row's run, and the end */
} Level;

static CgRowSet *level_new (CgAggregate *aggregate, Index *index, guint32 first, guint32 end,
                            guint32 distance);

/* Sorts all nodes by the functions on their path to the root, with a shorter path before any
 * that extends it. As in the prefix doubling of a suffix array, each round doubles the length of
 * path that the ranks compare. */
static guint32 *
sort_nodes (const CgCallTree *call_tree, guint32 n_functions, guint32 n_depths,
            GCancellable *cancellable)
{
  guint32 n = call_tree->n_nodes;
  g_autofree guint32 *ranks = g_memdup2 (call_tree->functions, n * sizeof *ranks);
  g_autofree guint32 *beyond = g_memdup2 (call_tree->parents, n * sizeof *beyond);
  g_autofree guint32 *tails = cg_bulk_new (guint32, n);
  g_autofree guint32 *heads = cg_bulk_new (guint32, n);
  guint32 n_ranks = n_functions;

  for (guint64 length = 2;; length *= 2)
    {
      g_autofree guint32 *tail_starts = NULL;
      g_autofree guint32 *head_starts = NULL;
      g_autofree guint32 *by_tail = NULL;
      g_autofree guint32 *sorted = NULL;
      guint32 n_coarser_ranks;

      for (guint32 node = n; node-- > 0;)
        {
          tails[node] = beyond[node] != CG_NONE ? ranks[beyond[node]] + 1 : 0;
          beyond[node] = beyond[node] != CG_NONE ? beyond[beyond[node]] : CG_NONE;
        }
      by_tail = cg_buckets_sort (tails, n, n_ranks + 1, &tail_starts);
      for (guint32 i = 0; i < n; i++)
        heads[i] = ranks[by_tail[i]];
      sorted = cg_buckets_sort (heads, n, n_ranks, &head_starts);

      n_coarser_ranks = length > 2 ? n_ranks : 0;
      n_ranks = 0;
      for (guint32 i = 0, last = 0; i < n; i++)
        {
          guint32 at = sorted[i];

          n_ranks +=
              i == 0 || heads[at] != heads[last] || tails[by_tail[at]] != tails[by_tail[last]];
          ranks[by_tail[at]] = n_ranks - 1;
          sorted[i] = by_tail[at];
          last = at;
        }
      /* Once a round tells no more nodes apart, no later one will. */
      if (length >= n_depths || n_ranks == n || n_ranks == n_coarser_ranks
          || g_cancellable_is_cancelled (cancellable))
        return g_steal_pointer (&sorted);
    }
}

/* Returns the ancestor @distance calls above the leaf at @position in the order, or CG_NONE.
 * Nodes are numbered depth first, so it is the last node of its depth that does not come after
 * the leaf. */
static guint32
get_node (const Index *index, guint32 position, guint32 distance)
{
  guint32 node = index->order[position];
  guint32 low, high;

  if (index->depths[node] < distance)
    return CG_NONE;
  low = index->depth_starts[index->depths[node] - distance];
  high = index->depth_starts[index->depths[node] - distance + 1];
  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      *(index->by_depth[middle] <= node ? &low : &high) = middle;
    }
  return index->by_depth[low];
}

static CgFunctionId
get_function (const Index *index, guint32 position, guint32 distance)
{
  guint32 node = get_node (index, position, distance);

  return node != CG_NONE ? index->call_tree->functions[node] : CG_NONE;
}

static guint32
find_end_of_run (const Index *index, guint32 low, guint32 high, guint32 distance)
{
  CgFunctionId function = get_function (index, low, distance);

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      *(get_function (index, middle, distance) == function ? &low : &high) = middle;
    }
  return high;
}

/* Adds up either @sums, which run over the leaves, or the calls in @stats. */
static void
fill_from (CgRowSet *rows, const gint64 *sums, const CgCallStats *stats, gint64 *column)
{
  const Level *level = (Level *) rows;
  Index *index = level->index;
  gpointer source = sums != NULL ? (gpointer) sums : (gpointer) stats;
  gint64 *sorted;

  if (source == NULL)
    return;
  g_mutex_lock (&index->mutex);
  sorted = g_hash_table_lookup (index->sums, source);
  if (sorted == NULL)
    {
      sorted = cg_bulk_new0 (gint64, index->call_tree->n_leaves + 1);
      for (guint32 i = 0; i < index->call_tree->n_leaves; i++)
        sorted[i + 1] =
            sorted[i]
            + (sums != NULL ? cg_call_tree_get_self (index->call_tree, sums, index->order[i])
                            : stats[index->order[i]].count);
      g_hash_table_insert (index->sums, source, sorted);
    }
  g_mutex_unlock (&index->mutex);
  for (guint32 row = 0; row < rows->n; row++)
    column[row] = sorted[level->starts.data[row + 1]] - sorted[level->starts.data[row]];
}

static void
fill (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  if (value == CG_CALLS)
    fill_from (rows, NULL, rows->aggregate->call_tree->stats[side], column);
  else if (value == CG_INCLUSIVE || ((Level *) rows)->distance == 0)
    fill_from (rows, rows->aggregate->call_tree->sums[side][metric], NULL, column);
}

static void
fill_sums (CgRowSet *rows, const gint64 *sums, gint64 *column)
{
  fill_from (rows, sums, NULL, column);
}

static CgRowSet *
expand (CgRowSet *rows, guint32 row)
{
  const Level *level = (Level *) rows;

  return level_new (rows->aggregate, level->index, level->starts.data[row],
                    level->starts.data[row + 1], level->distance + 1);
}

static gboolean
leads_to (CgRowSet *rows, guint32 row, const CgSearch *search)
{
  const Level *level = (Level *) rows;

  for (guint32 i = level->starts.data[row + 1]; i-- > level->starts.data[row];)
    if (search->reach[get_node (level->index, i, level->distance)] & CG_HIT_ABOVE)
      return TRUE;
  return FALSE;
}

static void
index_clear (gpointer data)
{
  Index *index = data;

  g_free (index->depths);
  g_free (index->by_depth);
  g_free (index->depth_starts);
  g_free (index->order);
  for (guint bit = 0; bit < G_N_ELEMENTS (index->n_marked); bit++)
    g_free (index->n_marked[bit]);
  g_mutex_clear (&index->mutex);
  g_hash_table_unref (index->sums);
}

static void
clear (CgRowSet *rows)
{
  g_atomic_rc_box_release_full (((Level *) rows)->index, index_clear);
  cg_vec_clear (&((Level *) rows)->starts);
}

static const CgRowSetClass level_class = { .size = sizeof (Level),
                                           .fill = fill,
                                           .fill_sums = fill_sums,
                                           .expand = expand,
                                           .leads_to = leads_to,
                                           .clear = clear };

static CgRowSet *
level_new (CgAggregate *aggregate, Index *index, guint32 first, guint32 end, guint32 distance)
{
  CgIds starts = { 0 };
  Level *level;

  for (; first < end; first = find_end_of_run (index, first, end, distance))
    if (index->depths[index->order[first]] >= distance)
      cg_vec_push (&starts, first);
  cg_vec_push (&starts, end);

  level = cg_row_set_new (&level_class, aggregate, starts.len - 1);
  level->index = g_atomic_rc_box_acquire (index);
  level->distance = distance;
  level->starts = starts;
  for (guint32 row = 0; row < level->rows.n; row++)
    {
      level->rows.functions[row] = get_function (index, starts.data[row], distance);
      for (guint bit = 0; bit < G_N_ELEMENTS (index->n_marked); bit++)
        if (index->n_marked[bit][starts.data[row + 1]] > index->n_marked[bit][starts.data[row]])
          level->rows.flags[row] |= 1 << bit;
      if (index->depths[index->order[starts.data[row + 1] - 1]] > distance)
        level->rows.flags[row] |= CG_ROW_HAS_CHILDREN;
    }
  return &level->rows;
}

CgRowSet *
cg_deep_bottom_up_new (CgAggregate *aggregate, GCancellable *cancellable)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  Index *index = g_atomic_rc_box_new0 (Index);
  guint32 n_depths = 1;
  CgRowSet *roots;

  index->call_tree = call_tree;
  index->sums = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_mutex_init (&index->mutex);
  index->depths = cg_call_tree_find_depths (call_tree);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    n_depths = MAX (n_depths, index->depths[node] + 1);
  index->by_depth =
      cg_buckets_sort (index->depths, call_tree->n_nodes, n_depths, &index->depth_starts);

  index->order =
      sort_nodes (call_tree, aggregate->profile_set->functions.len, n_depths, cancellable);
  for (guint bit = 0; bit < G_N_ELEMENTS (index->n_marked); bit++)
    index->n_marked[bit] = cg_bulk_new0 (guint32, call_tree->n_leaves + 1);
  for (guint32 i = 0, position = 0; i < call_tree->n_nodes; i++)
    {
      guint32 node = index->order[i];
      guint32 leaf = call_tree->first_leaves[node];
      guint marks;

      if (call_tree->first_leaves[node + 1] == leaf)
        continue;
      marks = call_tree->leaf_marks != NULL ? call_tree->leaf_marks[leaf] : CG_MARK_AFTER;
      for (guint bit = 0; bit < G_N_ELEMENTS (index->n_marked); bit++)
        index->n_marked[bit][position + 1] = index->n_marked[bit][position] + (marks >> bit & 1);
      index->order[position++] = node;
    }

  roots = level_new (aggregate, index, 0,
                     g_cancellable_is_cancelled (cancellable) ? 0 : call_tree->n_leaves, 0);
  g_atomic_rc_box_release_full (index, index_clear);
  return roots;
}
