/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One packet: the state of its sequence, and which part of the reader gets its content. */

#include "formats/perfetto/cg-perfetto-private.h"
#include "formats/perfetto/cg-perfetto-unpacker.h"

enum
{
  PROCESS_TREE = CG_WIRE_BYTES (2),
  CLOCK_SNAPSHOT = CG_WIRE_BYTES (6),
  SEQUENCE = CG_WIRE_VARINT (10),
  TRACK_EVENT = CG_WIRE_BYTES (11),
  INTERNED = CG_WIRE_BYTES (12),
  FLAGS = CG_WIRE_VARINT (13),
  STATS = CG_WIRE_BYTES (35),
  HEAP_PACKET = CG_WIRE_BYTES (37),
  CLEARED = CG_WIRE_VARINT (41),
  DROPPED = CG_WIRE_VARINT (42),
  THREAD = CG_WIRE_BYTES (44),
  STREAMING_SAMPLES = CG_WIRE_BYTES (54),
  CLOCK = CG_WIRE_VARINT (58),
  DEFAULTS = CG_WIRE_BYTES (59),
  TRACK = CG_WIRE_BYTES (60),
  MODULE_SYMBOLS = CG_WIRE_BYTES (61),
  DEOBFUSCATION = CG_WIRE_BYTES (64),
  PERF_SAMPLE = CG_WIRE_BYTES (66),
  STACK_SAMPLE = CG_WIRE_BYTES (135),
};

#define FLAG_CLEARED 1
#define FLAG_NEEDS_STATE 2

/* Fields come in any order, but take effect in this one. */
typedef enum
{
  STAGE_STATE = 1 << 0,
  STAGE_SNAPSHOT = 1 << 1,
  STAGE_DESCRIPTIONS = 1 << 2,
  STAGE_DATA = 1 << 3,
} Stage;

typedef struct
{
  guint64 sequence, timestamp, clock, flags;
  gboolean has_timestamp, is_cleared, follows_loss;
  guint stages;
  guint n_staged; /* how many fields belong to a stage */
  /* Most packets hold just one of these, and need no second pass. */
  CgText event, sample;
} Header;

static void
read_defaults (CgPerfetto *self, CgWire message)
{
  CgWire field = cg_wire_open (cg_wire_find_bytes (message, 11), &self->is_damaged);
  CgWire sampler = cg_wire_open (cg_wire_find_bytes (message, 12), &self->is_damaged);
  CgText event = cg_wire_find_bytes (sampler, 1);

  self->sequence->default_clock = cg_wire_find_number (message, 58);
  self->sequence->default_event =
      event.data != NULL
          ? cg_perfetto_read_sampled_event (self, cg_wire_open (event, &self->is_damaged))
          : CG_NONE;
  self->sequence->default_lane = CG_NONE;
  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_VARINT (11))
      self->sequence->default_lane = cg_perfetto_track_lane (self, field.number);
}

/* A full buffer either turns new chunks of packets away or, as a ring, overwrites the oldest. A
 * writer drops packets when the memory that it shares with the tracing service is full. */
static void
read_stats (CgPerfetto *self, CgWire message)
{
  enum
  {
    CHUNKS_OVERWRITTEN = CG_WIRE_VARINT (3),
    CHUNKS_DISCARDED = CG_WIRE_VARINT (18),
    WRITER_LOSSES = CG_WIRE_VARINT (19),
  };

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (1))
      for (CgWire field = cg_wire_enter (&message); cg_wire_next (&field);)
        if ((field.key == CHUNKS_OVERWRITTEN || field.key == CHUNKS_DISCARDED
             || field.key == WRITER_LOSSES)
            && field.number > 0)
          cg_reader_warn_of_loss (
              self->reader, 0,
              _ ("data was lost because a buffer was full; record with a larger buffer"));
}

