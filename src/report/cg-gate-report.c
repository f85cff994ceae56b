/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The report of the regression gate, in each format. */

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/code/cg-stack-lines.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/query/cg-suppressions.h"
#include "base/cg-escape.h"
#include "base/cg-text.h"
#include "base/json/cg-json-writer.h"
#include "report/cg-describe-runs.h"
#include "report/cg-describe.h"
#include "report/cg-report.h"

/* For people, a long stack keeps this many frames at each end. */
#define FRAMES_AT_EACH_END 6

typedef void (*Escape) (GString *out, const char *text);

static gint64
get_suppressed (const CgAggregate *aggregate, CgSide side)
{
  return cg_suppressions_sum_bytes (aggregate->sides[side].stack_costs.suppressions);
}

static const char *
get_name (const CgAggregate *aggregate, CgFunctionId function)
{
  return function != CG_NONE ? cg_aggregate_get_function (aggregate, function)->name : NULL;
}

/* Formats for programs */

static void
write_json_costs (CgJsonWriter *json, gint64 before, gint64 after)
{
  cg_json_write_integer (json, "before", before);
  cg_json_write_integer (json, "after", after);
  cg_json_write_integer (json, "change", after - before);
}

static void
write_json_lines (CgJsonWriter *json, const CgAggregate *aggregate, const CgIds *path, guint metric)
{
  g_autofree CgLine *lines = cg_stack_lines_find (aggregate, path, metric);

  cg_json_begin_array (json, "lines");
  for (gsize depth = 0; depth < path->len; depth++)
    {
      g_autofree char *place = lines[depth].file != NULL && lines[depth].line > 0
                                   ? g_strdup_printf ("%s:%u", lines[depth].file, lines[depth].line)
                                   : NULL;

      cg_json_write_string (json, NULL, place);
    }
  cg_json_end_array (json);
}

static void
write_json_causes (CgJsonWriter *json, const CgAggregate *aggregate,
                   const CgRegressionCheck *result)
{
  static const char *const causes[] = { NULL, "more-calls", "costlier-calls", "both" };
  g_auto (CgIds) path = { 0 };

  cg_json_begin_array (json, "functions");
  for (guint i = 0; i < result->functions->len; i++)
    {
      const CgRank *rank = &g_array_index (result->functions, CgRank, i);
      const CgLine *line = &g_array_index (result->lines, CgLine, i);

      cg_json_begin_object (json, NULL);
      cg_json_write_string (json, "name", get_name (aggregate, rank->function));
      cg_json_write_string (json, "module",
                            cg_aggregate_get_function (aggregate, rank->function)->module);
      cg_json_write_string (json, "via", get_name (aggregate, rank->via));
      cg_json_write_string (json, "file", line->file);
      cg_json_write_integer (json, "line", line->line);
      cg_json_write_string (json, "cause", causes[rank->cause]);
      write_json_costs (json, rank->costs[CG_BEFORE], rank->costs[CG_AFTER]);
      if (cg_aggregate_has_runs (aggregate))
        cg_json_write_interval (json, "interval", &rank->judgement);
      cg_json_end_object (json);
    }
  cg_json_end_array (json);

  cg_json_begin_array (json, "stacks");
  for (gsize i = 0; i < result->stacks.len; i++)
    {
      guint32 leaf = result->stacks.data[i];

      cg_call_tree_get_path (aggregate->call_tree, aggregate->call_tree->leaf_nodes[leaf], &path);
      cg_json_begin_object (json, NULL);
      cg_json_begin_array (json, "path");
      for (gsize depth = 0; depth < path.len; depth++)
        cg_json_write_string (json, NULL, get_name (aggregate, path.data[depth]));
      cg_json_end_array (json);
      write_json_lines (json, aggregate, &path, result->metric);
      write_json_costs (json,
                        cg_call_tree_get_leaf_cost (aggregate, CG_BEFORE, result->metric, leaf),
                        cg_call_tree_get_leaf_cost (aggregate, CG_AFTER, result->metric, leaf));
      cg_json_end_object (json);
    }
  cg_json_end_array (json);
}

