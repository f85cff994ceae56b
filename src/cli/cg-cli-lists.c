/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The commands that describe a profile, or print a table or a tree of it. */

#include "analysis/code/cg-instructions.h"
#include "analysis/code/cg-lines.h"
#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "cli/cg-cli-commands.h"
#include "cli/cg-cli-messages.h"

/* These defaults apply only to text. JSON and CSV are pruned only if the user asks. */
#define TEXT_ROWS 25
#define TEXT_TREE_PERCENT 1.0
#define TEXT_TREE_ROWS 500

static void
prune_for_people (CgListing *listing)
{
  if (!listing->is_tree || listing->rows->labels != NULL)
    {
      listing->max_rows = listing->is_tree ? TEXT_ROWS * 2 : TEXT_ROWS;
      return;
    }
  listing->cut_off =
      cg_cut_off_of_sizes (listing->rows, listing->order.column.metric, TEXT_TREE_PERCENT);
  /* A flat profile has no large root, and still deserves an answer. */
  listing->cut_off.n_spared = TEXT_ROWS;
  /* A limit on rows would spend them all on the first root, so the deepest levels are dropped
   * instead. */
  if (listing->max_depth == 0)
    listing->max_depth = cg_listing_fit_depth (listing, TEXT_TREE_ROWS);
}

static void
write_csv (CgCli *cli, const CgListing *listing)
{
  CgLeftOut left_out = cg_listing_write_csv (listing, &cli->output);
  CgReport report = cg_cli_get_report (cli);
  g_autofree char *note = NULL;

  /* An estimated tree has a cut-off even if the user set none. CSV has no room to say so, so the
   * note goes to standard error. */
  if (left_out.n_small == 0 || cli->min_percent >= 0)
    return;
  note = cg_report_describe_cut_off (&report, &left_out);
  cg_cli_complain (_ ("note: "), note);
}

/* Heap events tell short lifetimes apart far better than a clock that ticks every 10 ms. */
static gboolean
choose_order (const CgCli *cli, const CgRowSet *rows, CgOrder *order, GError **error)
{
  CgMeasure measure = cli->sort;

  if (measure == CG_MEASURE_LIFETIME
      && cg_measure_is_known_of_blocks (CG_MEASURE_LIFETIME_STEPS, rows))
    measure = CG_MEASURE_LIFETIME_STEPS;
  if (measure >= CG_MEASURE_BLOCK_SIZE && !cg_measure_is_known_of_blocks (measure, rows))
    return cg_fail (error, CG_ERROR_USAGE, _ ("These rows do not tell what --sort asks for"));
  if (measure != CG_MEASURE_SELF || rows->has_self)
    order->column.measure = measure;
  return TRUE;
}

static gboolean
print (CgCli *cli, CgRowSet *taken_rows, const char *key, gboolean is_tree, GError **error)
{
  g_autoptr (CgRowSet) rows = taken_rows;
  CgReport report = cg_cli_get_report (cli);
  CgListing listing = { rows,
                        cg_order_by_cost (cli->metric),
                        is_tree,
                        cli->depth,
                        MAX (cli->limit, 0),
                        .warnings = cli->warnings };

  if (!choose_order (cli, rows, &listing.order, error))
    return FALSE;
  /* Code is read whole and in its order. Only a limit asks for its costliest part. */
  if (rows->are_instructions && cli->limit <= 0 && cli->sort == CG_MEASURE_INCLUSIVE)
    listing.order = (CgOrder){ { CG_MEASURE_NAME, CG_NET, cli->metric }, TRUE };
  if (cli->min_percent >= 0)
    listing.cut_off = cg_cut_off_of_total (rows, cli->metric, cli->min_percent);
  else if (cli->format == CG_REPORT_TEXT && cli->limit < 0 && !rows->are_instructions)
    prune_for_people (&listing);

  if (cli->format == CG_REPORT_JSON)
    cg_listing_write_json (&listing, key, &cli->output);
  else if (cli->format == CG_REPORT_CSV)
    write_csv (cli, &listing);
  else
    cg_report_write_text_listing (&report, &listing);
  return TRUE;
}

