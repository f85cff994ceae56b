/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/cg-export.h"

#include "export/html/cg-html-report.h"

static void
write_report (const CgExport *export, CgOutput *output)
{
  cg_html_report_write (
      &(CgHtmlReport){ export->aggregate, export->metric,
                       export->omits_source ? NULL : cg_export_get_search (export),
                       cg_export_get_notes (export), output->cancellable, output->buffer });
}

const CgExportKind cg_export_kinds[] = {
  { "folded", N_ ("Folded Stacks"), "folded", cg_export_write_folded },
  { "pprof", N_ ("pprof Profile"), "pb.gz", cg_export_write_pprof },
  { "callgrind", N_ ("Callgrind Profile"), "callgrind", cg_export_write_callgrind },
  { "sqlite", N_ ("SQLite Database"), "sqlite", NULL, cg_export_write_sqlite },
  { "svg", N_ ("Flame Graph as SVG"), "svg", cg_export_write_svg },
  { "dot", N_ ("Call Graph for Graphviz"), "dot", cg_export_write_dot },
  { "html", N_ ("Report as HTML"), "html", write_report, .can_hold_source = TRUE },
  { "callgrove", N_ ("Callgrove File"), "callgrove", cg_export_write_callgrove,
    .can_hold_source = TRUE },
  { NULL },
};

static void
write_table (const CgExport *export, CgOutput *output)
{
  cg_listing_write_csv (export->table, output);
}

const CgExportKind cg_export_table_kind = { "csv", N_ ("This Table as CSV"), "csv", write_table };

const CgExportKind *
cg_export_find_kind (const char *name, GError **error)
{
  for (const CgExportKind *kind = cg_export_kinds; kind->name != NULL; kind++)
    if (g_strcmp0 (kind->name, name) == 0)
      return kind;
  cg_fail (error, CG_ERROR_USAGE,
           _ ("--to takes folded, pprof, callgrind, sqlite, svg, dot, html or callgrove"));
  return NULL;
}

char *
cg_export_omit_negative (const CgExport *export, guint metric, const char *format, CgOutput *output)
{
  const char *name = cg_aggregate_get_metric (export->aggregate, metric)->name;
  char *omission;

  if (metric == export->metric)
    {
      cg_fail (&output->error, CG_ERROR_USAGE,
               _ ("“%s” has negative costs, which readers of the %s format would get wrong; choose "
                  "another metric or range, or export to SQLite"),
               name, format);
      return NULL;
    }
  omission = g_strdup_printf (_ ("“%s” was left out: it has negative costs, which readers of the "
                                 "%s format would get wrong"),
                              name, format);
  if (export->omissions != NULL)
    g_ptr_array_add (export->omissions, g_strdup (omission));
  return omission;
}
