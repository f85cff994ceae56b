/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-hottest-code.h"

#include "analysis/findings/cg-ranking.h"
#include "analysis/profile-set/cg-system-code.h"
#include "analysis/source/cg-source-file.h"

#define N_CANDIDATES 100

CgFunctionId
cg_hottest_code_find (CgRowSet *functions, guint metric, const CgCodeSearch *search)
{
  const CgAggregate *aggregate = functions->aggregate;
  g_autoptr (CgSystemCode) system = cg_system_code_new (aggregate->profile_set, aggregate->query);
  g_autoptr (CgRanker) ranker = cg_ranker_new (functions);
  g_autoptr (GArray) ranks = NULL;
  CgFunctionId best = functions->n > 0 ? functions->functions[0] : CG_NONE;
  int best_merit = -1;

  cg_ranker_count_for_owners (ranker);
  cg_ranker_list_all (ranker);
  ranks = cg_ranker_rank (ranker, metric, CG_RANK_LARGEST, CG_NONE, N_CANDIDATES);
  for (guint i = 0; i < ranks->len; i++)
    {
      CgFunctionId function = g_array_index (ranks, CgRank, i).function;
      const char *file = cg_aggregate_get_function (aggregate, function)->file;
      int merit = 2 * !cg_system_code_holds (system, function)
                  + cg_source_file_is_at_hand (aggregate->sides[0].profile, file, search);

      if (merit > best_merit)
        {
          best = function;
          best_merit = merit;
        }
    }
  return best;
}
