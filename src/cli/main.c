/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-suppressions.h"
#include "base/cg-memory.h"
#include "base/cg-text.h"
#include "cli/cg-cli-commands.h"
#include "cli/cg-cli-messages.h"
#include "cli/cg-cli-options.h"
#include "cli/cg-cli-progress.h"
#include "report/cg-describe-runs.h"

#include <gio/gunixoutputstream.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

static const CgCommand commands[] = {
  { "record", FALSE, N_ ("Run a program under a profiler: --kind KIND -o OUT -- PROGRAM…"), NULL,
    cg_cli_run_record, TRUE },
  { "info", FALSE, N_ ("Format, command, totals, threads and warnings"), NULL, cg_cli_run_info },
  { "findings", FALSE, N_ ("What deserves attention, the most important first"),
    cg_cli_prepare_findings, cg_cli_run_findings },
  { "functions", FALSE, N_ ("Self and inclusive cost of each function"), NULL,
    cg_cli_run_functions },
  { "callers", TRUE, N_ ("Who calls a function, and the cost through each"), NULL,
    cg_cli_run_callers },
  { "callees", TRUE, N_ ("What a function calls, and the cost through each"), NULL,
    cg_cli_run_callees },
  { "lines", TRUE, N_ ("A function’s cost by source line"), NULL, cg_cli_run_lines },
  { "instructions", TRUE, N_ ("A function’s cost by machine instruction"), NULL,
    cg_cli_run_instructions },
  { "top-down", FALSE, N_ ("The call tree from the outermost functions"), NULL,
    cg_cli_run_top_down },
  { "bottom-up", FALSE, N_ ("The call tree from where the cost arises"), NULL,
    cg_cli_run_bottom_up },
  { "cycles", FALSE, N_ ("Groups of mutually recursive functions"), NULL, cg_cli_run_cycles },
  { "export", FALSE, N_ ("Write the profile for another tool: --to KIND -o OUT"),
    cg_cli_prepare_export, cg_cli_run_export },
  { "check", FALSE, N_ ("Fail on a regression: --base OLD --max-increase METRIC=LIMIT"),
    cg_cli_prepare_check, cg_cli_run_check },
  { NULL },
};

static void
give_warnings (CgCli *cli)
{
  const CgMetrics *metrics = &cli->aggregate->metrics;
  gboolean has_leaks = FALSE;

  for (guint i = 0; i < cli->warnings->len; i++)
    cg_cli_complain (_ ("warning: "), cli->warnings->pdata[i]);
  for (guint i = 0; i < cli->aggregate->warnings->len; i++)
    cg_cli_warn (cli, cli->aggregate->warnings->pdata[i]);

  for (CgSide side = 0; side < cli->aggregate->n_sides; side++)
    {
      g_autofree char *outlier = cg_describe_outlier (cli->aggregate, side, cli->metric);

      if (outlier != NULL)
        cg_cli_warn (cli, outlier);
    }

  for (guint i = 0; i < metrics->n_real; i++)
    has_leaks |= cg_suppressions_act_on (&metrics->list.data[i]);
  if (cli->query->suppressions->len > 0
      && (!has_leaks || !cg_aggregate_has_stacks (cli->aggregate)))
    cg_cli_warn (cli,
                 _ ("The profile holds no stacks that leaked, so the suppressions do nothing"));
}

/* This waits for the load, since a saved file may hold its base. */
static gboolean
check_base (const CgCli *cli, const CgProfileSet *profile_set, GError **error)
{
  if ((cli->query->normalizes || cli->sources.renames != NULL)
      && (profile_set == NULL || profile_set->profiles[CG_BEFORE] == NULL))
    return cg_fail (error, CG_ERROR_USAGE, _ ("--normalize and --pair-module need --base"));
  return TRUE;
}

static gboolean
run (CgCli *cli, GStrv *arguments, GError **error)
{
  g_autoptr (CgProfileSet) profile_set = NULL;

  if (!cg_cli_parse (cli, commands, arguments, error))
    return FALSE;
  if (cli->command == NULL)
    return TRUE;
  if (cli->command->takes_program)
    return check_base (cli, NULL, error) && cli->command->run (cli, error);
  if ((cli->command->prepare != NULL && !cli->command->prepare (cli, error))
      || (profile_set = cg_cli_load (cli, error)) == NULL || !check_base (cli, profile_set, error)
      || (cli->aggregate = cg_aggregate_new (profile_set, cli->query, NULL, error)) == NULL
      || (cli->metric = cg_metrics_choose (&cli->aggregate->metrics, cli->metric_name, error))
             == CG_NONE)
    return FALSE;

  give_warnings (cli);
  if (profile_set->likely_rename.before != NULL)
    {
      g_autofree char *hint =
          g_strdup_printf (_ ("If the program was renamed, add --pair-module %s=%s"),
                           cg_path_get_base (profile_set->likely_rename.before),
                           cg_path_get_base (profile_set->likely_rename.after));

      cg_cli_complain (_ ("note: "), hint);
    }
  return cli->command->run (cli, error);
}

int
main (int argc, char **argv)
{
  /* Static, and never freed: taking a large profile apart would only delay the exit. */
  static CgCli cli;
  g_autoptr (GOutputStream) standard_output = g_unix_output_stream_new (STDOUT_FILENO, FALSE);
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_autoptr (GError) error = NULL;

  cg_memory_adapt_to_limits ();
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, g_getenv ("TEXTDOMAINDIR") ?: CG_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  /* With these signals ignored, the write fails with an error instead, so an export can remove
   * its temporary file. */
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);

  cg_output_init (&cli.output, standard_output, NULL);
  if (run (&cli, &arguments, &error) && !cg_output_finish (&cli.output, &error))
    g_prefix_error (&error, "%s: ", _ ("standard output"));
  if (error == NULL)
    return cli.status;
  /* A reader such as `head` has seen enough. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    return cli.status;

  return cg_cli_report_error (error);
}
