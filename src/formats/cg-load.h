/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads one file or folder into a profile. Any thread may call these. Errors and warnings begin
 * with the file's name. */
#pragma once

#include "base/cg-progress.h"
#include "model/cg-profile.h"
#include "symbols/binaries/cg-binary-search.h"

/* Remembers how far a growing file has been read. Where its format allows, the next load with the
 * same one reads only what is new, and gives what a load of the whole file would. All its loads
 * must have the same options. It is reference counted. */
typedef struct _CgBookmark CgBookmark;

CgBookmark *cg_bookmark_new (void);
CgBookmark *cg_bookmark_ref (CgBookmark *bookmark);
void cg_bookmark_unref (CgBookmark *bookmark);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgBookmark, cg_bookmark_unref)

typedef struct
{
  const CgBinarySearch *binaries; /* may be NULL */
  gboolean is_by_detail;          /* Timed calls that have a detail are named "NAME <DETAIL>". */
  CgBookmark *bookmark;           /* may be NULL */

  /* A recorder sets these, since it knows more than the file does. Each may be NULL. */
  const char *name;    /* to head errors and warnings, in place of the file's */
  const char *command; /* that was recorded */
  const char *failure; /* why the run does not show the program's whole work */
} CgReadOptions;

/* "-" is standard input. @options may be NULL. */
CgProfile *cg_load_file (const char *path, const CgReadOptions *options, CgProgress *progress,
                         GCancellable *cancellable, GError **error);

/* Tests and fuzzers use this to load what is in no file. @path only names the bytes. */
CgProfile *cg_load_bytes (const char *path, GBytes *bytes, GError **error);

/* What loading a file or folder adds to a progress's `done`, or 0 if there is no telling. */
guint64 cg_load_get_size (const char *path, GCancellable *cancellable);
