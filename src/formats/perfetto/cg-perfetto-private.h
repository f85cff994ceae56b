/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The state of the Perfetto reader. Each part's state is private to the file of that name. */
#pragma once

#include "base/protobuf/cg-id-map.h"
#include "base/protobuf/cg-wire.h"
#include "formats/common/cg-reader.h"

#define CG_PERFETTO_NS_PER_US 1000
#define CG_PERFETTO_PACKET CG_WIRE_BYTES (1)
#define CG_PERFETTO_TIMESTAMP CG_WIRE_VARINT (8) /* a field of a packet */

/* A clock that all sequences share. The system's are numbered as in the file. */
typedef enum
{
  CG_PERFETTO_CLOCK_UNRELATED = 0, /* to any other */
  CG_PERFETTO_CLOCK_MONOTONIC = 3,
  CG_PERFETTO_CLOCK_COARSE = 4,
  CG_PERFETTO_CLOCK_BOOT = 6,
  CG_PERFETTO_N_CLOCKS = 128,
  CG_PERFETTO_NO_TIME = CG_PERFETTO_N_CLOCKS,
} CgPerfettoClock;

typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 ns;
  CgPerfettoClock clock;
} CgPerfettoTime;

/* A clock that a writer defines, for one sequence or for all, as its latest snapshot set it. */
typedef struct
{
  guint64 id;
  guint64 unit_ns;
  guint64 value;
  CgPerfettoTime time; /* when it showed `value` */
  gboolean is_incremental;
} CgPerfettoCustomClock;

#define CG_PERFETTO_N_HEAP_COSTS 4

/* A heap sample that waits for its callstack. */
typedef struct
{
  guint64 callstack_id;
  gint64 totals[CG_PERFETTO_N_HEAP_COSTS];
  CgPerfettoTime time;
  CgTrackId track;
  gboolean is_peak;
} CgPerfettoHeldSample;

typedef enum
{
  CG_PERFETTO_PLAIN_BEGIN,
  CG_PERFETTO_PLAIN_END,
  CG_PERFETTO_PLAIN_SAMPLE,
} CgPerfettoPlainKind;

/* A packet that only begins a slice, ends one or holds a sample, and refers to everything by
 * number. Nearly all packets of a trace are plain, so the scout decodes them on another core. */
typedef struct
{
  guint64 timestamp;
  union
  {
    guint64 track; /* of a slice */
    struct
    {
      guint32 pid, tid; /* of a sample */
    };
  };
  guint32 sequence;
  guint32 id;                   /* of a slice's name, or of a sample's callstack */
  guint32 distance_to_end : 31; /* from the packet's first byte to the end of the scouted bytes */
  /* A streak is slices' packets that follow each other directly, and differ only in their
   * timestamp, name and kind. A thread's packets mostly come that way, and are then read together.
   */
  guint32 continues_streak : 1;
  guint16 size;
  guint8 clock;
  guint8 has_timestamp : 1;
  guint8 needs_state : 1;
  guint8 has_track : 1;
  guint8 kind : 2; /* a CgPerfettoPlainKind */
} CgPerfettoPlainPacket;

typedef struct _CgPerfettoTables CgPerfettoTables;

/* What one writer's packets share. */
typedef struct
{
  guint64 id;
  gboolean is_valid;
  CgPerfettoTables *interned;
  CgPerfettoTables *heap_tables; /* Android 10 keeps these in the heap packets */

  guint64 default_clock;
  guint32 default_lane;  /* CG_NONE without one */
  guint32 default_event; /* what its sampler counts; likewise */
  CG_VEC (CgPerfettoCustomClock) clocks;

  gboolean has_thread;
  guint32 pid, tid;
  gint64 running_us;

  guint64 next_heap_index;
  CG_VEC (CgPerfettoHeldSample) held;
} CgPerfettoSequence;

