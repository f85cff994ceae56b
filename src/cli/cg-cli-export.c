#include "cli/cg-cli.h"
#include "export/cg-export.h"

gboolean
cg_cli_prepare_export (CgCli *cli, GError **error)
{
  const CgExportKind *kind = cg_export_find_kind (cli->export_kind, error);

  if (kind == NULL)
    return FALSE;
  if (cli->output_path == NULL)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("Name the file to write with -o; - is standard output"));
  if (kind->write == NULL && g_str_equal (cli->output_path, "-"))
    return cg_fail (error, CG_ERROR_USAGE, _ ("A database cannot be written to standard output"));
  return TRUE;
}

gboolean
cg_cli_run_export (CgCli *cli, GError **error)
{
  const CgExportKind *kind = cg_export_find_kind (cli->export_kind, NULL);
  CgExport export = { cli->merged, cli->metric, CG_TOP_DOWN };

  if (!g_str_equal (cli->output_path, "-"))
    return cg_export_save (kind, &export, cli->output_path, NULL, error);
  kind->write (&export, &cli->output);
  return TRUE;
}