static void
write_json_judgement (CgJsonWriter *json, const CgRegressionCheck *result)
{
  cg_json_write_verdict (json, "verdict", &result->judgement);
  cg_json_write_interval (json, "interval", &result->judgement);
  cg_json_write_boolean (json, "undecided", result->is_undecided);
  if (result->n_runs_needed > 0)
    cg_json_write_integer (json, "runs_needed", result->n_runs_needed);
}

static void
write_json (const CgReport *report, const CgGate *gate)
{
  const GArray *checks = gate->checks;
  const CgAggregate *aggregate = report->aggregate;
  CgJsonWriter json = cg_json_writer_begin (report->output->buffer);

  cg_json_begin_object (&json, NULL);
  cg_json_write_boolean (&json, "passed", gate->has_passed);
  cg_json_begin_array (&json, "checks");
  for (guint i = 0; i < checks->len; i++)
    {
      const CgGateCheck *check = &g_array_index (checks, CgGateCheck, i);
      const CgRegressionCheck *result = &check->result;

      cg_json_begin_object (&json, NULL);
      cg_json_write_string (&json, "limit", check->text);
      cg_json_write_string (&json, "metric",
                            cg_aggregate_get_metric (aggregate, result->metric)->name);
      cg_json_write_string (&json, "function", get_name (aggregate, result->function));
      write_json_costs (&json, result->costs[CG_BEFORE], result->costs[CG_AFTER]);
      cg_json_write_integer (&json, "allowed",
                             cg_limit_get_allowed (result->limit, result->costs[CG_BEFORE]));
      cg_json_write_boolean (&json, "passed", result->has_passed);
      if (cg_aggregate_has_runs (aggregate))
        write_json_judgement (&json, result);
      write_json_causes (&json, aggregate, result);
      cg_json_end_object (&json);
    }
  cg_json_end_array (&json);

  cg_json_begin_object (&json, "suppressed");
  cg_json_write_integer (&json, "before", get_suppressed (aggregate, CG_BEFORE));
  cg_json_write_integer (&json, "after", get_suppressed (aggregate, CG_AFTER));
  cg_json_end_object (&json);
  cg_json_write_files (&json, aggregate);
  cg_json_write_strings (&json, "warnings", report->warnings);
  cg_json_end_object (&json);
}

static void
write_csv_row (GString *out, const CgAggregate *aggregate, const CgRegressionCheck *result)
{
  gint64 before = result->costs[CG_BEFORE];
  gint64 after = result->costs[CG_AFTER];
  const gint64 numbers[] = { before, after, after - before,
                             cg_limit_get_allowed (result->limit, before) };

  cg_escape_csv (out, cg_aggregate_get_metric (aggregate, result->metric)->name);
  cg_escape_csv (g_string_append_c (out, ','), get_name (aggregate, result->function));
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    cg_append_number (g_string_append_c (out, ','), numbers[i]);
  g_string_append (out, result->has_passed ? ",true\n" : ",false\n");
}

/* Formats for people */

/* What the text and Markdown reports are written with. */
typedef struct
{
  GString *out;
  const CgAggregate *aggregate;
  const CgNames *names; /* tells apart the functions that the report mentions */
  Escape escape;
} Writer;

