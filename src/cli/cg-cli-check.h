/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the command "check" hands to its report. */
#pragma once

#include "analysis/findings/cg-regression-check.h"
#include "cli/cg-cli.h"

typedef struct
{
  const char *text;       /* "[FUNCTION:]METRIC=LIMIT", as it was typed */
  const char *limit_text; /* its last part */
  CgRegressionCheck result;
} CgCliCheck;

/* Writes an array of CgCliCheck in the format that was asked for. */
void cg_cli_write_check_report (CgCli *cli, const GArray *checks);
