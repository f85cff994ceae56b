/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The command "check": runs the gate, and refuses evidence that it cannot judge. */

#include "base/cg-escape.h"
#include "cli/cg-cli-commands.h"
#include "cli/cg-cli-messages.h"

static gboolean
refuse_doubtful (const GPtrArray *doubts, GError **error)
{
  g_autoptr (GString) message = g_string_new (_ ("The recordings are too incomplete to judge:"));

  for (guint i = 0; i < doubts->len; i++)
    cg_escape_controls (g_string_append (message, "\n  "), doubts->pdata[i]);
  g_string_append_printf (message, "\n%s",
                          _ ("Record again, or add --allow-incomplete to judge what is there."));
  g_set_error_literal (error, CG_LIST_ERROR, CG_ERROR_FAILED, message->str);
  return FALSE;
}

static gboolean
refuse_usage (GError **error)
{
  return cg_fail (error, CG_ERROR_USAGE,
                  _ ("“check” needs --base FILE and at least one --max-increase METRIC=LIMIT"));
}

/* Whether there is a base shows only later, since a saved file may hold one. */
gboolean
cg_cli_prepare_check (CgCli *cli, GError **error)
{
  return cli->limits != NULL || refuse_usage (error);
}

gboolean
cg_cli_run_check (CgCli *cli, GError **error)
{
  g_autofree char *suppressed = cg_report_describe_suppressed (cli->aggregate);
  CgReport report = cg_cli_get_report (cli);
  g_autoptr (CgGate) gate = NULL;

  if (!cg_aggregate_is_comparison (cli->aggregate))
    return refuse_usage (error);
  gate = cg_gate_new (cli->aggregate, (const char *const *) cli->limits, cg_cli_get_scope (cli),
                      error);
  if (gate == NULL)
    return FALSE;
  if (gate->doubts->len > 0 && !cli->allows_incomplete)
    return refuse_doubtful (gate->doubts, error);

  for (guint i = 0; i < gate->doubts->len; i++)
    cg_cli_warn (cli, gate->doubts->pdata[i]);
  if (!gate->has_passed)
    cli->status = gate->has_regressed ? CG_EXIT_REGRESSION : CG_EXIT_UNDECIDED;
  cg_report_write_gate (&report, gate);
  if (cli->format == CG_REPORT_CSV && suppressed != NULL)
    cg_cli_complain (_ ("note: "), suppressed);
  return TRUE;
}
