/* Finds and reads the source files that a profile names. These block. */
#pragma once

#include "model/cg-profile.h"

#define CG_MAX_SOURCE_SIZE (16 << 20)

/* Where a file is now, or NULL if it is no regular file of a sane size. @folders holds pairs of an
 * old folder and its new place, and ends with NULL. A relative path is also tried beside the
 * profile. */
char *cg_source_file_find (const CgProfile *profile, const char *path, const char *const *folders);

/* Its lines as valid UTF-8, or NULL. @is_newer says whether it changed after the profile was
 * written. */
GStrv cg_source_file_read (const CgProfile *profile, const char *path, gboolean *is_newer);

/* The pair of folders that turns @recorded into @found: what is left of each without their common
 * end. */
void cg_source_file_derive_folders (const char *recorded, const char *found, char **old_folder,
                                    char **new_folder);
