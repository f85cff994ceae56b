/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-ranking.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/findings/cg-attribution.h"
#include "analysis/rows/cg-row-verdict.h"
#include "analysis/rows/cg-search.h"
#include "base/containers/cg-map.h"
#include "model/cg-units.h"

#include <math.h>

struct _CgRanker
{
  CgRowSet *functions;
  gboolean lists_all;
  CgOwner *owners; /* by leaf; NULL where self costs are ranked */
};

CgRanker *
cg_ranker_new (CgRowSet *functions)
{
  const CgAggregate *aggregate = functions->aggregate;
  CgRanker *ranker = g_new0 (CgRanker, 1);

  ranker->functions = cg_row_set_ref (functions);
  if (cg_aggregate_has_stacks (aggregate)
      && (cg_aggregate_is_comparison (aggregate) || cg_attribution_is_of_memory (aggregate)))
    ranker->owners = cg_attribution_find_for_leaves (aggregate);
  return ranker;
}

void
cg_ranker_count_for_owners (CgRanker *ranker)
{
  if (ranker->owners == NULL && cg_aggregate_has_stacks (ranker->functions->aggregate))
    ranker->owners = cg_attribution_find_for_leaves (ranker->functions->aggregate);
}

void
cg_ranker_list_all (CgRanker *ranker)
{
  ranker->lists_all = TRUE;
}

void
cg_ranker_free (CgRanker *ranker)
{
  cg_row_set_unref (ranker->functions);
  g_free (ranker->owners);
  g_free (ranker);
}

/* Returns the indices of the @n highest scores above 0, the highest first. */
static CgIds
pick_highest (const gint64 *scores, gsize n_scores, guint n)
{
  CgIds picked = { 0 };

  cg_vec_reserve (&picked, (gsize) n + 1);
  g_assert (picked.data != NULL);
  for (guint32 i = 0; i < n_scores; i++)
    {
      gsize at = picked.len;

      if (scores[i] <= 0)
        continue;
      for (; at > 0 && scores[picked.data[at - 1]] < scores[i]; at--)
        picked.data[at] = picked.data[at - 1];
      picked.data[at] = i;
      picked.len = MIN (picked.len + 1, n);
    }
  return picked;
}

static gboolean
is_within (const CgSearch *search, guint32 place, CgFunctionId function)
{
  return search == NULL || search->hits[function] || (search->reach[place] & CG_HIT_ABOVE);
}

static gboolean
is_leaf_within (const CgSearch *search, const CgCallTree *call_tree, guint32 leaf)
{
  return is_within (search, call_tree->leaf_nodes[leaf],
                    call_tree->functions[call_tree->leaf_nodes[leaf]]);
}

typedef struct
{
  const CgRanker *ranker;
  const CgSearch *search;
  gint64 *costs; /* by function */
} OwnerSums;

static void
add_to_owner (guint32 place, CgFunctionId function, gint64 cost, gpointer data)
{
  OwnerSums *sums = data;
  const CgRanker *ranker = sums->ranker;

  if (!is_within (sums->search, place, function))
    return;
  if (ranker->owners != NULL)
    function =
        ranker->owners[ranker->functions->aggregate->call_tree->first_leaves[place]].function;
  sums->costs[function] += cost;
}

static void
sum_costs (const CgRanker *ranker, CgSide side, guint metric, const CgSearch *search, gint64 *costs)
{
  const CgAggregate *aggregate = ranker->functions->aggregate;

  aggregate->model->each_own_cost (aggregate, side, metric, add_to_owner,
                                   &(OwnerSums){ ranker, search, costs });
}

/* Sets the `via` of each rank to the system function through which most of its cost came. */
static void
find_vias (const CgRanker *ranker, guint metric, const CgSearch *search, GArray *ranks)
{
  const CgAggregate *aggregate = ranker->functions->aggregate;
  const CgCallTree *call_tree = aggregate->call_tree;
  g_autofree guint32 *function_ranks = cg_bulk_new_ids (aggregate->profile_set->functions.len);
  g_autofree guint64 *most = g_new0 (guint64, ranks->len + 1);
  g_auto (CgNumbers) sums = { 0 };
  g_auto (CgMap) sum_numbers = { 0 };

  for (guint i = 0; i < ranks->len; i++)
    function_ranks[g_array_index (ranks, CgRank, i).function] = i;
  for (guint32 leaf = 0; leaf < call_tree->n_leaves; leaf++)
    {
      CgOwner owner = ranker->owners[leaf];
      guint32 rank = function_ranks[owner.function];
      guint32 number;

      if (rank == CG_NONE || !is_leaf_within (search, call_tree, leaf))
        continue;
      number = cg_map_intern (&sum_numbers, cg_pair (rank, owner.via), sums.len);
      cg_vec_extend (&sums, (gsize) number + 1, 0);
      CG_ASSUME (sums.data != NULL);
      sums.data[number] += cg_call_tree_get_leaf_cost (aggregate, CG_NET, metric, leaf);
    }

  for (gsize i = 0; sum_numbers.slots != NULL && i <= sum_numbers.mask; i++)
    {
      CgMapSlot slot = sum_numbers.slots[i];

      if (slot.value < sums.len && cg_magnitude (sums.data[slot.value]) > most[slot.key >> 32])
        {
          most[slot.key >> 32] = cg_magnitude (sums.data[slot.value]);
          g_array_index (ranks, CgRank, slot.key >> 32).via = (guint32) slot.key;
        }
    }
}

