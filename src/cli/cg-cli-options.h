/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the command line into a CgCli, which owns all that is read. The main thread calls this. */
#pragma once

#include "cli/cg-cli.h"

/* @cli must be zeroed except for its output, which must be initialised. @commands ends with a
 * zeroed entry. Leaves `command` NULL if there is nothing to run, as after --version. Fails on
 * bad usage, or if a suppression file cannot be read. */
gboolean cg_cli_parse (CgCli *cli, const CgCommand *commands, GStrv *arguments, GError **error);
