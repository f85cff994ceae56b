/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decodes the plain packets of a trace ahead of the reader.
 *
 * The scout is given bytes that may begin inside a packet, and has to guess where one starts. A
 * wrong guess only costs time: the reader uses a note only if it finds a packet at that very byte,
 * and decodes those that have no note itself. */

#include "base/protobuf/cg-wire-stream.h"
#include "formats/perfetto/cg-perfetto-private.h"

#define MAX_NOTES (CG_SCOUT_ROOM / sizeof (CgPerfettoPlainPacket))

static inline gboolean
is_packet (CgWire *field)
{
  return cg_wire_try_next (field) == CG_WIRE_WHOLE && field->key == CG_PERFETTO_PACKET
         && (field->pos == field->end || *field->pos == CG_PERFETTO_PACKET);
}

gsize
cg_perfetto_scout (CgText bytes, gpointer notes)
{
  const char *pos = bytes.data, *end = bytes.data + bytes.length;
  CgPerfettoPlainPacket *packets = notes;
  gsize n = 0;

  while (pos != NULL && pos < end && n < MAX_NOTES)
    {
      CgWire field = cg_wire_open (cg_text_between (pos, end), NULL);

      if (!is_packet (&field))
        {
          pos = memchr (pos + 1, CG_PERFETTO_PACKET, end - (pos + 1));
          continue;
        }
      if (field.pos - pos <= G_MAXUINT16
          && cg_perfetto_decode_plain_packet (cg_wire_get_bytes (&field), &packets[n]))
        {
          packets[n].distance_to_end = end - pos;
          packets[n++].size = field.pos - pos;
        }
      pos = field.pos;
    }
  return n * sizeof *packets;
}
