/* The regression gate, and its report in each format. */

#include "analysis/cg-names.h"
#include "analysis/cg-stacks.h"
#include "analysis/cg-tables.h"
#include "base/cg-escape.h"
#include "cli/cg-verdict.h"
#include "export/cg-describe.h"

/* For people, a long stack keeps this many frames at each end. */
#define FRAMES_AT_EACH_END 6

typedef void (*Escape) (GString *out, const char *text);

static guint
count_functions (const CgVerdict *verdict)
{
  return verdict->functions != NULL ? verdict->functions->len : 0;
}

static const char *
get_name (const CgMerged *merged, CgFunctionId function)
{
  return function != CG_NONE ? cg_merged_get_function (merged, function)->name : NULL;
}

/* For programs */

static void
append_json_costs (GString *out, gint64 before, gint64 after)
{
  g_string_append_printf (out,
                          ", \"before\": %" G_GINT64_FORMAT ", \"after\": %" G_GINT64_FORMAT
                          ", \"change\": %" G_GINT64_FORMAT,
                          before, after, after - before);
}

static void
write_json (GString *out, const CgMerged *merged, const CgVerdict *verdict)
{
  g_auto (CgIds) path = { 0 };

  cg_escape_json (g_string_append (out, "\n {\"limit\": "), verdict->text);
  cg_escape_json (g_string_append (out, ", \"metric\": "),
                  cg_merged_get_metric (merged, verdict->metric)->name);
  cg_escape_json (g_string_append (out, ", \"function\": "), get_name (merged, verdict->function));
  append_json_costs (out, verdict->before, verdict->after);
  g_string_append_printf (
      out, ", \"allowed\": %" G_GINT64_FORMAT ", \"passed\": %s,\n  \"functions\": [",
      verdict->allowed, verdict->has_passed ? "true" : "false");
  for (guint i = 0; i < count_functions (verdict); i++)
    {
      const CgRank *rank = &g_array_index (verdict->functions, CgRank, i);

      cg_escape_json (g_string_append (out, i > 0 ? ",\n   {\"name\": " : "\n   {\"name\": "),
                      get_name (merged, rank->function));
      cg_escape_json (g_string_append (out, ", \"module\": "),
                      cg_merged_get_function (merged, rank->function)->module);
      cg_escape_json (g_string_append (out, ", \"via\": "), get_name (merged, rank->via));
      append_json_costs (out, rank->costs[CG_BEFORE], rank->costs[CG_AFTER]);
      g_string_append_c (out, '}');
    }
  g_string_append (out, "],\n  \"stacks\": [");
  for (gsize i = 0; i < verdict->stacks.len; i++)
    {
      guint32 leaf = verdict->stacks.data[i];

      cg_stacks_get_path (merged->stacks, merged->stacks->leaf_nodes[leaf], &path);
      g_string_append (out, i > 0 ? ",\n   {\"path\": [" : "\n   {\"path\": [");
      for (gsize depth = 0; depth < path.len; depth++)
        cg_escape_json (g_string_append (out, depth > 0 ? ", " : ""),
                        get_name (merged, path.data[depth]));
      append_json_costs (g_string_append_c (out, ']'),
                         cg_stacks_get_leaf_cost (merged, CG_BEFORE, verdict->metric, leaf),
                         cg_stacks_get_leaf_cost (merged, CG_AFTER, verdict->metric, leaf));
      g_string_append_c (out, '}');
    }
  g_string_append (out, "]}");
}

static void
write_csv (GString *out, const CgMerged *merged, const CgVerdict *verdict)
{
  const gint64 numbers[] = { verdict->before, verdict->after, verdict->after - verdict->before,
                             verdict->allowed };

  cg_escape_csv (out, cg_merged_get_metric (merged, verdict->metric)->name);
  cg_escape_csv (g_string_append_c (out, ','), get_name (merged, verdict->function));
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    cg_append_number (g_string_append_c (out, ','), numbers[i]);
  g_string_append (out, verdict->has_passed ? ",true\n" : ",false\n");
}

/* For people */

static void
append_name (GString *out, const CgMerged *merged, CgFunctionId function, Escape escape)
{
  g_autofree char *name = cg_names_dup (NULL, merged->subject, function);

  escape (out, name);
}

static void
append_target (GString *out, const CgMerged *merged, const CgVerdict *verdict, Escape escape)
{
  if (verdict->function != CG_NONE)
    {
      append_name (out, merged, verdict->function, escape);
      g_string_append (out, ": ");
    }
  escape (out, cg_merged_get_metric (merged, verdict->metric)->name);
}

static void
append_increase (GString *out, const CgMerged *merged, const char *bullet, guint metric,
                 gint64 increase)
{
  g_autofree char *amount =
      cg_units_format (cg_merged_get_metric (merged, metric), increase, CG_STYLE_SIGNED);

  g_string_append (g_string_append (g_string_append (out, bullet), amount), "  ");
}

