/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The command "check": reads the limits, and refuses evidence that it cannot judge. */

#include "cli/cg-cli-check.h"

#include "analysis/findings/cg-doubts.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "base/cg-escape.h"

/* Reads "METRIC" or "FUNCTION:METRIC". Both names may hold colons, so the longest ending that names
 * a metric is taken for one. @row stays CG_NONE for a total. */
static gboolean
find_target (const CgCli *cli, CgRowSet *functions, char *target, guint *metric, guint32 *row,
             GError **error)
{
  const CgMetrics *metrics = &cli->aggregate->metrics;
  char *colon = strchr (target, ':');

  *metric = cg_metrics_find (metrics, target);
  if (*metric != CG_NONE)
    return TRUE;

  while (colon != NULL && cg_metrics_find (metrics, colon + 1) == CG_NONE
         && strchr (colon + 1, ':') != NULL)
    colon = strchr (colon + 1, ':');
  *metric = cg_metrics_choose (metrics, colon != NULL ? colon + 1 : target, error);
  if (*metric == CG_NONE || colon == NULL)
    return FALSE;
  *colon = '\0';
  *row = cg_cli_find_function (cli, functions, target, error);
  return *row != CG_NONE;
}

static gboolean
run_check (CgCliCheck *check, const CgCli *cli, CgRowSet *functions, const char *text,
           GError **error)
{
  const char *sign = strrchr (text, '=');
  g_autofree char *target = NULL;
  guint32 row = CG_NONE;
  guint metric;
  CgLimit limit;

  if (sign == NULL)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("“%s” is not a limit such as peak=5%% or parse:duration=10ms"), text);
  check->text = text;
  check->limit_text = sign + 1;
  target = g_strndup (text, sign - text);
  if (!find_target (cli, functions, target, &metric, &row, error))
    return FALSE;
  if (row == CG_NONE && cli->aggregate->query->normalizes)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("--normalize makes the totals equal, so “%s” could never fail; "
                       "limit a function, as in FUNCTION:METRIC=LIMIT"),
                    text);
  if (!cg_limit_parse (&limit, cg_aggregate_get_metric (cli->aggregate, metric), check->limit_text,
                       error))
    return FALSE;
  cg_regression_check_init (&check->result, functions, row, metric, limit);
  return TRUE;
}

static void
check_clear (gpointer check)
{
  cg_regression_check_clear (&((CgCliCheck *) check)->result);
}

static gboolean
refuse_doubtful (const GPtrArray *doubts, GError **error)
{
  g_autoptr (GString) message = g_string_new (_ ("The recordings are too incomplete to judge:"));

  for (guint i = 0; i < doubts->len; i++)
    cg_escape_controls (g_string_append (message, "\n  "), doubts->pdata[i]);
  g_string_append_printf (message, "\n%s",
                          _ ("Record again, or add --allow-incomplete to judge what is there."));
  g_set_error_literal (error, CG_CLI_LIST_ERROR, CG_EXIT_FAILED, message->str);
  return FALSE;
}

gboolean
cg_cli_prepare_check (CgCli *cli, GError **error)
{
  if (!cg_sources_is_comparison (&cli->sources) || cli->limits == NULL)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("“check” needs --base FILE and at least one --max-increase METRIC=LIMIT"));
  return TRUE;
}

gboolean
cg_cli_run_check (CgCli *cli, GError **error)
{
  g_autoptr (CgRowSet) functions = cg_function_table_new (cli->aggregate, NULL);
  g_autoptr (GArray) checks = g_array_new (FALSE, TRUE, sizeof (CgCliCheck));
  g_autoptr (GPtrArray) doubts = g_ptr_array_new_with_free_func (g_free);
  gboolean has_costs = FALSE;

  /* A recording that went wrong, or a filter that matches nothing, would pass every limit. */
  for (guint32 row = 0; row < functions->n; row++)
    has_costs |= (functions->flags[row] & CG_ROW_AFTER) != 0;
  if (!has_costs)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("The profile is empty, so there is nothing to check"));

  g_array_set_clear_func (checks, check_clear);
  g_array_set_size (checks, g_strv_length (cli->limits));
  for (guint i = 0; i < checks->len; i++)
    {
      CgCliCheck *check = &g_array_index (checks, CgCliCheck, i);

      if (!run_check (check, cli, functions, cli->limits[i], error))
        return FALSE;
      cg_doubts_find (&check->result, functions, doubts);
      if (!check->result.has_passed)
        cli->status = CG_EXIT_REGRESSION;
    }
  if (doubts->len > 0 && !cli->allows_incomplete)
    return refuse_doubtful (doubts, error);

  for (guint i = 0; i < doubts->len; i++)
    cg_cli_warn (cli, doubts->pdata[i]);
  cg_cli_write_check_report (cli, checks);
  return TRUE;
}
