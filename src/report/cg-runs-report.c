/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What text and Markdown reports say of the files behind them. */

#include "base/cg-escape.h"
#include "report/cg-describe-runs.h"
#include "report/cg-report.h"

void
cg_report_write_runs (const CgReport *report, gboolean with_outcome)
{
  gboolean is_markdown = report->format == CG_REPORT_MARKDOWN;
  g_autofree char *outcome =
      with_outcome ? cg_describe_outcome (report->aggregate, report->metric) : NULL;
  g_auto (GStrv) sides = cg_describe_sides (report->aggregate);
  GString *out = report->output->buffer;

  if ((outcome != NULL || sides[0] != NULL) && !g_str_has_suffix (out->str, "\n\n"))
    g_string_append_c (out, '\n');
  if (outcome != NULL)
    {
      cg_escape_controls (out, outcome);
      g_string_append (out, ".\n");
    }
  for (guint i = 0; sides[i] != NULL; i++)
    {
      (is_markdown ? cg_escape_markdown
                   : cg_escape_controls) (g_string_append (out, is_markdown ? "- " : ""), sides[i]);
      g_string_append_c (out, '\n');
    }
}
