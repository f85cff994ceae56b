/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-index.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define INDEX_MAGIC 0xc1f1dcc1
#define INDEX_SUFFIX ".idx"

/* All numbers in an index are big-endian. */
typedef struct
{
  guint32 magic;
  guint32 version[2];
  guint32 entry_size;
} Header;

typedef struct
{
  guint64 offset;
  guint64 n_bits;
} EntryStart;

/* Where the last packet that is listed ends. 0 if there is none, or the file is no index. */
static guint64
read_listed_size (int fd)
{
  struct stat info;
  Header header;
  EntryStart last;
  guint64 entry_size, n_entries;

  if (fstat (fd, &info) != 0 || info.st_size < (off_t) sizeof header
      || pread (fd, &header, sizeof header, 0) != sizeof header
      || GUINT32_FROM_BE (header.magic) != INDEX_MAGIC)
    return 0;
  entry_size = GUINT32_FROM_BE (header.entry_size);
  n_entries = entry_size >= sizeof last ? (info.st_size - sizeof header) / entry_size : 0;
  if (n_entries == 0
      || pread (fd, &last, sizeof last, sizeof header + (n_entries - 1) * entry_size)
             != sizeof last)
    return 0;
  return GUINT64_FROM_BE (last.offset) + GUINT64_FROM_BE (last.n_bits) / 8;
}

static gboolean
is_stream_cut (const char *folder, const char *index_name)
{
  g_autofree char *index_path = g_build_filename (folder, "index", index_name, NULL);
  g_autofree char *name = g_strndup (index_name, strlen (index_name) - strlen (INDEX_SUFFIX));
  g_autofree char *path = g_build_filename (folder, name, NULL);
  int fd = g_file_test (index_path, G_FILE_TEST_IS_REGULAR)
               ? open (index_path, O_RDONLY | O_CLOEXEC)
               : -1;
  guint64 listed_size;
  GStatBuf info;

  if (fd < 0)
    return FALSE;
  listed_size = read_listed_size (fd);
  close (fd);
  return listed_size > (g_stat (path, &info) == 0 ? (guint64) info.st_size : 0);
}

gboolean
cg_ctf_index_shows_cut (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "index", NULL);
  g_autoptr (GDir) entries = g_dir_open (path, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (g_str_has_suffix (name, INDEX_SUFFIX) && is_stream_cut (folder, name))
      return TRUE;
  return FALSE;
}