static CgNames *
name_mentioned_functions (const CgAggregate *aggregate, const CgGate *gate)
{
  g_auto (CgIds) functions = { 0 };
  g_auto (CgIds) path = { 0 };

  for (guint i = 0; i < gate->checks->len; i++)
    {
      const CgRegressionCheck *result = &g_array_index (gate->checks, CgGateCheck, i).result;

      if (result->function != CG_NONE)
        cg_vec_push (&functions, result->function);
      for (guint j = 0; j < result->functions->len; j++)
        {
          const CgRank *rank = &g_array_index (result->functions, CgRank, j);

          cg_vec_push (&functions, rank->function);
          cg_vec_push (&functions, rank->via != CG_NONE ? rank->via : rank->function);
        }
      for (gsize j = 0; j < result->stacks.len; j++)
        {
          cg_call_tree_get_path (aggregate->call_tree,
                                 aggregate->call_tree->leaf_nodes[result->stacks.data[j]], &path);
          for (gsize depth = 0; depth < path.len; depth++)
            cg_vec_push (&functions, path.data[depth]);
        }
    }
  return cg_names_new (aggregate->profile_set, &functions, NULL);
}

static void
append_name (const Writer *self, GString *out, CgFunctionId function)
{
  g_autofree char *name = cg_names_dup (self->names, self->aggregate->profile_set, function);

  self->escape (out, name);
}

static void
append_target (const Writer *self, const CgRegressionCheck *result)
{
  if (result->function != CG_NONE)
    {
      append_name (self, self->out, result->function);
      g_string_append (self->out, ": ");
    }
  self->escape (self->out, cg_aggregate_get_metric (self->aggregate, result->metric)->name);
}

static void
append_increase (const Writer *self, const char *bullet, guint metric, gint64 increase)
{
  g_autofree char *amount = cg_units_format (cg_aggregate_get_metric (self->aggregate, metric),
                                             increase, CG_STYLE_SIGNED);

  g_string_append_printf (self->out, "%s%s  ", bullet, amount);
}

/* Follows a function's name. Without a file, its module tells it from a namesake. */
static void
append_rank_details (const Writer *self, guint metric, const CgRank *rank, const CgLine *line)
{
  g_autofree char *interval =
      cg_describe_interval (cg_aggregate_get_metric (self->aggregate, metric), &rank->judgement);
  const char *place =
      line->file
          ?: cg_path_get_base (cg_aggregate_get_function (self->aggregate, rank->function)->module);
  g_autoptr (GString) via = g_string_new (NULL);

  if (rank->via != CG_NONE)
    {
      append_name (self, via, rank->via);
      g_string_append_printf (g_string_append (self->out, ", "), _ ("via %s"), via->str);
    }
  if (rank->cause != CG_CAUSE_UNKNOWN)
    g_string_append_printf (self->out, ", %s", cg_describe_cause (rank));
  if (interval != NULL)
    self->escape (g_string_append (self->out, ", "), interval);
  if (place != NULL)
    self->escape (g_string_append (self->out, "  "), place);
  if (line->line > 0)
    g_string_append_printf (self->out, ":%u", line->line);
}

static void
append_stack (const Writer *self, const CgIds *path, guint metric)
{
  g_autofree CgLine *lines = cg_stack_lines_find (self->aggregate, path, metric);

  for (gsize depth = 0; depth < path->len; depth++)
    if (depth < FRAMES_AT_EACH_END || depth + FRAMES_AT_EACH_END >= path->len)
      {
        append_name (self, g_string_append (self->out, depth > 0 ? " → " : ""), path->data[depth]);
        if (lines[depth].file == NULL || lines[depth].line == 0)
          continue;
        self->escape (g_string_append (self->out, " ("), cg_path_get_base (lines[depth].file));
        g_string_append_printf (self->out, ":%u)", lines[depth].line);
      }
    else if (depth == FRAMES_AT_EACH_END)
      g_string_append (self->out, " → …");
}

