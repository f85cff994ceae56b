/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the source files that a profile names. Any thread may call these, but finding blocks on the
 * disk. The caller frees all that they return. */
#pragma once

#include "analysis/source/cg-code-search.h"
#include "model/cg-profile.h"

#define CG_MAX_SOURCE_SIZE (16 << 20)

/* Returns the paths at which a recorded file may be, the likeliest first. Each is a regular file
 * that is neither empty nor larger than CG_MAX_SOURCE_SIZE. A relative path is tried beside the
 * profile first, and in the working folder only if that holds the profile or the profiled program.
 */
GStrv cg_source_file_list (const CgProfile *profile, const char *path, const CgCodeSearch *search);

/* Whether that finds any. @file may be NULL. */
gboolean cg_source_file_is_at_hand (const CgProfile *profile, const char *file,
                                    const CgCodeSearch *search);

/* Whether @found is where the compiler had the file @recorded, so that its time says when that was
 * edited. */
gboolean cg_source_file_is_in_place (const char *recorded, const char *found);

/* Returns a recorded path, resolved against the profile's folder if it is relative. A pair of
 * folders that is derived from the result then applies to this profile only, and not to others
 * that record the same relative path. */
char *cg_source_file_anchor (const CgProfile *profile, const char *path);

/* Finds the pair of folders that turns @recorded into @found, by removing the trailing
 * components that the two have in common. */
void cg_source_file_derive_folders (const char *recorded, const char *found, char **old_folder,
                                    char **new_folder);