typedef struct _CgPerfettoClearNames CgPerfettoClearNames;
typedef struct _CgPerfettoClocks CgPerfettoClocks;
typedef struct _CgPerfettoHeaps CgPerfettoHeaps;
typedef struct _CgPerfettoSamples CgPerfettoSamples;
typedef struct _CgPerfettoSlices CgPerfettoSlices;
typedef struct _CgPerfettoSymbols CgPerfettoSymbols;
typedef struct _CgPerfettoTracks CgPerfettoTracks;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  gboolean is_damaged; /* the flag of every CgWire */
  gboolean has_skipped_packets;
  gboolean is_cut;

  GPtrArray *sequences;
  CgIdMap sequence_rows;
  CgPerfettoSequence *sequence; /* of the packet being read */
  CgPerfettoTime time;          /* likewise */
  CgIds path;                   /* room for the frames of one callstack */

  CgPerfettoClearNames *clear_names;
  CgPerfettoClocks *clocks;
  CgPerfettoHeaps *heaps;
  CgPerfettoSamples *samples;
  CgPerfettoSlices *slices;
  CgPerfettoSymbols *symbols;
  CgPerfettoTracks *tracks;
} CgPerfetto;

/* Whether to go on with step @step of a long pass. The loader reports a cancelled load. */
static inline gboolean
cg_perfetto_may_continue (const CgPerfetto *self, gsize step)
{
  return !cg_is_cancelled_at (self->reader->cancellable, step);
}

static inline CgStringId
cg_perfetto_string (CgPerfetto *self, CgText text)
{
  return cg_builder_string (self->builder, text.data, text.length);
}

/* Never NULL. */
static inline const char *
cg_perfetto_spell (const CgPerfetto *self, CgStringId id)
{
  return cg_profile_string (self->builder->profile, id) ?: "";
}

/* @time + @count * @unit. The load fails if that leaves 64 bits. */
static inline gint64
cg_perfetto_advance (CgPerfetto *self, gint64 time, gint64 count, gint64 unit)
{
  if (G_UNLIKELY (__builtin_mul_overflow (count, unit, &count)
                  || __builtin_add_overflow (time, count, &time)))
    cg_builder_note_overflow (self->builder, TRUE);
  return time;
}

static inline CgPerfettoTime
cg_perfetto_time_of_us (CgPerfetto *self, gint64 us)
{
  return (CgPerfettoTime){ cg_perfetto_advance (self, 0, us, CG_PERFETTO_NS_PER_US),
                           CG_PERFETTO_CLOCK_MONOTONIC };
}

/* Moves the sequence's running time on, and returns it. */
static inline CgPerfettoTime
cg_perfetto_run_on (CgPerfetto *self, gint64 delta_us)
{
  self->sequence->running_us = cg_perfetto_advance (self, self->sequence->running_us, delta_us, 1);
  return cg_perfetto_time_of_us (self, self->sequence->running_us);
}

/* Packets */

/* If the packet only wraps others, the field that holds them becomes @compressed. */
void cg_perfetto_read_packet (CgPerfetto *self, CgText packet, CgWire *compressed);
/* FALSE if @packet is damaged or not plain. This leaves out the place and the size. */
gboolean cg_perfetto_decode_plain_packet (CgText packet, CgPerfettoPlainPacket *plain);
/* Has the same effect as cg_perfetto_read_packet() on the bytes that these were decoded from. It
 * reads the first of @n packets and perhaps more of its streak, and returns how many. */
gsize cg_perfetto_read_plain_packets (CgPerfetto *self, const CgPerfettoPlainPacket *plain,
                                      gsize n);
/* A CgScout, whose notes are plain packets. */
gsize cg_perfetto_scout (CgText bytes, gpointer notes);
CgPerfettoSequence *cg_perfetto_sequence_copy (const CgPerfettoSequence *self);
void cg_perfetto_sequence_free (CgPerfettoSequence *sequence);

/* Clocks */

CgPerfettoClocks *cg_perfetto_clocks_new (void);
CgPerfettoClocks *cg_perfetto_clocks_copy (const CgPerfettoClocks *self);
void cg_perfetto_clocks_free (CgPerfettoClocks *clocks);
void cg_perfetto_read_snapshot (CgPerfetto *self, CgWire message);

/* Sets the packet's time. FALSE if it is on a custom clock that was never set. */
gboolean cg_perfetto_set_time (CgPerfetto *self, guint64 clock_id, const guint64 *timestamp);