/* What each function owns in each run. The columns are made on first use. */
typedef struct
{
  const CgRanker *ranker;
  const CgSearch *search;
  gint64 **columns;      /* by side and cost column */
  CgFunctionId function; /* the one that is being judged */
} RunSums;

static gint64 *
sum_run (const RunSums *runs, CgSide side, guint column)
{
  const CgAggregate *aggregate = runs->ranker->functions->aggregate;
  const CgCallTree *tree = aggregate->call_tree;
  OwnerSums sums = { runs->ranker, runs->search,
                     cg_bulk_new0 (gint64, aggregate->profile_set->functions.len) };

  if (cg_aggregate_has_stacks (aggregate))
    for (guint32 leaf = 0; leaf < tree->n_leaves; leaf++)
      add_to_owner (tree->leaf_nodes[leaf], tree->functions[tree->leaf_nodes[leaf]],
                    tree->sums[side][column][leaf + 1] - tree->sums[side][column][leaf], &sums);
  else
    for (CgFunctionId function = 0; function < aggregate->graphs[side]->n_functions; function++)
      add_to_owner (function, function, aggregate->graphs[side]->self[column][function], &sums);
  return sums.costs;
}

static gint64
get_run_sum (gconstpointer data, CgSide side, guint column)
{
  const RunSums *runs = data;
  gint64 **slot = &runs->columns[side * runs->ranker->functions->aggregate->n_columns + column];

  if (*slot == NULL)
    *slot = sum_run (runs, side, column);
  return (*slot)[runs->function];
}

/* The logarithm of a change splits into that of the calls and that of the cost of each. */
static CgCause
find_cause (CgRowSet *functions, const CgRank *rank)
{
  guint32 row = functions->has_calls ? cg_row_set_find (functions, rank->function) : CG_NONE;
  double share;

  if (row == CG_NONE)
    return CG_CAUSE_UNKNOWN;
  share = log ((double) cg_row_set_get (functions, row, CG_CALLS, CG_AFTER, 0)
               / (double) cg_row_set_get (functions, row, CG_CALLS, CG_BEFORE, 0))
          / log ((double) rank->costs[CG_AFTER] / (double) rank->costs[CG_BEFORE]);
  if (!isfinite (share) || rank->costs[CG_AFTER] <= 0 || rank->costs[CG_BEFORE] <= 0
      || functions->aggregate->query->normalizes)
    return CG_CAUSE_UNKNOWN;
  return share > 0.75 ? CG_CAUSE_CALL_COUNT : share < 0.25 ? CG_CAUSE_CALL_COST : CG_CAUSE_BOTH;
}

static CgRank
make_rank (RunSums *runs, guint metric, CgFunctionId function, gint64 after, gint64 before)
{
  const CgAggregate *aggregate = runs->ranker->functions->aggregate;
  CgRank rank = { function, CG_NONE, { after, before, after - before } };

  runs->function = function;
  if (cg_aggregate_is_comparison (aggregate) && (after != 0 || before != 0))
    rank.judgement = cg_runs_judge (aggregate, CG_SELF, metric, rank.costs, get_run_sum, runs);
  if (rank.judgement.has_interval)
    {
      rank.costs[CG_AFTER] = llround (rank.judgement.means[CG_AFTER]);
      rank.costs[CG_BEFORE] = llround (rank.judgement.means[CG_BEFORE]);
      rank.costs[CG_NET] = rank.costs[CG_AFTER] - rank.costs[CG_BEFORE];
    }
  return rank;
}

