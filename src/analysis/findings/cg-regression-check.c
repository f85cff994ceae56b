/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-regression-check.h"

#include "base/cg-text.h"
#include "model/cg-units.h"

#define N_FUNCTIONS 5
#define N_STACKS 3
#define PERCENT_DIGITS 6
#define STEPS_PER_WHOLE 100000000

gboolean
cg_limit_parse (CgLimit *limit, const CgMetric *metric, const char *text, GError **error)
{
  CgText typed = cg_text_strip (cg_text_of (text));

  limit->is_relative = typed.length > 0 && typed.data[typed.length - 1] == '%';
  if (!limit->is_relative)
    return cg_units_parse (metric, text, &limit->amount, error);
  if (!cg_text_to_scaled (cg_text_strip ((CgText){ typed.data, typed.length - 1 }), PERCENT_DIGITS,
                          &limit->amount, NULL)
      || limit->amount < 0)
    return cg_fail (error, CG_ERROR_USAGE, _ ("“%s” is not a percentage such as 5%% or 0.5%%"),
                    text);
  return TRUE;
}

gint64
cg_limit_get_allowed (CgLimit limit, gint64 before)
{
  if (!limit.is_relative)
    return limit.amount;
  return MIN ((__int128) cg_magnitude (before) * limit.amount / STEPS_PER_WHOLE, G_MAXINT64);
}

void
cg_regression_check_init (CgRegressionCheck *check, CgRowSet *functions, guint32 row, guint metric,
                          CgLimit limit)
{
  g_autoptr (CgRanker) ranker = NULL;

  *check =
      (CgRegressionCheck){ metric, row != CG_NONE ? functions->functions[row] : CG_NONE, limit };
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    check->costs[side] = row != CG_NONE
                             ? cg_row_set_get (functions, row, CG_INCLUSIVE, side, metric)
                             : cg_aggregate_get_total (functions->aggregate, side, metric);
  check->has_passed = cg_limit_is_kept (limit, check->costs[CG_BEFORE], check->costs[CG_AFTER]);
  if (check->has_passed)
    {
      check->functions = g_array_new (FALSE, FALSE, sizeof (CgRank));
      return;
    }

  ranker = cg_ranker_new (functions);
  check->functions =
      cg_ranker_rank (ranker, metric, CG_RANK_INCREASES, check->function, N_FUNCTIONS);
  check->stacks = cg_ranker_rank_stacks (ranker, metric, check->function, N_STACKS);
}

void
cg_regression_check_clear (CgRegressionCheck *check)
{
  g_clear_pointer (&check->functions, g_array_unref);
  cg_vec_clear (&check->stacks);
}
