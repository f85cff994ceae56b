/* SPDX-License-Identifier: GPL-3.0-or-later */

/* perf.data, as `perf record` writes it.
 *
 *   source   opens the file, pipe or folder, and reads its header
 *   stream   gives the records of each file, decompressed
 *   order    puts them in order of time
 *   replay   follows the processes (code), finds each sample's stack (chain), and adds it (costs,
 * waits)
 *
 * Frames are named last, so that each address is looked up once. */

#include "formats/common/cg-format.h"
#include "formats/common/cg-pause.h"
#include "formats/perf-data/cg-perf-order.h"
#include "formats/perf-data/cg-perf-replay.h"
#include "formats/perf-data/cg-perf-sample.h"
#include "formats/perf-data/cg-perf-source.h"

/* How many bytes of records are held to put them in order. A file has rounds, which are as large as
 * the buffers that it was recorded with. A folder has none, but each of its files is nearly in
 * order. */
#define MAX_HELD_OF_FILE (1024 << 20)
#define MAX_HELD_OF_FOLDER (96 << 20)
/* The files of a folder take turns after this many records. */
#define RECORDS_PER_TURN 16

typedef struct
{
  CgPerfStream *stream;
  guint64 time; /* of its latest record */
  gboolean has_ended;
} Lane;

typedef struct
{
  CgReader *reader;
  CgPerfSource source;
  CgPerfReplay *replay;
  CgPerfOrder order;
  Lane *lanes; /* one for each stream */
} PerfData;

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  return cg_perf_source_has_magic (head) ? CG_SNIFF_YES : CG_SNIFF_NO;
}

/* A record without a proper time keeps its place after the one before it. */
static void
add_kernel_record (PerfData *self, Lane *lane, const CgPerfRecord *record)
{
  guint64 time = cg_perf_stamp_read (&self->source.header, record).time;

  if (time <= G_MAXINT64 && time != 0)
    lane->time = time;
  cg_perf_order_add (&self->order, record, time != 0 ? lane->time : 0);
}

static gboolean
read_record (PerfData *self, Lane *lane, const CgPerfRecord *record, GError **error)
{
  if (record->type < CG_PERF_RECORD_ATTRIBUTES)
    add_kernel_record (self, lane, record);
  else if (record->type == CG_PERF_RECORD_END_OF_ROUND && !self->source.header.has_more_files)
    cg_perf_order_end_round (&self->order);
  else if (record->type == CG_PERF_RECORD_PROCESSOR_TRACE)
    cg_reader_warn (
        self->reader,
        _ ("the processor’s trace was left out; “perf inject --itrace” turns it into samples"));
  else
    return cg_perf_header_read_record (&self->source.header, record, error);
  return TRUE;
}

/* The one that lags furthest behind, or NULL when all have ended. */
static Lane *
choose_lane (Lane *lanes, guint n_lanes)
{
  Lane *chosen = NULL;

  for (guint i = 0; i < n_lanes; i++)
    if (!lanes[i].has_ended && (chosen == NULL || lanes[i].time < chosen->time))
      chosen = &lanes[i];
  return chosen;
}

static gboolean
take_turn (PerfData *self, Lane *lane, GError **error)
{
  g_autoptr (GError) damage = NULL;
  CgPerfRecord record;

  for (guint i = 0; i < RECORDS_PER_TURN && !lane->has_ended; i++)
    if (!cg_perf_stream_next (lane->stream, &record, &damage))
      lane->has_ended = TRUE;
    else if (!read_record (self, lane, &record, error))
      return FALSE;
  if (damage != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&damage));
      return FALSE;
    }
  return !g_cancellable_set_error_if_cancelled (self->reader->cancellable, error);
}

static gboolean
read_streams (PerfData *self, GError **error)
{
  guint n_lanes = self->source.streams->len;
  Lane *lane;

  for (guint i = 0; i < n_lanes; i++)
    self->lanes[i].has_ended = FALSE;
  while ((lane = choose_lane (self->lanes, n_lanes)) != NULL)
    if (!take_turn (self, lane, error))
      return FALSE;
  if (self->order.is_upset)
    return cg_pause_start_over (self->reader, error);
  cg_perf_order_flush (&self->order);
  return cg_perf_source_check (&self->source, error);
}

static gboolean
is_cut (const PerfData *self)
{
  for (guint i = 0; i < self->source.streams->len; i++)
    if (cg_perf_stream_is_cut (self->lanes[i].stream))
      return TRUE;
  return self->source.header.is_cut;
}

static void
perf_data_free (gpointer data)
{
  PerfData *self = data;

  cg_perf_order_clear (&self->order);
  g_clear_pointer (&self->replay, cg_perf_replay_free);
  cg_perf_source_clear (&self->source);
  g_free (self->lanes);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfData, perf_data_free)

static PerfData *
perf_data_open (CgReader *reader, GError **error)
{
  g_autoptr (PerfData) self = g_new0 (PerfData, 1);
  CgPerfSource *source = &self->source;

  self->reader = reader;
  if (!cg_perf_source_open (source, reader, error))
    return NULL;
  self->replay = cg_perf_replay_new (reader, &source->header);
  self->order =
      (CgPerfOrder){ cg_perf_replay_deliver, self->replay,
                     source->header.has_more_files ? MAX_HELD_OF_FOLDER : MAX_HELD_OF_FILE };
  self->lanes = g_new0 (Lane, source->streams->len);
  for (guint i = 0; i < source->streams->len; i++)
    self->lanes[i].stream = source->streams->pdata[i];
  return g_steal_pointer (&self);
}

/* Until the first record, a file may still be cut off before the place where its records start. */
static gboolean
can_pause (PerfData *self)
{
  return cg_perf_source_is_open_ended (&self->source) && self->order.latest_time > 0
         && cg_perf_replay_settle (self->replay);
}

static gboolean
read_perf_data (CgReader *reader, GError **error)
{
  g_autoptr (PerfData) owned = cg_pause_take_state (reader);
  PerfData *self;

  if (owned != NULL && !cg_perf_source_renew (&owned->source, reader))
    return cg_pause_start_over (reader, error);
  self = owned = owned ?: perf_data_open (reader, error);
  if (self == NULL || !read_streams (self, error))
    return FALSE;
  if (self->source.header.events->len == 0)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the list of events is cut off or damaged"));
  if (reader->is_followed && can_pause (self))
    cg_pause_begin (reader, g_steal_pointer (&owned), perf_data_free);
  if (is_cut (self))
    cg_reader_warn_of_cut (reader);
  cg_perf_replay_finish (self->replay);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 20, N_ ("Processor time of any program, with perf"),
    "perf record --call-graph dwarf --user-callchains ./program" },
  { 21, N_ ("Running and waiting time, with perf"),
    "perf record -e cpu-clock -e sched:sched_switch --switch-events --call-graph dwarf ./program" },
  { 0 },
};

const CgFormat cg_perf_data_format = {
  .name = "perf-data",
  .title = N_ ("perf.data"),
  .sniff = sniff,
  .sniff_folder = cg_perf_source_is_folder,
  .read = read_perf_data,
  .recipes = recipes,
  .measure_folder = cg_perf_source_measure_folder,
};
