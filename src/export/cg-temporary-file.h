/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A file with a hidden name of its own, which is removed unless it has been renamed: when it is
 * cleared, or when a signal such as that of Ctrl+C ends the process. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  int fd;
  char *path;
} CgTemporaryFile;

/* Creates the file in @folder, or returns FALSE and sets errno. The caller clears @file
 * either way, and `fd` and `path` are valid until then. */
gboolean cg_temporary_file_open (CgTemporaryFile *file, const char *folder, int mode);
void cg_temporary_file_clear (CgTemporaryFile *file);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgTemporaryFile, cg_temporary_file_clear)
