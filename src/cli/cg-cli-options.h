/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the command line. */
#pragma once

#include "cli/cg-cli.h"

/* @commands ends with a zeroed one. Leaves `command` NULL if there is nothing to run. */
gboolean cg_cli_parse (CgCli *cli, const CgCommand *commands, GStrv *arguments, GError **error);