static void
append_causes (GString *out, const CgMerged *merged, const CgVerdict *verdict, Escape escape,
               const char *indent, const char *bullet)
{
  g_auto (CgIds) path = { 0 };

  if (count_functions (verdict) > 0)
    g_string_append_printf (out, "\n%s%s\n", indent, _ ("Functions that grew most:"));
  for (guint i = 0; i < count_functions (verdict); i++)
    {
      const CgRank *rank = &g_array_index (verdict->functions, CgRank, i);
      g_autoptr (GString) via = g_string_new (NULL);

      append_increase (out, merged, bullet, verdict->metric, rank->costs[CG_NET]);
      append_name (out, merged, rank->function, escape);
      if (rank->via != CG_NONE)
        {
          append_name (via, merged, rank->via, escape);
          g_string_append_printf (g_string_append (out, ", "), _ ("via %s"), via->str);
        }
      g_string_append_c (out, '\n');
    }

  if (verdict->stacks.len > 0)
    g_string_append_printf (out, "\n%s%s\n", indent, _ ("Stacks that grew most:"));
  for (gsize i = 0; i < verdict->stacks.len; i++)
    {
      cg_stacks_get_path (merged->stacks, merged->stacks->leaf_nodes[verdict->stacks.data[i]],
                          &path);
      append_increase (
          out, merged, bullet, verdict->metric,
          cg_stacks_get_leaf_cost (merged, CG_NET, verdict->metric, verdict->stacks.data[i]));
      for (gsize depth = 0; depth < path.len; depth++)
        if (depth < FRAMES_AT_EACH_END || depth + FRAMES_AT_EACH_END >= path.len)
          append_name (g_string_append (out, depth > 0 ? " → " : ""), merged, path.data[depth],
                       escape);
        else if (depth == FRAMES_AT_EACH_END)
          g_string_append (out, " → …");
      g_string_append_c (out, '\n');
    }
}

static void
write_text (GString *out, const CgMerged *merged, const CgVerdict *verdict)
{
  g_autofree char *change = cg_describe_change (cg_merged_get_metric (merged, verdict->metric),
                                                verdict->before, verdict->after, CG_STYLE_PLAIN);
  g_autofree char *limit = cg_escape_controls_dup (verdict->limit);

  g_string_append_printf (out, "%s  ", verdict->has_passed ? _ ("Passed") : _ ("FAILED"));
  append_target (out, merged, verdict, cg_escape_controls);
  g_string_append_printf (out, _ ("  %s; the limit is %s\n"), change, limit);
  append_causes (out, merged, verdict, cg_escape_controls, "  ", "    ");
  g_string_append (out, verdict->has_passed ? "" : "\n");
}

static void
write_markdown (GString *out, const CgMerged *merged, const GArray *verdicts, gboolean has_passed)
{
  g_string_append_printf (out, "### %s\n\n| | %s | %s | %s |\n|---|---|---|---|\n",
                          has_passed ? _ ("Profile check passed") : _ ("Profile check failed"),
                          _ ("Metric"), _ ("Change"), _ ("Limit"));
  for (guint i = 0; i < verdicts->len; i++)
    {
      const CgVerdict *verdict = &g_array_index (verdicts, CgVerdict, i);
      g_autofree char *change =
          cg_describe_change (cg_merged_get_metric (merged, verdict->metric), verdict->before,
                              verdict->after, CG_STYLE_PLAIN);

      g_string_append_printf (out, verdict->has_passed ? "| %s | " : "| **%s** | ",
                              verdict->has_passed ? _ ("Passed") : _ ("Failed"));
      append_target (out, merged, verdict, cg_escape_markdown);
      cg_escape_markdown (g_string_append (out, " | "), change);
      cg_escape_markdown (g_string_append (out, " | "), verdict->limit);
      g_string_append (out, " |\n");
    }
  for (guint i = 0; i < verdicts->len; i++)
    {
      const CgVerdict *verdict = &g_array_index (verdicts, CgVerdict, i);

      if (verdict->has_passed)
        continue;
      append_target (g_string_append (out, "\n#### "), merged, verdict, cg_escape_markdown);
      append_causes (g_string_append_c (out, '\n'), merged, verdict, cg_escape_markdown, "", "- ");
    }
}

static void
write_report (const CgCli *cli, const GArray *verdicts)
{
  GString *out = cli->output.buffer;
  gboolean has_passed = cli->status == CG_EXIT_DONE;

  if (cli->format == CG_CLI_MARKDOWN)
    write_markdown (out, cli->merged, verdicts, has_passed);
  else if (cli->format == CG_CLI_CSV)
    g_string_append (out, "metric,function,before,after,change,allowed,passed\n");
  else if (cli->format == CG_CLI_JSON)
    g_string_append_printf (out, "{\"passed\": %s, \"checks\": [", has_passed ? "true" : "false");

  for (guint i = 0; i < verdicts->len; i++)
    if (cli->format == CG_CLI_TEXT)
      write_text (out, cli->merged, &g_array_index (verdicts, CgVerdict, i));
    else if (cli->format == CG_CLI_CSV)
      write_csv (out, cli->merged, &g_array_index (verdicts, CgVerdict, i));
    else if (cli->format == CG_CLI_JSON)
      write_json (g_string_append (out, i > 0 ? "," : ""), cli->merged,
                  &g_array_index (verdicts, CgVerdict, i));
  if (cli->format == CG_CLI_JSON)
    g_string_append (out, "\n]}\n");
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
  g_autoptr (CgRows) functions = cg_function_table_new (cli->merged);
  g_autoptr (GArray) verdicts = g_array_new (FALSE, TRUE, sizeof (CgVerdict));
  gboolean has_costs = FALSE;

  /* A recording that went wrong, or a filter that matches nothing, would pass every limit. */
  for (guint32 row = 0; row < functions->n; row++)
    has_costs |= (functions->flags[row] & CG_ROW_AFTER) != 0;
  if (!has_costs)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("The profile is empty, so there is nothing to check"));

  g_array_set_clear_func (verdicts, (GDestroyNotify) cg_verdict_clear);
  g_array_set_size (verdicts, g_strv_length (cli->limits));
  for (guint i = 0; i < verdicts->len; i++)
    {
      CgVerdict *verdict = &g_array_index (verdicts, CgVerdict, i);

      if (!cg_verdict_init (verdict, cli, functions, cli->limits[i], error))
        return FALSE;
      if (!verdict->has_passed)
        cli->status = CG_EXIT_REGRESSION;
    }
  write_report (cli, verdicts);
  return TRUE;
}
