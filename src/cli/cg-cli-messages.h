/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What callgrove-cli writes to standard error. The main thread calls these, and keeps ownership
 * of what it passes. Control characters in a message are escaped. */
#pragma once

#include "cli/cg-cli.h"

void cg_cli_complain (const char *heading, const char *message);

/* Prints a warning and adds a copy to `warnings`, unless it is there already. */
void cg_cli_warn (CgCli *cli, const char *warning);

/* Prints @error, and returns the exit status for it. */
CgExit cg_cli_report_error (const GError *error);
