/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/trees/cg-paths.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/rows/cg-search.h"
#include "model/cg-units.h"

/* An estimated tree can have countless rows that outweigh a light function. After this many, the
 * search dives: it follows the heaviest way down from the row that it has reached. It gives up
 * after as many again. */
#define EXPANSIONS_BEFORE_DIVE 20000

typedef struct
{
  CgRowSet *rows;
  guint32 row;
  guint32 parent; /* among the candidates */
  guint64 weight;
  guint dive_step; /* 0 until the dive begins */
} Candidate;

typedef CG_VEC (Candidate) Candidates;

/* The latest step of a dive comes first, and then the heaviest candidate. A tie goes to the latest,
 * so the search goes deep before it goes wide. */
static int
compare_candidates (gconstpointer a, gconstpointer b, gpointer data)
{
  const Candidate *all = ((Candidates *) data)->data;
  guint first = GPOINTER_TO_UINT (a);
  guint second = GPOINTER_TO_UINT (b);

  if (all[first].dive_step != all[second].dive_step)
    return CG_COMPARE (all[second].dive_step, all[first].dive_step);
  return CG_COMPARE (all[second].weight, all[first].weight) ?: CG_COMPARE (second, first);
}

/* No row outweighs its parent, so the first hit that a best-first search meets is the heaviest. */
gboolean
cg_paths_find_hit (CgRowSet *roots, const CgSearch *search, guint metric, CgIds *path,
                   GCancellable *cancellable)
{
  g_autoptr (GPtrArray) levels = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_row_set_unref);
  g_autoptr (GTree) queue = NULL;
  Candidates candidates = { 0 };
  guint32 best = CG_NONE;
  guint dive_step = 0;

  path->len = 0;
  queue = g_tree_new_with_data (compare_candidates, &candidates);
  for (CgRowSet *rows = cg_row_set_ref (roots);;
       rows = cg_row_set_expand (candidates.data[best].rows, candidates.data[best].row))
    {
      g_ptr_array_add (levels, rows);
      dive_step += roots->is_estimated && levels->len > EXPANSIONS_BEFORE_DIVE;
      for (guint32 row = 0; row < rows->n; row++)
        if (cg_row_set_is_listed (rows, row)
            && (cg_search_hits (search, rows->functions[row])
                || cg_search_is_below (search, rows, row)))
          {
            cg_vec_push (&candidates,
                         (Candidate){ rows, row, best, cg_row_set_get_spans (rows, metric)[row],
                                      dive_step });
            g_tree_insert (queue, GUINT_TO_POINTER (candidates.len - 1), NULL);
          }
      if (candidates.len == 0 || g_tree_nnodes (queue) == 0 || dive_step > EXPANSIONS_BEFORE_DIVE
          || g_cancellable_is_cancelled (cancellable))
        break;

      best = GPOINTER_TO_UINT (g_tree_node_key (g_tree_node_first (queue)));
      g_tree_remove (queue, GUINT_TO_POINTER (best));
      if (cg_search_hits (search, candidates.data[best].rows->functions[candidates.data[best].row]))
        {
          for (; best != CG_NONE; best = candidates.data[best].parent)
            cg_vec_push (path, candidates.data[best].rows->functions[candidates.data[best].row]);
          break;
        }
    }
  cg_ids_reverse (path);
  cg_vec_clear (&candidates);
  return dive_step == 0;
}

gboolean
cg_paths_find_in_tree (CgRowSet *roots, CgFunctionId function, guint metric, CgIds *path,
                       GCancellable *cancellable)
{
  g_autoptr (CgSearch) search = NULL;

  path->len = 0;
  if (cg_row_set_find (roots, function) != CG_NONE)
    {
      cg_vec_push (path, function);
      return TRUE;
    }
  search = cg_search_new_for_function (roots->aggregate, function);
  return cg_paths_find_hit (roots, search, metric, path, cancellable);
}

/* Returns the caller through which most of @function's cost comes, or CG_NONE. It passes over those
 * that @is_taken marks. */
static CgFunctionId
find_heaviest_caller (CgAggregate *aggregate, CgSide side, CgFunctionId function, guint metric,
                      const guint8 *is_taken)
{
  const CgCallGraph *graph = cg_aggregate_get_graph (aggregate, side);
  CgFunctionId heaviest = CG_NONE;
  guint64 most = 0;

  for (guint32 i = graph->first_in[function]; i < graph->first_in[function + 1]; i++)
    {
      guint32 edge = graph->in_edges[i];
      guint64 cost = cg_magnitude (
          cg_aggregate_weigh (aggregate, side, metric, real, graph->edge_costs[real][edge]));

      if (!is_taken[graph->callers[edge]] && (heaviest == CG_NONE || cost > most))
        {
          heaviest = graph->callers[edge];
          most = cost;
        }
    }
  return heaviest;
}

/* A dive ends on whichever row it meets first. Going from the function to ever outer callers gives
 * a far heavier path. */
static void
climb_callers (CgAggregate *aggregate, CgFunctionId function, guint metric, CgIds *path)
{
  CgSide side = cg_aggregate_get_graph (aggregate, CG_AFTER)->is_present[function]
                    ? CG_AFTER
                    : aggregate->n_sides - 1;
  g_autofree guint8 *is_taken = cg_bulk_new0 (guint8, aggregate->profile_set->functions.len);

  path->len = 0;
  for (; function != CG_NONE;
       function = find_heaviest_caller (aggregate, side, function, metric, is_taken))
    {
      is_taken[function] = TRUE;
      cg_vec_push (path, function);
    }
  cg_ids_reverse (path);
}

