/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-trim.h"

#include "base/io/cg-leftovers.h"
#include "formats/ctf/cg-ctf-packets.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define COPY_STEP (16 << 20)

/* The length of a stream's whole packets; all of it if it is no stream that we can follow. */
static guint64
measure_whole (int fd, guint64 size)
{
  guint64 end;
  g_autoptr (GArray) packets = cg_ctf_list_packets (fd, size, &end);

  return packets != NULL ? end : size;
}

static gboolean
copy_start (int from, const char *path, guint64 length, GCancellable *cancellable)
{
  int to = open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  gboolean is_copied = to >= 0;

  for (guint64 offset = 0; offset < length && is_copied; offset += COPY_STEP)
    is_copied = !g_cancellable_is_cancelled (cancellable)
                && cg_ctf_copy_bytes (from, offset, MIN (length - offset, COPY_STEP), to);
  return to >= 0 && close (to) == 0 && is_copied;
}

static gboolean
stand_in (const char *path, const char *copy, gboolean *is_cut, GCancellable *cancellable)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  struct stat info;
  gboolean is_made = fd >= 0 && fstat (fd, &info) == 0;
  guint64 whole = is_made ? measure_whole (fd, info.st_size) : 0;

  if (is_made && whole < (guint64) info.st_size)
    {
      *is_cut = TRUE;
      is_made = whole == 0 || copy_start (fd, copy, whole, cancellable);
    }
  else if (is_made)
    is_made = symlink (path, copy) == 0;
  if (fd >= 0)
    close (fd);
  return is_made;
}

gboolean
cg_ctf_trim (CgCtfTraces *trimmed, const CgCtfTraces *traces, GCancellable *cancellable)
{
  gboolean is_cut = FALSE;

  *trimmed = (CgCtfTraces){ g_ptr_array_new_with_free_func ((GDestroyNotify) cg_leftover_remove),
                            traces->n_bytes, traces->has_version_2, traces->n_streams };
  for (guint i = 0; i < traces->paths->len; i++)
    {
      g_autoptr (GDir) entries = g_dir_open (traces->paths->pdata[i], 0, NULL);
      char *folder = entries != NULL ? cg_leftover_make_folder () : NULL;

      if (folder == NULL)
        return FALSE;
      g_ptr_array_add (trimmed->paths, folder);
      /* The folder of indexes stays behind, since it lists the packets that are missing. */
      for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
        {
          g_autofree char *path = g_build_filename (traces->paths->pdata[i], name, NULL);
          g_autofree char *copy = g_build_filename (folder, name, NULL);

          if (g_file_test (path, G_FILE_TEST_IS_REGULAR)
              && !stand_in (path, copy, &is_cut, cancellable))
            return FALSE;
        }
    }
  return is_cut;
}
