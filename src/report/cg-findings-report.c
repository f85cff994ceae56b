/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-names.h"
#include "base/cg-escape.h"
#include "base/json/cg-json-writer.h"
#include "report/cg-describe-finding.h"
#include "report/cg-describe-runs.h"
#include "report/cg-grid.h"
#include "report/cg-report.h"

static const char *const status_names[] = { "stays", "new", "gone" };

static char *
describe (const CgReport *report, const CgFinding *finding)
{
  const CgAggregate *aggregate = report->aggregate;
  g_autofree char *name =
      report->shows_full_names
          ? g_strdup (cg_aggregate_get_function (aggregate, finding->function)->name)
          : cg_names_dup (NULL, aggregate->profile_set, finding->function);

  return cg_describe_finding (aggregate, finding, name, CG_STYLE_PLAIN);
}

static void
write_json_finding (CgJsonWriter *json, const CgReport *report, const CgFinding *finding)
{
  const CgAggregate *aggregate = report->aggregate;
  const CgFunctionInfo *function = cg_aggregate_get_function (aggregate, finding->function);
  g_autofree char *text = describe (report, finding);

  cg_json_begin_object (json, NULL);
  cg_json_write_string (json, "kind", cg_finding_kind_get_name (finding->kind));
  cg_json_write_string (json, "name", function->name);
  cg_json_write_string (json, "module", function->module);
  cg_json_write_string (json, "file", finding->line.file);
  if (finding->line.line > 0)
    cg_json_write_integer (json, "line", finding->line.line);
  else
    cg_json_write_null (json, "line");
  cg_json_write_string (json, "metric", cg_aggregate_get_metric (aggregate, finding->metric)->name);
  cg_json_write_integer (json, "amount", finding->amounts[cg_finding_get_side (finding)]);
  if (finding->kind == CG_FINDING_GROWTH)
    cg_json_write_real (json, "per_second", finding->figure);
  if (cg_aggregate_is_comparison (aggregate))
    {
      cg_json_write_string (json, "status", status_names[finding->status]);
      cg_json_write_integer (json, "before", finding->amounts[CG_BEFORE]);
      cg_json_write_integer (json, "after", finding->amounts[CG_AFTER]);
    }
  cg_json_write_string (json, "text", text);
  cg_json_end_object (json);
}

static void
write_json (const CgReport *report, const CgFinding *findings, gsize n)
{
  CgJsonWriter json = cg_json_writer_begin (report->output->buffer);

  cg_json_begin_object (&json, NULL);
  cg_json_begin_array (&json, "findings");
  for (gsize i = 0; i < n; i++)
    write_json_finding (&json, report, &findings[i]);
  cg_json_end_array (&json);
  cg_json_write_files (&json, report->aggregate);
  cg_json_write_strings (&json, "warnings", report->warnings);
  cg_json_end_object (&json);
}

static void
write_csv (const CgReport *report, const CgFinding *findings, gsize n)
{
  const CgAggregate *aggregate = report->aggregate;
  GString *out = report->output->buffer;
  gboolean compares = cg_aggregate_is_comparison (aggregate);

  g_string_append (out, compares
                            ? "kind,name,module,file,line,metric,amount,text,status,before,after\n"
                            : "kind,name,module,file,line,metric,amount,text\n");
  for (const CgFinding *finding = findings; n-- > 0; finding++)
    {
      const CgFunctionInfo *function = cg_aggregate_get_function (aggregate, finding->function);
      g_autofree char *text = describe (report, finding);

      g_string_append (out, cg_finding_kind_get_name (finding->kind));
      cg_escape_csv (g_string_append_c (out, ','), function->name);
      cg_escape_csv (g_string_append_c (out, ','), function->module);
      cg_escape_csv (g_string_append_c (out, ','), finding->line.file);
      g_string_append_c (out, ',');
      if (finding->line.line > 0)
        cg_append_number (out, finding->line.line);
      cg_escape_csv (g_string_append_c (out, ','),
                     cg_aggregate_get_metric (aggregate, finding->metric)->name);
      cg_append_number (g_string_append_c (out, ','),
                        finding->amounts[cg_finding_get_side (finding)]);
      cg_escape_csv (g_string_append_c (out, ','), text);
      if (compares)
        g_string_append_printf (out, ",%s,%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT,
                                status_names[finding->status], finding->amounts[CG_BEFORE],
                                finding->amounts[CG_AFTER]);
      g_string_append_c (out, '\n');
    }
}

static void
write_text (const CgReport *report, const CgFinding *findings, gsize n)
{
  const CgProfile *profile = report->aggregate->sides[0].profile;
  g_autoptr (CgGrid) grid = cg_grid_new ("ll");

  if (n == 0)
    g_string_append_printf (report->output->buffer, "%s\n", _ ("Nothing stands out."));
  for (const CgFinding *finding = findings; n-- > 0; finding++)
    {
      cg_grid_add (grid, cg_describe_finding_kind (finding->kind));
      cg_grid_take (grid, describe (report, finding));
      cg_grid_add (grid, cg_describe_finding_status (finding->status));
      cg_grid_take (grid, cg_describe_finding_place (report->aggregate, finding, CG_STYLE_PLAIN));
    }
  cg_grid_write (grid, report->output);

  if (profile->caveat != CG_NO_STRING)
    {
      cg_escape_controls (g_string_append_c (report->output->buffer, '\n'),
                          cg_profile_string (profile, profile->caveat));
      g_string_append_c (report->output->buffer, '\n');
    }
}

void
cg_report_write_findings (const CgReport *report, const CgFindings *findings, gsize limit)
{
  gsize n = limit > 0 ? MIN (limit, findings->list.len) : findings->list.len;

  if (report->format == CG_REPORT_JSON)
    write_json (report, findings->list.data, n);
  else if (report->format == CG_REPORT_CSV)
    write_csv (report, findings->list.data, n);
  else
    write_text (report, findings->list.data, n);
}
