/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the user has said that source files and binaries are. Zeroed, it is only the places that a
 * profile names. It owns all that it holds. */
#pragma once

#include "symbols/binaries/cg-binary-search.h"

typedef struct
{
  GStrv moved_folders;  /* pairs of a folder as it was recorded and its new place; may be NULL */
  GStrv source_folders; /* These may hold a file under any ending of its path; may be NULL. */
  CgBinarySearch binaries;
  gboolean ignores_kept; /* Only files on disk will do, and not those that a saved profile holds. */
} CgCodeSearch;

static inline void
cg_code_search_clear (CgCodeSearch *search)
{
  g_clear_pointer (&search->moved_folders, g_strfreev);
  g_clear_pointer (&search->source_folders, g_strfreev);
  cg_binary_search_clear (&search->binaries);
}