/* Whether the rest of the file can no longer change what cg_perfetto_convert_time() gives. */
gboolean cg_perfetto_clock_is_settled (const CgPerfetto *self, CgPerfettoClock clock);
gint64 cg_perfetto_convert_time (CgPerfetto *self, CgPerfettoTime time);
/* Sets and converts the time of each of @n packets, on a clock that is known. */
void cg_perfetto_time_streak (CgPerfetto *self, guint64 clock_id,
                              const CgPerfettoPlainPacket *plain, gsize n, gint64 *times);

/* Interned data */

CgPerfettoTables *cg_perfetto_tables_copy (const CgPerfettoTables *self);
void cg_perfetto_tables_free (CgPerfettoTables *tables);
void cg_perfetto_read_interned (CgPerfetto *self, CgWire message);

/* Takes a field of a heap packet, if it is a table's entry. */
void cg_perfetto_read_heap_table (CgPerfetto *self, const CgWire *field);

/* The first two warn of an id that is not known, and then give CG_NO_STRING and CG_NONE. */
CgStringId cg_perfetto_find_event_name (CgPerfetto *self, guint64 id);
CgSiteId cg_perfetto_find_callstack (CgPerfetto *self, guint64 id, gboolean is_for_heap);
void cg_perfetto_warn_of_callstack (CgPerfetto *self);

/* Finds the names of up to @n slices, for as long as each was found before. Returns how many. */
gsize cg_perfetto_recall_event_names (const CgPerfetto *self, const CgPerfettoPlainPacket *plain,
                                      gsize n, CgStringId *names);

/* An id that is not known gives a warning, and 0 for both. */
void cg_perfetto_find_task (CgPerfetto *self, guint64 id, guint32 *pid, guint32 *tid);

/* Frames and their symbols */

/* A frame as it was recorded. */
typedef struct
{
  guint64 address;
  CgMappingId mapping;
  CgStringId name;
  CgStringId file;
  guint32 line;
} CgPerfettoFrame;

CgPerfettoSymbols *cg_perfetto_symbols_new (void);
CgPerfettoSymbols *cg_perfetto_symbols_copy (const CgPerfettoSymbols *self);
void cg_perfetto_symbols_free (CgPerfettoSymbols *symbols);
CgMappingId cg_perfetto_mapping (CgPerfetto *self, CgText path, CgText build_id);
CgFunctionId cg_perfetto_function (CgPerfetto *self, CgStringId name, CgStringId module,
                                   CgStringId file);

/* Numbers a frame. It enters the profile only once cg_perfetto_use_frame() is given that number. */
guint32 cg_perfetto_intern_frame (CgPerfetto *self, const CgPerfettoFrame *frame);
CgFrameId cg_perfetto_use_frame (CgPerfetto *self, guint32 number);

/* The name, file and line of a Line message. */
CgPerfettoFrame cg_perfetto_read_line (CgPerfetto *self, CgWire message);
void cg_perfetto_read_module_symbols (CgPerfetto *self, CgWire message);
void cg_perfetto_finish_symbols (CgPerfetto *self);

/* The clear names of obfuscated Java methods */

CgPerfettoClearNames *cg_perfetto_clear_names_new (void);
CgPerfettoClearNames *cg_perfetto_clear_names_copy (const CgPerfettoClearNames *self);
void cg_perfetto_clear_names_free (CgPerfettoClearNames *names);
void cg_perfetto_read_deobfuscation (CgPerfetto *self, CgWire message);

/* Once the file has ended. A name that has no clear one comes back as it is. */
CgStringId cg_perfetto_deobfuscate (CgPerfetto *self, CgStringId name, CgStringId module);

/* Tracks. A lane is a row of slices: one of the file's tracks, or a sequence's thread. */

CgPerfettoTracks *cg_perfetto_tracks_new (void);
CgPerfettoTracks *cg_perfetto_tracks_copy (const CgPerfettoTracks *self);
void cg_perfetto_tracks_free (CgPerfettoTracks *tracks);
void cg_perfetto_read_track (CgPerfetto *self, CgWire message);
void cg_perfetto_read_thread (CgPerfetto *self, CgWire message);
void cg_perfetto_read_process_tree (CgPerfetto *self, CgWire message);
CgTrackId cg_perfetto_thread_track (CgPerfetto *self, guint32 pid, guint32 tid);
CgTrackId cg_perfetto_heap_track (CgPerfetto *self, guint32 pid, CgText heap);
guint32 cg_perfetto_track_lane (CgPerfetto *self, guint64 uuid);
guint32 cg_perfetto_thread_lane (CgPerfetto *self, guint32 pid, guint32 tid);