GArray *
cg_ranker_rank (CgRanker *ranker, guint metric, CgRankKind kind, CgFunctionId within, guint n)
{
  CgAggregate *aggregate = ranker->functions->aggregate;
  gsize n_functions = aggregate->profile_set->functions.len;
  g_autoptr (CgSearch) search =
      within != CG_NONE ? cg_search_new_for_function (aggregate, within) : NULL;
  g_autofree gint64 *after = cg_bulk_new0 (gint64, n_functions);
  g_autofree gint64 *before = cg_bulk_new0 (gint64, n_functions);
  g_autofree gint64 *scores = cg_bulk_new (gint64, n_functions);
  g_auto (CgIds) picked = { 0 };
  GArray *ranks = g_array_new (FALSE, FALSE, sizeof (CgRank));
  g_autofree gint64 **run_columns = g_new0 (gint64 *, 2 * aggregate->n_columns);
  RunSums runs = { ranker, search, run_columns };

  sum_costs (ranker, CG_AFTER, metric, search, after);
  if (cg_aggregate_is_comparison (aggregate))
    sum_costs (ranker, CG_BEFORE, metric, search, before);
  for (CgFunctionId function = 0; function < n_functions; function++)
    {
      CgRank rank = make_rank (&runs, metric, function, after[function], before[function]);
      gint64 net = cg_verdict_is_quiet (rank.judgement.verdict) && !ranker->lists_all
                       ? 0
                       : rank.costs[CG_NET];

      scores[function] =
          kind == CG_RANK_DECREASES || (kind == CG_RANK_LARGEST && net < 0) ? -net : net;
    }

  picked = pick_highest (scores, n_functions, n);
  for (gsize i = 0; i < picked.len; i++)
    {
      CgFunctionId function = picked.data[i];
      CgRank rank = make_rank (&runs, metric, function, after[function], before[function]);

      if (cg_aggregate_is_comparison (aggregate))
        rank.cause = find_cause (ranker->functions, &rank);
      g_array_append_val (ranks, rank);
    }
  for (guint i = 0; i < 2 * aggregate->n_columns; i++)
    g_free (run_columns[i]);
  if (ranker->owners != NULL)
    find_vias (ranker, metric, search, ranks);
  return ranks;
}

typedef struct
{
  const CgCallTree *call_tree;
  guint32 leaf;
} Leaf;

static gint64
get_leaf_cost (gconstpointer data, CgSide side, guint column)
{
  const Leaf *place = data;
  const gint64 *sums = place->call_tree->sums[side][column];

  return sums[place->leaf + 1] - sums[place->leaf];
}

static gboolean
is_leaf_quiet (const CgAggregate *aggregate, guint metric, guint32 leaf)
{
  const gint64 shown[] = { cg_call_tree_get_leaf_cost (aggregate, CG_AFTER, metric, leaf),
                           cg_call_tree_get_leaf_cost (aggregate, CG_BEFORE, metric, leaf) };

  return cg_verdict_is_quiet (cg_runs_judge (aggregate, CG_SELF, metric, shown, get_leaf_cost,
                                             &(Leaf){ aggregate->call_tree, leaf })
                                  .verdict);
}

CgIds
cg_ranker_rank_stacks (CgRanker *ranker, guint metric, CgFunctionId within, guint n)
{
  CgAggregate *aggregate = ranker->functions->aggregate;
  guint32 n_leaves = cg_aggregate_has_stacks (aggregate) ? aggregate->call_tree->n_leaves : 0;
  g_autoptr (CgSearch) search =
      within != CG_NONE ? cg_search_new_for_function (aggregate, within) : NULL;
  g_autofree gint64 *scores = cg_bulk_new (gint64, n_leaves);

  for (guint32 leaf = 0; leaf < n_leaves; leaf++)
    scores[leaf] = is_leaf_within (search, aggregate->call_tree, leaf)
                       ? cg_call_tree_get_leaf_cost (aggregate, CG_NET, metric, leaf)
                       : 0;
  for (guint32 leaf = 0; leaf < n_leaves && !ranker->lists_all; leaf++)
    if (scores[leaf] > 0 && is_leaf_quiet (aggregate, metric, leaf))
      scores[leaf] = 0;
  return pick_highest (scores, n_leaves, n);
}

static int
compare_unnamed (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE (((const CgUnnamed *) b)->cost, ((const CgUnnamed *) a)->cost);
}

GArray *
cg_ranking_list_unnamed (CgRowSet *functions, guint metric)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (CgUnnamed));
  const CgProfile *profile = functions->aggregate->sides[CG_AFTER].profile;
  g_auto (CgMap) module_indices = { 0 };

  for (gsize i = 0; i < profile->missing_binaries.len; i++)
    {
      const CgMissingBinary *missing = &profile->missing_binaries.data[i];
      const char *module = cg_profile_string (profile, missing->path);

      cg_map_set (&module_indices, (guintptr) module, list->len);
      g_array_append_vals (list, &(CgUnnamed){ module, .missing = missing }, 1);
    }
  for (guint32 row = 0; row < functions->n; row++)
    {
      const CgFunctionInfo *function =
          cg_aggregate_get_function (functions->aggregate, functions->functions[row]);
      guint64 cost = cg_magnitude (cg_row_set_get (functions, row, CG_SELF, CG_AFTER, metric));
      guint32 index;

      if (cost == 0 || !(function->flags & CG_FUNCTION_NO_SYMBOL))
        continue;
      index = cg_map_intern (&module_indices, (guintptr) function->module, list->len);
      if (index == list->len)
        g_array_append_vals (list, &(CgUnnamed){ function->module }, 1);
      g_array_index (list, CgUnnamed, index).cost += cost;
    }
  g_array_sort (list, compare_unnamed);
  return list;
}