static const struct
{
  Stage stage;
  void (*read) (CgPerfetto *self, CgWire message);
} readers[] = {
  [DEFAULTS >> 3] = { STAGE_STATE, read_defaults },
  [INTERNED >> 3] = { STAGE_STATE, cg_perfetto_read_interned },
  [CLOCK_SNAPSHOT >> 3] = { STAGE_SNAPSHOT, cg_perfetto_read_snapshot },
  [PROCESS_TREE >> 3] = { STAGE_DESCRIPTIONS, cg_perfetto_read_process_tree },
  [STATS >> 3] = { STAGE_DESCRIPTIONS, read_stats },
  [THREAD >> 3] = { STAGE_DESCRIPTIONS, cg_perfetto_read_thread },
  [TRACK >> 3] = { STAGE_DESCRIPTIONS, cg_perfetto_read_track },
  [MODULE_SYMBOLS >> 3] = { STAGE_DESCRIPTIONS, cg_perfetto_read_module_symbols },
  [DEOBFUSCATION >> 3] = { STAGE_DESCRIPTIONS, cg_perfetto_read_deobfuscation },
  [HEAP_PACKET >> 3] = { STAGE_DATA, cg_perfetto_read_heap_packet },
  [PERF_SAMPLE >> 3] = { STAGE_DATA, cg_perfetto_read_perf_sample },
  [STREAMING_SAMPLES >> 3] = { STAGE_DATA, cg_perfetto_read_streaming_samples },
  [STACK_SAMPLE >> 3] = { STAGE_DATA, cg_perfetto_read_stack_sample },
};

static inline guint
get_stage (guint64 key)
{
  return (key & 7) == CG_WIRE_TYPE_BYTES && key >> 3 < G_N_ELEMENTS (readers)
             ? readers[key >> 3].stage
             : 0;
}

static void
read_stage (CgPerfetto *self, CgText packet, Stage stage)
{
  for (CgWire field = cg_wire_open (packet, &self->is_damaged); cg_wire_next (&field);)
    if (get_stage (field.key) == stage)
      readers[field.key >> 3].read (self, cg_wire_enter (&field));
}

static inline __attribute__ ((always_inline)) void
read_header (CgWire field, Header *header, CgWire *compressed)
{
  while (cg_wire_next (&field))
    if (field.key == CG_PERFETTO_TIMESTAMP)
      {
        header->timestamp = field.number;
        header->has_timestamp = TRUE;
      }
    else if (field.key == SEQUENCE)
      header->sequence = field.number;
    else if (field.key == TRACK_EVENT)
      header->event = cg_wire_get_bytes (&field);
    else if (field.key == FLAGS)
      header->flags = field.number;
    else if (field.key == CLOCK)
      header->clock = field.number;
    else if (field.key == CLEARED)
      header->is_cleared = field.number != 0;
    else if (field.key == DROPPED)
      header->follows_loss = field.number != 0;
    else if (field.key == CG_PERFETTO_ZLIB_PACKETS || field.key == CG_PERFETTO_ZSTD_PACKETS)
      *compressed = field;
    else if (get_stage (field.key) != 0)
      {
        header->stages |= get_stage (field.key);
        header->n_staged++;
        if (field.key == PERF_SAMPLE)
          header->sample = cg_wire_get_bytes (&field);
      }
}

static CgPerfettoSequence *
get_sequence (CgPerfetto *self, guint64 id)
{
  guint32 row = cg_id_map_get (&self->sequence_rows, id);

  if (row == CG_NONE)
    {
      CgPerfettoSequence fresh = { .id = id, .default_lane = CG_NONE, .default_event = CG_NONE };

      row = self->sequences->len;
      cg_id_map_set (&self->sequence_rows, id, row);
      g_ptr_array_add (self->sequences, g_memdup2 (&fresh, sizeof fresh));
    }
  return self->sequences->pdata[row];
}

CgPerfettoSequence *
cg_perfetto_sequence_copy (const CgPerfettoSequence *self)
{
  CgPerfettoSequence *copy = g_memdup2 (self, sizeof *self);

  if (self->interned != NULL)
    copy->interned = cg_perfetto_tables_copy (self->interned);
  if (self->heap_tables != NULL)
    copy->heap_tables = cg_perfetto_tables_copy (self->heap_tables);
  cg_vec_unshare (&copy->clocks);
  cg_vec_unshare (&copy->held);
  return copy;
}

void
cg_perfetto_sequence_free (CgPerfettoSequence *sequence)
{
  g_clear_pointer (&sequence->interned, cg_perfetto_tables_free);
  g_clear_pointer (&sequence->heap_tables, cg_perfetto_tables_free);
  cg_vec_clear (&sequence->clocks);
  cg_vec_clear (&sequence->held);
  g_free (sequence);
}

static void
skip_packet (CgPerfetto *self, const char *message)
{
  self->has_skipped_packets = TRUE;
  cg_reader_skip (self->reader, message);
}