/* While a description of the lane may still come, CG_NONE, unless @is_final. */
CgTrackId cg_perfetto_lane_track (CgPerfetto *self, guint32 lane, gboolean is_final);
void cg_perfetto_finish_tracks (CgPerfetto *self);

/* The three kinds of cost. Each adds its metrics when it is finished, if the trace has that kind,
 * and returns the one to show first, or else CG_NONE. */

CgPerfettoHeaps *cg_perfetto_heaps_new (void);
CgPerfettoHeaps *cg_perfetto_heaps_copy (const CgPerfettoHeaps *self);
void cg_perfetto_heaps_free (CgPerfettoHeaps *heaps);
void cg_perfetto_read_heap_packet (CgPerfetto *self, CgWire message);
guint cg_perfetto_finish_heaps (CgPerfetto *self);

CgPerfettoSamples *cg_perfetto_samples_new (void);
CgPerfettoSamples *cg_perfetto_samples_copy (const CgPerfettoSamples *self);
void cg_perfetto_samples_free (CgPerfettoSamples *samples);
void cg_perfetto_read_perf_sample (CgPerfetto *self, CgWire message);
gboolean cg_perfetto_decode_plain_sample (CgText message, CgPerfettoPlainPacket *plain);
void cg_perfetto_read_plain_sample (CgPerfetto *self, const CgPerfettoPlainPacket *plain);
void cg_perfetto_read_streaming_samples (CgPerfetto *self, CgWire message);
void cg_perfetto_read_stack_sample (CgPerfetto *self, CgWire message);
/* Numbers the event that an Event message describes. */
guint32 cg_perfetto_read_sampled_event (CgPerfetto *self, CgWire message);
/* @callstack is the field of a track event that names its stack or spells it out. */
void cg_perfetto_read_lane_sample (CgPerfetto *self, const CgWire *callstack, guint32 lane,
                                   CgPerfettoTime time);
guint cg_perfetto_finish_samples (CgPerfetto *self);

CgPerfettoSlices *cg_perfetto_slices_new (CgReader *reader);
CgPerfettoSlices *cg_perfetto_slices_copy (const CgPerfettoSlices *self);
void cg_perfetto_slices_free (CgPerfettoSlices *slices);
void cg_perfetto_read_track_event (CgPerfetto *self, CgText message);
gboolean cg_perfetto_decode_plain_event (CgText message, CgPerfettoPlainPacket *plain);
void cg_perfetto_read_plain_event (CgPerfetto *self, const CgPerfettoPlainPacket *plain);
/* Reads more of the streak whose packet was read last, from the @n packets that follow that one.
 * Returns how many it has read. */
gsize cg_perfetto_continue_streak (CgPerfetto *self, guint64 clock_id,
                                   const CgPerfettoPlainPacket *plain, gsize n);
/* Has another thread begin to finish the slices. cg_perfetto_finish_slices() must follow. */
void cg_perfetto_start_nesting (CgPerfetto *self);
guint cg_perfetto_finish_slices (CgPerfetto *self);

/* Once the file has ended: adds @n costs to a stack, as a timed sample if there is a time. */
static inline void
cg_perfetto_add_sample (CgPerfetto *self, CgStackId stack, CgPerfettoTime time,
                        const guint *metrics, const gint64 *costs, guint n)
{
  guint32 sample =
      time.clock != CG_PERFETTO_NO_TIME
          ? cg_builder_append_sample (self->builder, stack, cg_perfetto_convert_time (self, time))
          : CG_NONE;

  for (guint i = 0; i < n; i++)
    if (sample != CG_NONE)
      cg_builder_add_sample_cost (self->builder, sample, metrics[i], costs[i]);
    else
      cg_builder_add_cost (self->builder, stack, metrics[i], costs[i]);
}
