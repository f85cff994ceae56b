/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The commands, each of which fits a CgCommand. The main thread calls them. A `prepare` function
 * checks the options before any file is read. A `run` function needs the aggregate and the
 * metric, and writes its answer to the output. Both return FALSE and set @error on failure. A
 * regression that "check" finds is not a failure, and sets the status instead. */
#pragma once

#include "cli/cg-cli.h"

gboolean cg_cli_run_info (CgCli *cli, GError **error);
gboolean cg_cli_prepare_findings (CgCli *cli, GError **error);
gboolean cg_cli_run_findings (CgCli *cli, GError **error);
gboolean cg_cli_run_functions (CgCli *cli, GError **error);
gboolean cg_cli_run_callers (CgCli *cli, GError **error);
gboolean cg_cli_run_callees (CgCli *cli, GError **error);
gboolean cg_cli_run_lines (CgCli *cli, GError **error);
gboolean cg_cli_run_instructions (CgCli *cli, GError **error);
gboolean cg_cli_run_top_down (CgCli *cli, GError **error);
gboolean cg_cli_run_bottom_up (CgCli *cli, GError **error);
gboolean cg_cli_run_cycles (CgCli *cli, GError **error);
gboolean cg_cli_prepare_export (CgCli *cli, GError **error);
gboolean cg_cli_run_export (CgCli *cli, GError **error);
gboolean cg_cli_prepare_check (CgCli *cli, GError **error);
gboolean cg_cli_run_check (CgCli *cli, GError **error);
gboolean cg_cli_run_record (CgCli *cli, GError **error);
