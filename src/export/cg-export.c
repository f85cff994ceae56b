#include "export/cg-export.h"

const CgExportKind cg_export_kinds[] = {
  { "folded", N_ ("Folded Stacks"), "folded", cg_export_write_folded },
  { "pprof", N_ ("pprof Profile"), "pb.gz", cg_export_write_pprof },
  { "callgrind", N_ ("Callgrind Profile"), "callgrind", cg_export_write_callgrind },
  { "sqlite", N_ ("SQLite Database"), "sqlite", NULL, cg_export_write_sqlite },
  { "svg", N_ ("Flame Graph as SVG"), "svg", cg_export_write_svg },
  { "dot", N_ ("Call Graph for Graphviz"), "dot", cg_export_write_dot },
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
  cg_fail (error, CG_ERROR_USAGE, _ ("--to takes folded, pprof, callgrind, sqlite, svg or dot"));
  return NULL;
}
