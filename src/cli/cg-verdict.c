#include "cli/cg-verdict.h"

#include "base/cg-text.h"

#define N_FUNCTIONS 5
#define N_STACKS 3
#define PERCENT_DIGITS 6
#define STEPS_PER_WHOLE 100000000

/* Both a function and a metric may hold colons, so the longest ending that names a metric is one.
 */
static gboolean
find_target (CgVerdict *verdict, const CgCli *cli, CgRows *functions, char *target, GError **error)
{
  const CgMetrics *metrics = &cli->merged->metrics;
  char *colon = strchr (target, ':');
  guint32 row;

  verdict->metric = cg_metrics_find (metrics, target);
  if (verdict->metric != CG_NONE)
    {
      if (cli->merged->query->normalizes)
        return cg_fail (error, CG_ERROR_USAGE,
                        _ ("--normalize makes the totals equal, so “%s” could never fail; "
                           "limit a function, as in FUNCTION:METRIC=LIMIT"),
                        verdict->text);
      verdict->before = cg_merged_get_total (cli->merged, CG_BEFORE, verdict->metric);
      verdict->after = cg_merged_get_total (cli->merged, CG_AFTER, verdict->metric);
      return TRUE;
    }

  while (colon != NULL && cg_metrics_find (metrics, colon + 1) == CG_NONE
         && strchr (colon + 1, ':') != NULL)
    colon = strchr (colon + 1, ':');
  verdict->metric = cg_metrics_choose (metrics, colon != NULL ? colon + 1 : target, error);
  if (verdict->metric == CG_NONE || colon == NULL)
    return FALSE;
  *colon = '\0';
  row = cg_cli_find_function (cli, functions, target, error);
  if (row == CG_NONE)
    return FALSE;
  verdict->function = functions->functions[row];
  verdict->before = cg_rows_get (functions, row, CG_INCLUSIVE, CG_BEFORE, verdict->metric);
  verdict->after = cg_rows_get (functions, row, CG_INCLUSIVE, CG_AFTER, verdict->metric);
  return TRUE;
}

/* Any percentage of a base of zero is zero, so from there every increase fails. */
static gboolean
read_limit (CgVerdict *verdict, const CgMerged *merged, GError **error)
{
  CgText limit = cg_text_strip (cg_text_of (verdict->limit));
  gint64 steps;

  if (limit.length == 0 || limit.data[limit.length - 1] != '%')
    return cg_units_parse (cg_merged_get_metric (merged, verdict->metric), verdict->limit,
                           &verdict->allowed, error);
  if (!cg_text_to_scaled (cg_text_strip ((CgText){ limit.data, limit.length - 1 }), PERCENT_DIGITS,
                          &steps, NULL)
      || steps < 0)
    return cg_fail (error, CG_ERROR_USAGE, _ ("“%s” is not a percentage such as 5%% or 0.5%%"),
                    verdict->limit);
  verdict->allowed =
      MIN ((__int128) cg_magnitude (verdict->before) * steps / STEPS_PER_WHOLE, G_MAXINT64);
  return TRUE;
}

gboolean
cg_verdict_init (CgVerdict *verdict, const CgCli *cli, CgRows *functions, const char *text,
                 GError **error)
{
  const char *sign = strrchr (text, '=');
  g_autofree char *target = NULL;
  g_autoptr (CgRanker) ranker = NULL;

  *verdict = (CgVerdict){ text, .function = CG_NONE };
  if (sign == NULL)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("“%s” is not a limit such as peak=5%% or parse:duration=10ms"), text);
  verdict->limit = sign + 1;
  target = g_strndup (text, sign - text);
  if (!find_target (verdict, cli, functions, target, error)
      || !read_limit (verdict, cli->merged, error))
    return FALSE;

  verdict->has_passed = (__int128) verdict->after - verdict->before <= verdict->allowed;
  if (verdict->has_passed)
    return TRUE;
  ranker = cg_ranker_new (functions);
  verdict->functions =
      cg_ranker_rank (ranker, verdict->metric, CG_RANK_INCREASES, verdict->function, N_FUNCTIONS);
  verdict->stacks = cg_ranker_rank_stacks (ranker, verdict->metric, verdict->function, N_STACKS);
  return TRUE;
}

void
cg_verdict_clear (CgVerdict *verdict)
{
  g_clear_pointer (&verdict->functions, g_array_unref);
  cg_vec_clear (&verdict->stacks);
}
