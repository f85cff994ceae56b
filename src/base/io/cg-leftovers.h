/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Temporary files and folders that are removed even if a signal, such as that of Ctrl+C, ends the
 * process. Any thread may call these. */
#pragma once

#include "base/cg-base.h"

/* Returns a copy of @template for g_mkstemp() or g_mkdtemp() to fill in. Whatever has that path is
 * removed by a signal from now on. */
char *cg_leftover_add (const char *template);

/* Makes a folder in the system's temporary one, and adds it. It must not get folders of its own.
 * Returns NULL if that fails. */
char *cg_leftover_make_folder (void);

/* Removes the file or the folder with its files, if it is still there, and frees @path. */
void cg_leftover_remove (char *path);
