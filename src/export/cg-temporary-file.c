/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/cg-temporary-file.h"

#include "base/io/cg-leftovers.h"

#include <fcntl.h>
#include <unistd.h>

gboolean
cg_temporary_file_open (CgTemporaryFile *file, const char *folder, int mode)
{
  g_autofree char *template = g_build_filename (folder, ".callgrove-XXXXXX", NULL);

  file->path = cg_leftover_add (template);
  file->fd = g_mkstemp_full (file->path, O_WRONLY | O_CLOEXEC, mode);
  return file->fd >= 0;
}

void
cg_temporary_file_clear (CgTemporaryFile *file)
{
  if (file->fd >= 0)
    close (file->fd);
  g_clear_pointer (&file->path, cg_leftover_remove);
}
