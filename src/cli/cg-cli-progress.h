/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the files of @cli, with a progress line on a terminal if that takes long. The main
 * thread calls this. Returns a new reference, or NULL if cg_sources_load() fails. */
#pragma once

#include "cli/cg-cli.h"

CgProfileSet *cg_cli_load (CgCli *cli, GError **error);
