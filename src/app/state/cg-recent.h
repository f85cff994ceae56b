/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The list of recent files, in the setting "recent-files". It names each file's program, and never
 * the arguments, which may hold secrets. Only the main loop may call these functions. */
#pragma once

#include "model/cg-profile.h"

/* Puts the file of @profile at the top. It does nothing for standard input, or for a sum of several
 * files. */
void cg_recent_add (const CgProfile *profile);

void cg_recent_clear (void);

/* Removes the arguments from a list that was stored by version 1 of the settings, which held whole
 * commands. It does nothing for a later version. */
void cg_recent_migrate (void);
