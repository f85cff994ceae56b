/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the application runs from: an installation, a Flatpak, or the build folder. */
#pragma once

#include "base/cg-base.h"

/* A file of the data folder. */
char *cg_installation_find_data (const char *name);

/* The folder of the compiled settings schema. */
char *cg_installation_find_schemas (void);

/* Takes up the user's locale and language. It must come before any thread starts. */
void cg_installation_set_locale (void);

gboolean cg_installation_is_sandboxed (void);
