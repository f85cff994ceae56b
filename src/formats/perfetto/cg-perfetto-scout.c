/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decodes the plain packets of a trace ahead of the reader.
 *
 * The scout is given bytes that may begin inside a packet, and has to guess where one starts. A
 * wrong guess only costs time: the reader uses a note only if it finds a packet at that very byte,
 * and decodes those that have no note itself. */

#include "base/protobuf/cg-wire-stream.h"
#include "formats/perfetto/cg-perfetto-private.h"

#define MAX_NOTES (CG_SCOUT_ROOM / sizeof (CgPerfettoPlainPacket))

#define MEMO_BITS 9
#define N_MEMOS (1 << MEMO_BITS)
/* The next packet waits for the hash, so that is a single multiplication. */
#define HASH_FACTOR G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
#define MEMO_WORDS 6
#define MEMO_SIZE (MEMO_WORDS * sizeof (guint64))

/* Writers put a packet's timestamp first. The rest is the same whenever a thread ends a slice, or
 * begins one that it began before, so the scout remembers what it has decoded. */
typedef struct
{
  guint64 words[MEMO_WORDS]; /* the rest of a packet, padded with zeros */
  guint32 length;
  gboolean is_usable; /* The rest is plain, and has no second timestamp. */
  CgPerfettoPlainPacket plain;
} Memo;

/* @rest must fit into a memo, and as many bytes as would fit must be readable. Nothing here
 * branches on its length, which follows no pattern. */
static inline const Memo *
recall (Memo *memos, CgText rest)
{
  static const guint64 mask[2 * MEMO_WORDS] = { [0 ... MEMO_WORDS - 1] = G_MAXUINT64 };
  guint64 words[MEMO_WORDS], kept[MEMO_WORDS], sum = 0, difference;
  Memo *memo;

  memcpy (words, rest.data, MEMO_SIZE);
  memcpy (kept, (const char *) mask + MEMO_SIZE - rest.length, MEMO_SIZE);
#pragma GCC unroll 6
  for (guint i = 0; i < MEMO_WORDS; i++)
    {
      words[i] &= kept[i];
      sum += words[i];
    }
  memo = &memos[sum * HASH_FACTOR >> (64 - MEMO_BITS)];
  difference = memo->length ^ rest.length;
#pragma GCC unroll 6
  for (guint i = 0; i < MEMO_WORDS; i++)
    difference |= memo->words[i] ^ words[i];
  if (difference != 0)
    {
      memcpy (memo->words, words, MEMO_SIZE);
      memo->length = rest.length;
      memo->is_usable =
          cg_perfetto_decode_plain_packet (rest, &memo->plain) && !memo->plain.has_timestamp;
      memo->plain.has_timestamp = TRUE;
    }
  return memo;
}

/* Returns what @packet holds, apart from *@timestamp, or NULL if it is not plain. The result is in
 * @memos or is @spare. The bytes are readable up to @end. */
static inline const CgPerfettoPlainPacket *
decode (Memo *memos, CgText packet, const char *end, CgPerfettoPlainPacket *spare,
        guint64 *timestamp)
{
  const char *packet_end = packet.data + packet.length;
  const char *rest = packet.length > 0 && packet.data[0] == CG_PERFETTO_TIMESTAMP
                         ? cg_wire_scan_varint (packet.data + 1, packet_end, timestamp)
                         : NULL;

  if (rest != NULL && (gsize) (packet_end - rest) <= MEMO_SIZE && (gsize) (end - rest) >= MEMO_SIZE)
    {
      const Memo *memo = recall (memos, cg_text_between (rest, packet_end));

      if (memo->is_usable)
        return &memo->plain;
    }
  if (!cg_perfetto_decode_plain_packet (packet, spare))
    return NULL;
  *timestamp = spare->timestamp;
  return spare;
}

static inline gboolean
is_packet (CgWire *field)
{
  return cg_wire_try_next (field) == CG_WIRE_WHOLE && field->key == CG_PERFETTO_PACKET
         && (field->pos == field->end || *field->pos == CG_PERFETTO_PACKET);
}

static inline gboolean
continues_streak (const CgPerfettoPlainPacket *before, const CgPerfettoPlainPacket *packet)
{
  return packet->kind != CG_PERFETTO_PLAIN_SAMPLE && before->kind != CG_PERFETTO_PLAIN_SAMPLE
         && before->sequence == packet->sequence && before->needs_state == packet->needs_state
         && before->has_timestamp && packet->has_timestamp && before->clock == packet->clock
         && before->has_track == packet->has_track && before->track == packet->track;
}

gsize
cg_perfetto_scout (CgText bytes, gpointer notes)
{
  const char *pos = bytes.data, *end = bytes.data + bytes.length;
  CgPerfettoPlainPacket *packets = notes;
  Memo memos[N_MEMOS] = { 0 };
  CgPerfettoPlainPacket spare, before = { 0 };
  gsize n = 0;

  while (pos != NULL && pos < end && n < MAX_NOTES)
    {
      CgWire field = cg_wire_open (cg_text_between (pos, end), NULL);
      const CgPerfettoPlainPacket *plain = NULL;
      guint64 timestamp = 0;

      if (!is_packet (&field))
        {
          pos = memchr (pos + 1, CG_PERFETTO_PACKET, end - (pos + 1));
          before.has_timestamp = FALSE;
          continue;
        }
      if (field.pos - pos <= G_MAXUINT16)
        plain = decode (memos, cg_wire_get_bytes (&field), end, &spare, &timestamp);
      if (plain == NULL)
        before.has_timestamp = FALSE;
      else
        {
          gboolean continues = continues_streak (&before, plain);

          /* The notes were last read on the other core, so they are only written here. */
          __builtin_prefetch (&packets[n + 16], 1);
          packets[n] = *plain;
          packets[n].timestamp = timestamp;
          packets[n].distance_to_end = end - pos;
          packets[n].continues_streak = continues;
          packets[n++].size = field.pos - pos;
          before = *plain;
        }
      pos = field.pos;
    }
  return n * sizeof *packets;
}