static void
append_causes (const Writer *self, const CgRegressionCheck *result, const char *indent,
               const char *bullet)
{
  const CgAggregate *aggregate = self->aggregate;
  g_auto (CgIds) path = { 0 };
  GString *out = self->out;

  if (result->functions->len > 0)
    g_string_append_printf (out, "\n%s%s\n", indent, _ ("Functions that grew most:"));
  for (guint i = 0; i < result->functions->len; i++)
    {
      const CgRank *rank = &g_array_index (result->functions, CgRank, i);

      append_increase (self, bullet, result->metric, rank->costs[CG_NET]);
      append_name (self, out, rank->function);
      append_rank_details (self, result->metric, rank, &g_array_index (result->lines, CgLine, i));
      g_string_append_c (out, '\n');
    }

  if (result->stacks.len > 0)
    g_string_append_printf (out, "\n%s%s\n", indent, _ ("Stacks that grew most:"));
  for (gsize i = 0; i < result->stacks.len; i++)
    {
      cg_call_tree_get_path (aggregate->call_tree,
                             aggregate->call_tree->leaf_nodes[result->stacks.data[i]], &path);
      append_increase (
          self, bullet, result->metric,
          cg_call_tree_get_leaf_cost (aggregate, CG_NET, result->metric, result->stacks.data[i]));
      append_stack (self, &path, result->metric);
      g_string_append_c (out, '\n');
    }
}

static void
append_advice (const Writer *self, const CgRegressionCheck *result, const char *indent)
{
  g_string_append (self->out, indent);
  if (result->n_runs_needed > 0)
    g_string_append_printf (self->out,
                            _ ("These runs cannot tell that from noise; about %u a side would."),
                            result->n_runs_needed);
  else
    g_string_append (self->out, _ ("These runs cannot tell that from noise; record more of them."));
  g_string_append_c (self->out, '\n');
}

/* The limit is applied to the means as they are. Where the rounded ones would give another verdict,
 * the report has to show them, or it would contradict itself. */
static char *
describe_costs (const CgMetric *metric, const CgRegressionCheck *result)
{
  gint64 before = result->costs[CG_BEFORE], after = result->costs[CG_AFTER];
  g_autofree char *change = cg_describe_change (metric, before, after, CG_STYLE_PLAIN);

  if (result->is_decided_by_fractions)
    return g_strdup_printf (_ ("%s, or %.3f → %.3f before rounding"), change,
                            result->judgement.means[CG_BEFORE], result->judgement.means[CG_AFTER]);
  return g_steal_pointer (&change);
}

static char *
describe_change (const CgAggregate *aggregate, const CgRegressionCheck *result)
{
  const CgMetric *metric = cg_aggregate_get_metric (aggregate, result->metric);
  g_autofree char *change = describe_costs (metric, result);
  g_autofree char *interval = cg_describe_interval (metric, &result->judgement);

  return interval != NULL ? g_strdup_printf (_ ("%s, interval %s"), change, interval)
                          : g_steal_pointer (&change);
}

/* A leak that a rule hides passes every limit, so the report says how much is hidden. */
char *
cg_report_describe_suppressed (const CgAggregate *aggregate)
{
  g_autofree char *before = NULL;
  g_autofree char *after = NULL;

  if (get_suppressed (aggregate, CG_BEFORE) == 0 && get_suppressed (aggregate, CG_AFTER) == 0)
    return NULL;
  before =
      cg_units_format (&cg_bytes_metric, get_suppressed (aggregate, CG_BEFORE), CG_STYLE_PLAIN);
  after = cg_units_format (&cg_bytes_metric, get_suppressed (aggregate, CG_AFTER), CG_STYLE_PLAIN);
  return g_strdup_printf (_ ("Suppressed leaks, which are not counted: %s → %s"), before, after);
}

static void
write_text_check (const Writer *self, const CgGateCheck *check)
{
  const CgRegressionCheck *result = &check->result;
  g_autofree char *change = describe_change (self->aggregate, result);
  g_autofree char *limit = cg_escape_controls_dup (check->limit_text);

  g_string_append_printf (self->out, "%s  ",
                          result->has_passed     ? _ ("Passed")
                          : result->is_undecided ? _ ("UNCLEAR")
                                                 : _ ("FAILED"));
  append_target (self, result);
  g_string_append_printf (self->out, _ ("  %s; the limit is %s\n"), change, limit);
  if (result->is_undecided)
    append_advice (self, result, "  ");
  append_causes (self, result, "  ", "    ");
  g_string_append (self->out, result->has_passed ? "" : "\n");
}

