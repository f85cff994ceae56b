/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the files, with a progress line on a terminal if that takes long. */
#pragma once

#include "cli/cg-cli.h"

CgProfileSet *cg_cli_load (CgCli *cli, GError **error);