static gboolean
find_function (const CgCli *cli, CgFunctionId *function, GError **error)
{
  g_autoptr (CgRowSet) functions = cg_function_table_new (cli->aggregate, NULL);
  guint32 row = cg_function_lookup (functions, cli->function_name, cg_cli_get_scope (cli), error);

  *function = row != CG_NONE ? functions->functions[row] : CG_NONE;
  return row != CG_NONE;
}

gboolean
cg_cli_run_info (CgCli *cli, GError **error)
{
  CgReport report = cg_cli_get_report (cli);

  cg_report_write_info (&report);
  return TRUE;
}

gboolean
cg_cli_prepare_findings (CgCli *cli, GError **error)
{
  cli->query->hides_idle = TRUE;
  return TRUE;
}

gboolean
cg_cli_run_findings (CgCli *cli, GError **error)
{
  g_autoptr (CgFindings) findings = cg_findings_new (cli->aggregate, NULL);
  CgReport report = cg_cli_get_report (cli);

  cg_report_write_findings (&report, findings, MAX (cli->limit, 0));
  return TRUE;
}

gboolean
cg_cli_run_functions (CgCli *cli, GError **error)
{
  return print (cli, cg_function_table_new (cli->aggregate, NULL), "functions", FALSE, error);
}

gboolean
cg_cli_run_callers (CgCli *cli, GError **error)
{
  CgFunctionId function;

  return find_function (cli, &function, error)
         && print (cli, cg_callers_callees_new (cli->aggregate, function, CG_BOTTOM_UP, NULL),
                   "callers", FALSE, error);
}

gboolean
cg_cli_run_callees (CgCli *cli, GError **error)
{
  CgFunctionId function;

  return find_function (cli, &function, error)
         && print (cli, cg_callers_callees_new (cli->aggregate, function, CG_TOP_DOWN, NULL),
                   "callees", FALSE, error);
}

static void
warn_of_source (const char *file, const CgSource *source, gpointer cli)
{
  g_autofree char *warning = NULL;

  if (source->state == CG_SOURCE_CHANGED)
    warning = g_strdup_printf (
        _ ("“%s” has changed since it was profiled, so its text is left out"), file);
  else if (source->state == CG_SOURCE_DOUBTFUL)
    warning = g_strdup_printf (
        _ ("“%s” or its program is newer than the profile, so its text may differ"), file);
  if (warning != NULL)
    cg_cli_warn (cli, warning);
}

gboolean
cg_cli_run_lines (CgCli *cli, GError **error)
{
  CgCodeSearch search = cg_cli_get_search (cli);
  CgFunctionId function;
  CgRowSet *lines;

  if (!find_function (cli, &function, error))
    return FALSE;
  lines = cg_lines_new (cli->aggregate, function, &search, NULL);
  cg_lines_add_texts (lines, function, &search, warn_of_source, cli);
  return print (cli, lines, "lines", FALSE, error);
}

gboolean
cg_cli_run_instructions (CgCli *cli, GError **error)
{
  g_autoptr (CgInstructions) instructions = NULL;
  CgCodeSearch search = cg_cli_get_search (cli);
  CgFunctionId function;

  if (!find_function (cli, &function, error)
      || (instructions =
              cg_instructions_new (cli->aggregate, function, &search, cli->syntax, NULL, error))
             == NULL)
    return FALSE;
  for (guint i = 0; i < instructions->troubles->len; i++)
    cg_cli_warn (cli, instructions->troubles->pdata[i]);
  return print (cli, cg_row_set_ref (instructions->rows), "instructions", FALSE, error);
}

gboolean
cg_cli_run_top_down (CgCli *cli, GError **error)
{
  return print (cli, cg_top_down_new (cli->aggregate, NULL), "nodes", TRUE, error);
}

gboolean
cg_cli_run_bottom_up (CgCli *cli, GError **error)
{
  return print (cli, cg_bottom_up_new (cli->aggregate, NULL), "nodes", TRUE, error);
}

gboolean
cg_cli_run_cycles (CgCli *cli, GError **error)
{
  g_autoptr (CgRowSet) functions = cg_function_table_new (cli->aggregate, NULL);

  /* In text, each cycle's members follow it. */
  return print (cli, cg_cycles_new (functions, cli->metric), "cycles",
                cli->format == CG_REPORT_TEXT, error);
}
