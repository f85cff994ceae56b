/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The formats that Callgrove reads, and which of them a file or folder is in. */
#pragma once

#include "formats/common/cg-format.h"

/* In the order in which they are asked; ends with NULL. */
extern const CgFormat *const cg_formats[];

/* These take no input. An error says what the file is instead, where that can be told. */
const CgFormat *cg_format_detect (CgInput *input, GError **error);
const CgFormat *cg_format_detect_folder (const char *path, GError **error);

/* The recipes of all formats, by rank. The array holds pointers to constant CgRecipe. */
GPtrArray *cg_formats_list_recipes (void);

/* The other files of the run that @path belongs to; never NULL. @format_name is that of the file,
 * or NULL if it is empty. This reads files, so call it off the main thread. */
GStrv cg_formats_find_siblings (const char *format_name, const char *path);

/* Whether one run can leave several files of this format. */
gboolean cg_formats_expect_siblings (const char *format_name);

/* Whether some recorder leaves an empty file at @path when it writes one of @paths. */
gboolean cg_formats_expect_empty_file (const char *path, const char *const *paths);

/* Whether the names of several files say that they are dumps of one process. @paths may be NULL. */
gboolean cg_formats_are_series (const char *const *paths);
