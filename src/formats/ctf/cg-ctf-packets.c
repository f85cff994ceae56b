/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-ctf-packets.h"

#include <sys/sendfile.h>
#include <unistd.h>

#define PACKET_MAGIC 0xc1fc1fc1

/* How LTTng begins a packet, on a machine of our byte order. Sizes are in bits. */
typedef struct
{
  guint32 magic;
  guint8 uuid[16];
  guint32 stream;
  guint64 instance;
  guint64 times[2];
  guint64 content_size;
  guint64 packet_size;
} PacketStart;

GArray *
cg_ctf_list_packets (int fd, guint64 size, guint64 *end)
{
  g_autoptr (GArray) packets = g_array_new (FALSE, FALSE, sizeof (CgCtfPacket));

  for (*end = 0; *end < size;)
    {
      PacketStart start = { PACKET_MAGIC };
      gboolean has_start = pread (fd, &start, sizeof start, *end) == sizeof start;
      CgCtfPacket packet = { *end, start.packet_size / 8, start.content_size / 8, start.times[0] };

      if (start.magic != PACKET_MAGIC
          || (has_start && (start.content_size > start.packet_size || packet.size < sizeof start)))
        return NULL;
      if (!has_start || packet.size > size - *end)
        break;
      g_array_append_val (packets, packet);
      *end += packet.size;
    }
  return g_steal_pointer (&packets);
}

gboolean
cg_ctf_copy_bytes (int from, guint64 offset, guint64 length, int to)
{
  off_t at = offset;

  while ((guint64) at < offset + length)
    if (sendfile (to, from, &at, offset + length - at) <= 0)
      return FALSE;
  return TRUE;
}
