/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A Flatpak sees only some of the user's files and none of their programs. It has system folders of
 * its own, and finds the user's below another folder. Any thread may call these. */
#pragma once

#include <glib.h>

gboolean cg_is_sandboxed (void);

/* Returns where this process finds the file that the user's programs have at the absolute @path.
 * That is NULL if the sandbox hides it. The caller frees it. */
char *cg_sandbox_dup_inner_path (const char *path);

/* The reverse. The result points into @path. */
const char *cg_sandbox_get_outer_path (const char *path);
