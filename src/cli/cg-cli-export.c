/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/cg-cli-commands.h"
#include "cli/cg-cli-messages.h"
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
  if (kind->write == cg_export_write_callgrove
      && (cg_query_is_partial (cli->query) || cg_query_reshapes (cli->query)
          || cli->query->snapshots[CG_AFTER] != CG_NONE
          || cli->query->snapshots[CG_BEFORE] != CG_NONE || cli->sources.compares_with_itself))
    return cg_fail (
        error, CG_ERROR_USAGE,
        _ ("A Callgrove file holds everything; give ranges and filters when you read it"));
  return TRUE;
}

gboolean
cg_cli_run_export (CgCli *cli, GError **error)
{
  const CgExportKind *kind = cg_export_find_kind (cli->export_kind, NULL);
  g_autoptr (GPtrArray) omissions = g_ptr_array_new_with_free_func (g_free);
  CgCodeSearch search = cg_cli_get_search (cli);
  CgExport export = { cli->aggregate,
                      cli->metric,
                      CG_TOP_DOWN,
                      .other_inputs = cli->suppression_paths,
                      .omissions = omissions,
                      .search = &search,
                      .omits_source = cli->omits_source };

  if (g_str_equal (cli->output_path, "-"))
    kind->write (&export, &cli->output);
  else if (!cg_export_save (kind, &export, cli->output_path, NULL, error))
    return FALSE;
  /* If the writer refused the export, that is reported here, so that main() does not blame
   * standard output. */
  if (g_error_matches (cli->output.error, CG_ERROR, CG_ERROR_USAGE))
    return cg_output_finish (&cli->output, error);
  for (guint i = 0; i < omissions->len; i++)
    cg_cli_warn (cli, omissions->pdata[i]);
  return TRUE;
}
