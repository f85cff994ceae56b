/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds and reads the source files that a profile names. These block. */
#pragma once

#include "model/cg-profile.h"

#define CG_MAX_SOURCE_SIZE (16 << 20)

/* Where a file is now, or NULL if it is no regular file of a sane size. @folders holds pairs of an
 * old folder and its new place, and ends with NULL. A relative path is tried beside the profile
 * first, and in the working folder only if that holds the profile or the profiled program. */
char *cg_source_file_find (const CgProfile *profile, const char *path, const char *const *folders);

/* Its lines as valid UTF-8, or NULL. @is_newer says whether it changed after the profile was
 * written. */
GStrv cg_source_file_read (const CgProfile *profile, const char *path, gboolean *is_newer);

/* A recorded path, taken from the profile's folder if it is relative. Folders that are derived from
 * this do not apply to the files of the same name in other profiles. */
char *cg_source_file_anchor (const CgProfile *profile, const char *path);

/* The pair of folders that turns @recorded into @found: what is left of each without their common
 * end. */
void cg_source_file_derive_folders (const char *recorded, const char *found, char **old_folder,
                                    char **new_folder);
