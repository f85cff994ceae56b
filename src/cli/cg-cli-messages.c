/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/cg-cli-messages.h"
#include "base/cg-escape.h"

#include <stdio.h>

void
cg_cli_complain (const char *heading, const char *message)
{
  g_autofree char *line = cg_escape_controls_dup (message);

  fprintf (stderr, "callgrove-cli: %s%s\n", heading, line);
}

void
cg_cli_warn (CgCli *cli, const char *warning)
{
  if (g_ptr_array_find_with_equal_func (cli->warnings, warning, g_str_equal, NULL))
    return;
  g_ptr_array_add (cli->warnings, g_strdup (warning));
  cg_cli_complain (_ ("warning: "), warning);
}

CgExit
cg_cli_report_error (const GError *error)
{
  /* An error in this domain has escaped what it quotes, so its line breaks are its own and are
   * kept. */
  if (error->domain == CG_LIST_ERROR)
    {
      g_auto (GStrv) lines = g_strsplit (error->message, "\n", -1);

      cg_cli_complain ("", lines[0]);
      for (guint i = 1; lines[i] != NULL; i++)
        {
          g_autofree char *line = cg_escape_controls_dup (lines[i]);

          fprintf (stderr, "%s\n", line);
        }
      return error->code == CG_ERROR_USAGE ? CG_EXIT_USAGE : CG_EXIT_FAILED;
    }

  cg_cli_complain ("", error->message);
  return error->domain == G_OPTION_ERROR || g_error_matches (error, CG_ERROR, CG_ERROR_USAGE)
                 || g_error_matches (error, CG_ERROR, CG_ERROR_AMBIGUOUS)
             ? CG_EXIT_USAGE
             : CG_EXIT_FAILED;
}
