/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-ctf-decoder-slice.h"

#include "cg-ctf-packets.h"
#include "cg-ctf-records.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The packets of a stream are listed once, and kept. Returns NULL if it has none. */
static const GArray *
get_packets (const char *path, int fd)
{
  static GHashTable *streams;
  GArray *packets;
  struct stat info;
  guint64 end;

  if (streams == NULL)
    streams = g_hash_table_new (g_str_hash, g_str_equal);
  packets = g_hash_table_lookup (streams, path);
  if (packets == NULL && fstat (fd, &info) == 0)
    {
      packets = cg_ctf_list_packets (fd, info.st_size, &end);
      g_hash_table_insert (streams, g_strdup (path), packets);
    }
  return packets;
}

/* A packet's events lie between its start and that of the next, both included. Its own end is not
 * used, since LTTng has written wrong ones. */
static gboolean
copy_packets (const GArray *packets, int stream, int copy, guint64 from, guint64 until)
{
  const CgCtfPacket *all = (const CgCtfPacket *) packets->data;
  guint first = 0, end = 0;

  while (first + 1 < packets->len && all[first + 1].start < from)
    first++;
  while (end < packets->len && all[end].start < until)
    end++;
  return first >= end
         || cg_ctf_copy_bytes (stream, all[first].offset,
                               all[end - 1].offset + all[end - 1].size - all[first].offset, copy);
}

static gboolean
show_stream (const char *path, int descriptor, guint64 from, guint64 until)
{
  int stream = open (path, O_RDONLY);
  int copy = memfd_create ("slice", 0);
  const GArray *packets = stream >= 0 && copy >= 0 ? get_packets (path, stream) : NULL;
  gboolean is_shown = packets != NULL && dup2 (copy, descriptor) >= 0
                      && copy_packets (packets, stream, copy, from, until);

  if (stream >= 0)
    close (stream);
  if (copy >= 0)
    close (copy);
  return is_shown;
}

gboolean
cg_ctf_show_slice (const char *trace, const char *stand_in, guint64 from, guint64 until)
{
  g_autoptr (GDir) links = g_dir_open (stand_in, 0, NULL);

  for (const char *name; links != NULL && (name = g_dir_read_name (links)) != NULL;)
    {
      g_autofree char *link = g_build_filename (stand_in, name, NULL);
      g_autofree char *path = g_build_filename (trace, name, NULL);
      g_autofree char *target = g_file_read_link (link, NULL);

      if (target == NULL
          || (!g_str_equal (name, "metadata")
              && !show_stream (
                  path, (int) g_ascii_strtoll (target + strlen (CG_CTF_DESCRIPTORS), NULL, 10),
                  from, until)))
        return FALSE;
    }
  return links != NULL;
}
