/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the application's own files, whether it runs from an installation, a Flatpak or the build
 * folder. The caller frees the paths. Any thread may call these functions, except where one says
 * otherwise. */
#pragma once

#include "base/cg-base.h"

/* Returns the path of @name in the data folder, without checking that it exists. */
char *cg_installation_find_data (const char *name);

/* Returns the folder that holds the compiled settings schema. */
char *cg_installation_find_schemas (void);

/* Sets the user's locale and language. Call it before any thread starts. */
void cg_installation_set_locale (void);

/* The path at which to read a file that the user has chosen, or NULL if it is not on this computer.
 * A sandbox is handed the file alone in a folder. Where it can see the original too, this gives
 * that, so that dumps, symbols and sources beside it are found. */
char *cg_installation_dup_path_to_read (GFile *file);