static inline guint64
get_clock (const CgPerfetto *self, const Header *header)
{
  return header->clock != 0 ? header->clock : self->sequence->default_clock;
}

/* Takes up the packet's sequence and time. FALSE if the packet has to be left out. */
static inline __attribute__ ((always_inline)) gboolean
enter_packet (CgPerfetto *self, CgText packet, const Header *header)
{
  CgPerfettoSequence *sequence = self->sequence;

  if (sequence == NULL || sequence->id != header->sequence)
    sequence = self->sequence = get_sequence (self, header->sequence);
  if (header->is_cleared || (header->flags & FLAG_CLEARED) != 0)
    {
      g_clear_pointer (&sequence->interned, cg_perfetto_tables_free);
      sequence->default_clock = 0;
      sequence->default_lane = sequence->default_event = CG_NONE;
      sequence->is_valid = TRUE;
    }
  else if (header->follows_loss)
    sequence->is_valid = FALSE;
  if ((header->flags & FLAG_NEEDS_STATE) != 0 && !sequence->is_valid)
    {
      skip_packet (self, _ ("a packet depends on others that were lost, and was left out"));
      return FALSE;
    }

  if (header->stages & STAGE_STATE)
    read_stage (self, packet, STAGE_STATE);
  /* A snapshot sets the clocks, and its own timestamp is no step on them. */
  if (header->stages & STAGE_SNAPSHOT)
    read_stage (self, packet, STAGE_SNAPSHOT);
  if (!cg_perfetto_set_time (
          self, get_clock (self, header),
          header->has_timestamp && !(header->stages & STAGE_SNAPSHOT) ? &header->timestamp : NULL))
    {
      skip_packet (self, _ ("a packet is timed by a clock that was never set, and was left out"));
      return FALSE;
    }
  return TRUE;
}

void
cg_perfetto_read_packet (CgPerfetto *self, CgText packet, CgWire *compressed)
{
  Header header = { 0 };

  read_header (cg_wire_open (packet, &self->is_damaged), &header, compressed);
  if (compressed->key != 0 || self->is_damaged || !enter_packet (self, packet, &header))
    return;
  if (header.stages & STAGE_DESCRIPTIONS)
    read_stage (self, packet, STAGE_DESCRIPTIONS);
  if (header.stages & STAGE_DATA)
    read_stage (self, packet, STAGE_DATA);
  if (header.event.data != NULL)
    cg_perfetto_read_track_event (self, header.event);
}

gboolean
cg_perfetto_decode_plain_packet (CgText packet, CgPerfettoPlainPacket *plain)
{
  gboolean is_damaged = FALSE;
  CgWire compressed = { 0 };
  Header header = { 0 };

  read_header (cg_wire_open (packet, &is_damaged), &header, &compressed);
  if (is_damaged || compressed.key != 0 || header.is_cleared || header.follows_loss
      || (header.flags & FLAG_CLEARED) != 0 || header.sequence > G_MAXUINT32
      || header.clock > G_MAXUINT8)
    return FALSE;
  *plain = (CgPerfettoPlainPacket){ .timestamp = header.timestamp,
                                    .sequence = header.sequence,
                                    .clock = header.clock,
                                    .has_timestamp = header.has_timestamp,
                                    .needs_state = (header.flags & FLAG_NEEDS_STATE) != 0 };
  if (header.event.data != NULL)
    return header.stages == 0 && cg_perfetto_decode_plain_event (header.event, plain);
  return header.n_staged == 1 && cg_perfetto_decode_plain_sample (header.sample, plain);
}

gsize
cg_perfetto_read_plain_packets (CgPerfetto *self, const CgPerfettoPlainPacket *plain, gsize n)
{
  Header header = { .sequence = plain->sequence,
                    .timestamp = plain->timestamp,
                    .clock = plain->clock,
                    .flags = plain->needs_state ? FLAG_NEEDS_STATE : 0,
                    .has_timestamp = plain->has_timestamp };

  if (!enter_packet (self, (CgText){ NULL, 0 }, &header))
    return 1;
  if (plain->kind == CG_PERFETTO_PLAIN_SAMPLE)
    cg_perfetto_read_plain_sample (self, plain);
  else
    cg_perfetto_read_plain_event (self, plain);
  if (n == 1 || !plain[1].continues_streak)
    return 1;
  return 1 + cg_perfetto_continue_streak (self, get_clock (self, &header), plain + 1, n - 1);
}
