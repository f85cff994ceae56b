/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What callgrove-cli writes to standard error. */
#pragma once

#include "cli/cg-cli.h"

void cg_cli_complain (const char *heading, const char *message);

/* A warning also joins the answer's `warnings`, and is given only once. */
void cg_cli_warn (CgCli *cli, const char *warning);

/* Returns the status to end with. */
CgExit cg_cli_report_error (const GError *error);