static void
extend_estimate (CgRowSet *roots, guint metric, CgIds *path)
{
  g_autoptr (CgRowSet) rows = cg_row_set_ref (roots);

  for (gsize depth = 0; path->len > 0; depth++)
    {
      guint32 row = depth < path->len ? cg_row_set_find (rows, path->data[depth]) : CG_NONE;
      const gint64 *spans = cg_row_set_get_spans (rows, metric);
      CgRowSet *children;

      for (guint32 i = 0; i < rows->n && depth >= path->len; i++)
        if (spans[i] > (row != CG_NONE ? spans[row] : 0))
          row = i;
      if (row == CG_NONE)
        return;
      if (depth >= path->len)
        cg_vec_push (path, rows->functions[row]);
      /* A stack ends where the function's own cost is most of what is left. */
      if (!(rows->flags[row] & CG_ROW_HAS_CHILDREN)
          || (depth + 1 == path->len
              && cg_row_set_get (rows, row, CG_SELF, CG_AFTER, metric) > spans[row] / 2))
        return;
      children = cg_row_set_expand (rows, row);
      cg_row_set_unref (rows);
      rows = children;
    }
}

typedef struct
{
  guint64 size;
  guint32 leaf;
} Stack;

/* The stacks that cost something, or else the first that does not. */
typedef struct
{
  CG_VEC (Stack) list;
  guint32 first_leaf;
} Stacks;

/* Lists the stacks through the nodes from @first to before @end. Such a node's function must be
 * @function, unless that is CG_NONE. */
static void
list_stacks (Stacks *stacks, const CgAggregate *aggregate, guint32 first, guint32 end,
             CgFunctionId function, guint metric)
{
  const CgCallTree *call_tree = aggregate->call_tree;

  for (guint32 node = first; node < end; node++)
    {
      if (function != CG_NONE && call_tree->functions[node] != function)
        continue;
      stacks->first_leaf = MIN (stacks->first_leaf, call_tree->first_leaves[node]);
      for (guint32 leaf = call_tree->first_leaves[node];
           leaf < call_tree->first_leaves[call_tree->ends[node]]; leaf++)
        {
          Stack stack = {
            cg_magnitude (cg_call_tree_get_leaf_cost (aggregate, CG_NET, metric, leaf)), leaf
          };

          if (stack.size > 0)
            cg_vec_push (&stacks->list, stack);
        }
      node = call_tree->ends[node] - 1;
    }
}

static int
compare_stacks (const void *first, const void *second)
{
  const Stack *a = first, *b = second;

  return CG_COMPARE (b->size, a->size) ?: CG_COMPARE (a->leaf, b->leaf);
}

/* The heaviest is asked for with every selection, and needs no sort. */
static guint32
pick_stack (Stacks *stacks, guint32 rank)
{
  gsize picked = rank;

  if (stacks->list.len == 0)
    return stacks->first_leaf;
  if (rank > 0)
    qsort (stacks->list.data, stacks->list.len, sizeof (Stack), compare_stacks);
  for (gsize i = 1; i < stacks->list.len && rank == 0; i++)
    if (compare_stacks (&stacks->list.data[i], &stacks->list.data[picked]) < 0)
      picked = i;
  return stacks->list.data[picked].leaf;
}

static gboolean
holds (const CgIds *path, CgFunctionId function)
{
  for (gsize i = 0; i < path->len; i++)
    if (path->data[i] == function)
      return TRUE;
  return FALSE;
}

CgStackChoice
cg_paths_find_stack (CgRowSet *top_down, CgFunctionId function, const CgIds *within, guint32 rank,
                     guint metric, CgIds *path, GCancellable *cancellable)
{
  const CgAggregate *aggregate = top_down->aggregate;
  const CgCallTree *call_tree = aggregate->call_tree;
  CgStackChoice choice = { .leaf = CG_NONE };
  Stacks stacks = { .first_leaf = CG_NONE };
  guint32 start;

  if (!cg_aggregate_has_stacks (aggregate))
    {
      cg_ids_assign (path, within);
      if ((!holds (path, function) || cg_row_set_find (top_down, path->data[0]) == CG_NONE)
          && !cg_paths_find_in_tree (top_down, function, metric, path, cancellable))
        climb_callers (top_down->aggregate, function, metric, path);
      extend_estimate (top_down, metric, path);
      return choice;
    }

  start = cg_call_tree_find_node (call_tree, within);
  if (start != CG_NONE)
    list_stacks (&stacks, aggregate, start, call_tree->ends[start],
                 holds (within, function) ? CG_NONE : function, metric);
  if (stacks.first_leaf == CG_NONE)
    list_stacks (&stacks, aggregate, 0, call_tree->n_nodes, function, metric);
  choice.n_stacks = stacks.list.len;
  choice.rank = MIN (rank, MAX (choice.n_stacks, 1) - 1);
  choice.leaf = pick_stack (&stacks, choice.rank);
  cg_call_tree_get_path (
      call_tree, choice.leaf != CG_NONE ? call_tree->leaf_nodes[choice.leaf] : CG_NONE, path);
  cg_vec_clear (&stacks.list);
  return choice;
}
