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

/* Whether the portal has handed over this one file, in a folder that exists only for it. The files
 * beside the original are not in that folder, and none can be saved there. */
gboolean cg_sandbox_is_handed_alone (const char *path);

/* The path of the original of a file that the portal has handed over, if the sandbox can see that
 * too and the portal is new enough to tell. Otherwise it is a copy of @path. The caller frees it.
 */
char *cg_sandbox_dup_original_path (const char *path);
