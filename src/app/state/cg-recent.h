/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The list of recent files, in the setting "recent-files". It names each file's program, and never
 * the arguments, which may hold secrets. */
#pragma once

#include "model/cg-profile.h"

/* Puts a profile that was read from one file at the top. */
void cg_recent_add (const CgProfile *profile);

void cg_recent_clear (void);

/* Takes the arguments out of a list of settings version 1, which held whole commands. */
void cg_recent_migrate (void);
