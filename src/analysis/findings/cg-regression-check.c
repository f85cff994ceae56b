/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-regression-check.h"

#include "analysis/code/cg-lines.h"
#include "analysis/rows/cg-row-verdict.h"
#include "base/cg-text.h"
#include "model/cg-units.h"

#include <math.h>

#define N_FUNCTIONS 5
#define N_STACKS 3
#define PERCENT_DIGITS 6
#define STEPS_PER_WHOLE 100000000
#define ROUNDING_ERROR 1e-14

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

/* The line of a function whose inclusive cost grew most, or only its file. */
static CgLine
find_grown_line (CgAggregate *aggregate, const CgRank *rank, guint metric)
{
  g_autoptr (CgRowSet) lines = cg_lines_new (aggregate, rank->function, NULL, NULL);
  /* Unless the cost came through system code, it arose in the function's own instructions. */
  const gint64 *changes =
      cg_row_set_get_column (lines, rank->via != CG_NONE ? CG_INCLUSIVE : CG_SELF, CG_NET, metric);
  CgLine line = { cg_aggregate_get_function (aggregate, rank->function)->file };
  gint64 most = 0;

  for (guint32 row = 0; row < lines->n; row++)
    if (changes[row] > most && lines->lines[row].file != NULL)
      {
        most = changes[row];
        line = lines->lines[row];
      }
  return line;
}

/* The costs that are shown are rounded, which can move a small mean across the limit. */
static void
apply_limit_to_means (CgRegressionCheck *check)
{
  const double *means = check->judgement.means;
  double allowed = check->limit.is_relative
                       ? fabs (means[CG_BEFORE]) * (double) check->limit.amount / STEPS_PER_WHOLE
                       : (double) check->limit.amount;
  gboolean is_kept =
      means[CG_AFTER] - means[CG_BEFORE] <= allowed + fabs (means[CG_AFTER]) * ROUNDING_ERROR;
  gboolean has_fractions = means[CG_AFTER] != (double) check->costs[CG_AFTER]
                           || means[CG_BEFORE] != (double) check->costs[CG_BEFORE];

  if (check->judgement.has_interval && has_fractions && is_kept != check->has_passed)
    {
      check->has_passed = is_kept;
      check->is_decided_by_fractions = TRUE;
    }
}

static void
judge (CgRegressionCheck *check, CgRowSet *functions, guint32 row)
{
  const CgAggregate *aggregate = functions->aggregate;
  const guint n_runs[] = { aggregate->sides[CG_AFTER].n_runs, aggregate->sides[CG_BEFORE].n_runs };

  check->judgement = row != CG_NONE ? cg_row_judge (functions, row, CG_INCLUSIVE, check->metric)
                                    : cg_runs_judge_total (aggregate, check->metric);
  apply_limit_to_means (check);
  check->is_undecided = !check->has_passed && !cg_judgement_is_beyond_noise (&check->judgement);
  if (check->is_undecided)
    check->n_runs_needed = cg_judgement_count_runs_needed (&check->judgement, n_runs);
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
  if (cg_aggregate_has_runs (functions->aggregate))
    judge (check, functions, row);
  check->lines = g_array_new (FALSE, FALSE, sizeof (CgLine));
  if (check->has_passed || check->is_undecided)
    {
      check->functions = g_array_new (FALSE, FALSE, sizeof (CgRank));
      return;
    }

  ranker = cg_ranker_new (functions);
  /* Without runs the limit alone decides, and with an exact metric any growth is real. */
  if (!cg_aggregate_has_runs (functions->aggregate) || isinf (check->judgement.statistic))
    cg_ranker_list_all (ranker);
  check->functions =
      cg_ranker_rank (ranker, metric, CG_RANK_INCREASES, check->function, N_FUNCTIONS);
  check->stacks = cg_ranker_rank_stacks (ranker, metric, check->function, N_STACKS);
  for (guint i = 0; i < check->functions->len; i++)
    {
      CgLine line = find_grown_line (functions->aggregate,
                                     &g_array_index (check->functions, CgRank, i), metric);

      g_array_append_val (check->lines, line);
    }
}

void
cg_regression_check_clear (CgRegressionCheck *check)
{
  g_clear_pointer (&check->functions, g_array_unref);
  g_clear_pointer (&check->lines, g_array_unref);
  cg_vec_clear (&check->stacks);
}
