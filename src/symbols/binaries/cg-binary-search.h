/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the program or library that a profile names, and its debug file. It never returns a file
 * that is not known to be the one that ran, unless the user has vouched for it by choosing its
 * folder. Any thread may call these. */
#pragma once

#include "base/containers/cg-hash.h"
#include "symbols/binaries/cg-elf-file.h"

/* Where the user has said to look. Zeroed, it is only this machine's usual places. */
typedef struct
{
  GStrv folders; /* These are searched by file name and by build id. */
  char *sysroot; /* Recorded paths and /usr/lib/debug are tried below this folder too. */
  const char *working_folder; /* of the program, where a recorder knows it; this is only borrowed */
} CgBinarySearch;

void cg_binary_search_copy (CgBinarySearch *copy, const CgBinarySearch *search);
void cg_binary_search_clear (CgBinarySearch *search);

/* What a recording knows of a binary. Only the path is required. */
typedef struct
{
  const char *path;
  const char *build_id; /* in hex */

  /* Without a build id, the file at the path must be no newer than this Unix time, and have the
   * inode and its generation where those are not 0. It is never used if the time is 0. */
  gint64 recorded_at;
  guint64 inode;
  guint32 generation;

  gboolean is_from_this_kernel; /* for "[vdso]" without a build id */

  /* Unless this is 0, any file without a build id must have it; see cg_binary_layout_add(). */
  guint64 layout;
} CgRecordedBinary;

/* A hash of the linked address and the size in memory of each loaded segment, in order. It starts
 * as 0. Nearly every change to the code changes it. */
static inline guint64
cg_binary_layout_add (guint64 layout, guint64 address, guint64 size)
{
  return cg_hash_number (cg_hash_number (layout + address + 1) + size);
}

typedef enum
{
  CG_BINARY_FOUND,
  CG_BINARY_MISSING,
  CG_BINARY_OTHER_BUILD, /* There is a file, but it is not the one that ran. */
  CG_BINARY_UNVERIFIED,  /* There is a file, but nothing tells whether it is. */
} CgBinaryStatus;

/* FALSE if CALLGROVE_LOCAL_SYMBOLS is 0. The user then wants answers that do not depend on what
 * happens to be installed, so only the folders of a CgBinarySearch may be looked at. */
gboolean cg_local_symbols_are_allowed (void);

/* Returns NULL unless *@status is CG_BINARY_FOUND. */
CgElfFile *cg_binary_search_find (const CgBinarySearch *search, const CgRecordedBinary *recorded,
                                  CgBinaryStatus *status);

/* The separate debug file of @file, which was recorded at @recorded_path; or NULL. */
CgElfFile *cg_binary_search_find_debug_file (const CgBinarySearch *search, const CgElfFile *file,
                                             const char *recorded_path);

/* The file in which dwz has put what @file shares with other debug files; or NULL. */
CgElfFile *cg_binary_search_find_shared_debug_file (const CgBinarySearch *search,
                                                    const CgElfFile *file, const char *name,
                                                    const char *build_id);

/* A path in perf's cache of binaries, or NULL if that may not be used. The caller frees it. */
char *cg_binary_search_get_cached_path (const char *build_id, const char *name);
