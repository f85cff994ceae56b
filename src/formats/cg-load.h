/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads one file or folder into a profile. Any thread may call these. Errors and warnings begin
 * with the file's name. */
#pragma once

#include "base/cg-progress.h"
#include "model/cg-profile.h"
#include "symbols/binaries/cg-binary-search.h"

typedef struct
{
  const CgBinarySearch *binaries; /* may be NULL */
  gboolean is_by_detail;          /* Timed calls that have a detail are named "NAME <DETAIL>". */

  /* A recorder sets these, since it knows more than the file does. Each may be NULL. */
  const char *name;    /* to head errors and warnings, in place of the file's */
  const char *command; /* that was recorded */
  const char *failure; /* why the run does not show the program's whole work */
} CgReadOptions;

/* "-" is standard input. @options may be NULL. */
CgProfile *cg_load_file (const char *path, const CgReadOptions *options, CgProgress *progress,
                         GCancellable *cancellable, GError **error);

/* @path only names the bytes. */
CgProfile *cg_load_bytes (const char *path, GBytes *bytes, GError **error);

/* What loading a file or folder adds to a progress's `done`, or 0 if there is no telling. */
guint64 cg_load_get_size (const char *path, GCancellable *cancellable);
