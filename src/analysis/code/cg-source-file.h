/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds and reads the source files that a profile names. Any thread may call these, but finding
 * and reading block on the disk. The caller frees all that they return. */
#pragma once

#include "model/cg-profile.h"

#define CG_MAX_SOURCE_SIZE (16 << 20)

/* Returns the path at which a recorded file is found, or NULL unless it is a regular file that
 * is neither empty nor larger than CG_MAX_SOURCE_SIZE. @folders holds pairs of an old folder and
 * its new place, and ends with NULL. A relative path is tried beside the profile first, and in
 * the working folder only if that holds the profile or the profiled program. */
char *cg_source_file_find (const CgProfile *profile, const char *path, const char *const *folders);

/* Returns the file's lines as valid UTF-8, or NULL if it cannot be read. On success, @is_newer
 * says whether the file changed after the profile was written. */
GStrv cg_source_file_read (const CgProfile *profile, const char *path, gboolean *is_newer);

/* Returns a recorded path, resolved against the profile's folder if it is relative. A pair of
 * folders that is derived from the result then applies to this profile only, and not to others
 * that record the same relative path. */
char *cg_source_file_anchor (const CgProfile *profile, const char *path);

/* Finds the pair of folders that turns @recorded into @found, by removing the trailing
 * components that the two have in common. */
void cg_source_file_derive_folders (const char *recorded, const char *found, char **old_folder,
                                    char **new_folder);
