/* The commands that print a table or a tree. */

#include "analysis/cg-estimate.h"
#include "analysis/cg-tables.h"
#include "cli/cg-cli.h"

/* Defaults prune the text for people only. */
#define TEXT_ROWS 25
#define TEXT_TREE_PERCENT 1.0

static gboolean
print (CgCli *cli, CgRows *taken_rows, const char *key, gboolean is_tree)
{
  g_autoptr (CgRows) rows = taken_rows;
  CgListing listing = { rows, cg_order_by_cost (cli->metric), is_tree, cli->depth,
                        MAX (cli->limit, 0) };
  double min_percent = cli->min_percent;
  gboolean prunes = cli->format == CG_CLI_TEXT && cli->limit < 0 && min_percent < 0;
  gboolean is_call_tree = is_tree && rows->labels == NULL;

  if (prunes)
    {
      min_percent = is_call_tree && !cg_merged_is_comparison (cli->merged) ? TEXT_TREE_PERCENT : -1;
      listing.max_rows = is_call_tree ? 0 : is_tree ? TEXT_ROWS * 2 : TEXT_ROWS;
    }
  listing.order.has_min_share = min_percent >= 0;
  listing.order.min_share = MAX (min_percent, 0) / 100;
  if (prunes && is_call_tree && cg_merged_is_comparison (cli->merged))
    {
      /* A change is small beside the total, so it is measured against the largest change. */
      const gint64 *changes = cg_rows_get_changes (rows, cli->metric);
      double largest = 0;

      for (guint32 row = 0; row < rows->n; row++)
        largest = MAX (largest, changes[row]);
      listing.order.min_share = largest * TEXT_TREE_PERCENT / 100
                                / MAX (cg_merged_get_whole (cli->merged, CG_NET, cli->metric), 1);
      listing.order.has_min_share =
          largest > 0 && (!rows->is_estimated || listing.order.min_share > CG_ESTIMATE_CUT_OFF);
    }
  if (cli->sorts_by_self && rows->has_self)
    listing.order.column.measure = CG_MEASURE_SELF;

  if (cli->format == CG_CLI_JSON)
    cg_listing_write_json (&listing, key, &cli->output);
  else if (cli->format == CG_CLI_CSV)
    cg_listing_write_csv (&listing, &cli->output);
  else
    cg_cli_write_text (cli, &listing);
  return TRUE;
}

static gboolean
find_function (const CgCli *cli, CgFunctionId *function, GError **error)
{
  g_autoptr (CgRows) functions = cg_function_table_new (cli->merged);
  guint32 row = cg_cli_find_function (cli, functions, cli->function_name, error);

  *function = row != CG_NONE ? functions->functions[row] : CG_NONE;
  return row != CG_NONE;
}

gboolean
cg_cli_run_functions (CgCli *cli, GError **error)
{
  return print (cli, cg_function_table_new (cli->merged), "functions", FALSE);
}

gboolean
cg_cli_run_callers (CgCli *cli, GError **error)
{
  CgFunctionId function;

  return find_function (cli, &function, error)
         && print (cli, cg_neighbours_new (cli->merged, function, CG_BOTTOM_UP), "callers", FALSE);
}

gboolean
cg_cli_run_callees (CgCli *cli, GError **error)
{
  CgFunctionId function;

  return find_function (cli, &function, error)
         && print (cli, cg_neighbours_new (cli->merged, function, CG_TOP_DOWN), "callees", FALSE);
}

gboolean
cg_cli_run_lines (CgCli *cli, GError **error)
{
  CgFunctionId function;

  return find_function (cli, &function, error)
         && print (cli, cg_lines_new (cli->merged, function), "lines", FALSE);
}

gboolean
cg_cli_run_top_down (CgCli *cli, GError **error)
{
  return print (cli, cg_top_down_new (cli->merged), "nodes", TRUE);
}

gboolean
cg_cli_run_bottom_up (CgCli *cli, GError **error)
{
  return print (cli, cg_bottom_up_new (cli->merged), "nodes", TRUE);
}

gboolean
cg_cli_run_cycles (CgCli *cli, GError **error)
{
  g_autoptr (CgRows) functions = cg_function_table_new (cli->merged);

  /* In text, each cycle's members follow it. */
  return print (cli, cg_cycles_new (functions, cli->metric), "cycles", cli->format == CG_CLI_TEXT);
}