static void
write_markdown_table (const Writer *self, const GArray *checks)
{
  GString *out = self->out;

  g_string_append_printf (out, "| | %s | %s | %s |\n|---|---|---|---|\n", _ ("Metric"),
                          _ ("Change"), _ ("Limit"));
  for (guint i = 0; i < checks->len; i++)
    {
      const CgGateCheck *check = &g_array_index (checks, CgGateCheck, i);
      g_autofree char *change = describe_change (self->aggregate, &check->result);

      g_string_append_printf (out, check->result.has_passed ? "| %s | " : "| **%s** | ",
                              check->result.has_passed     ? _ ("Passed")
                              : check->result.is_undecided ? _ ("Unclear")
                                                           : _ ("Failed"));
      append_target (self, &check->result);
      cg_escape_markdown (g_string_append (out, " | "), change);
      cg_escape_markdown (g_string_append (out, " | "), check->limit_text);
      g_string_append (out, " |\n");
    }
}

static void
write_markdown (const Writer *self, const CgReport *report, const CgGate *gate,
                const char *suppressed)
{
  const GArray *checks = gate->checks;
  GString *out = self->out;

  g_string_append_printf (out, "### %s\n\n",
                          gate->has_passed      ? _ ("Profile check passed")
                          : gate->has_regressed ? _ ("Profile check failed")
                                                : _ ("Profile check needs more runs"));
  write_markdown_table (self, checks);
  if (suppressed != NULL)
    g_string_append_printf (out, "\n%s\n", suppressed);
  cg_report_write_runs (report, FALSE);
  if (report->warnings->len > 0)
    g_string_append_printf (out, "\n#### %s\n\n", _ ("Warnings"));
  for (guint i = 0; i < report->warnings->len; i++)
    {
      cg_escape_markdown (g_string_append (out, "- "), report->warnings->pdata[i]);
      g_string_append_c (out, '\n');
    }

  for (guint i = 0; i < checks->len; i++)
    {
      const CgRegressionCheck *result = &g_array_index (checks, CgGateCheck, i).result;

      if (result->has_passed)
        continue;
      g_string_append (out, "\n#### ");
      append_target (self, result);
      g_string_append_c (out, '\n');
      if (result->is_undecided)
        append_advice (self, result, "\n");
      append_causes (self, result, "", "- ");
    }
}

void
cg_report_write_gate (const CgReport *report, const CgGate *gate)
{
  const GArray *checks = gate->checks;
  GString *out = report->output->buffer;
  g_autofree char *suppressed = cg_report_describe_suppressed (report->aggregate);
  g_autoptr (CgNames) names = name_mentioned_functions (report->aggregate, gate);
  Writer writer = { out, report->aggregate, names,
                    report->format == CG_REPORT_MARKDOWN ? cg_escape_markdown
                                                         : cg_escape_controls };

  switch (report->format)
    {
    case CG_REPORT_JSON:
      write_json (report, gate);
      break;
    case CG_REPORT_MARKDOWN:
      write_markdown (&writer, report, gate, suppressed);
      break;
    case CG_REPORT_CSV:
      g_string_append (out, "metric,function,before,after,change,allowed,passed\n");
      for (guint i = 0; i < checks->len; i++)
        write_csv_row (out, report->aggregate, &g_array_index (checks, CgGateCheck, i).result);
      break;
    case CG_REPORT_TEXT:
      for (guint i = 0; i < checks->len; i++)
        write_text_check (&writer, &g_array_index (checks, CgGateCheck, i));
      if (suppressed != NULL)
        g_string_append_printf (out, "%s\n", suppressed);
      cg_report_write_runs (report, FALSE);
      break;
    }
}
