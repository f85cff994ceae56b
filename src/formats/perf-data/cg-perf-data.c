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
  CgPerfHeader *header;
  CgPerfOrder order;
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
  guint64 time = cg_perf_stamp_read (self->header, record).time;

  if (time <= G_MAXINT64 && time != 0)
    lane->time = time;
  cg_perf_order_add (&self->order, record, time != 0 ? lane->time : 0);
}

static gboolean
read_record (PerfData *self, Lane *lane, const CgPerfRecord *record, GError **error)
{
  if (record->type < CG_PERF_RECORD_ATTRIBUTES)
    add_kernel_record (self, lane, record);
  else if (record->type == CG_PERF_RECORD_END_OF_ROUND && !self->header->has_more_files)
    cg_perf_order_end_round (&self->order);
  else if (record->type == CG_PERF_RECORD_PROCESSOR_TRACE)
    cg_reader_warn (
        self->reader,
        _ ("the processor’s trace was left out; “perf inject --itrace” turns it into samples"));
  else
    return cg_perf_header_read_record (self->header, record, error);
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
  self->header->is_cut |= lane->has_ended && cg_perf_stream_is_cut (lane->stream);
  return !g_cancellable_set_error_if_cancelled (self->reader->cancellable, error);
}

static gboolean
read_streams (CgReader *reader, CgPerfSource *source, CgPerfReplay *replay, GError **error)
{
  PerfData self = { reader,
                    &source->header,
                    { cg_perf_replay_deliver, replay,
                      source->header.has_more_files ? MAX_HELD_OF_FOLDER : MAX_HELD_OF_FILE } };
  g_autofree Lane *lanes = g_new0 (Lane, source->streams->len);
  gboolean is_read = TRUE;
  Lane *lane;

  for (guint i = 0; i < source->streams->len; i++)
    lanes[i].stream = source->streams->pdata[i];
  while (is_read && (lane = choose_lane (lanes, source->streams->len)) != NULL)
    is_read = take_turn (&self, lane, error);
  cg_perf_order_finish (&self.order);
  return is_read && cg_perf_source_check (source, error);
}

static gboolean
read_perf_data (CgReader *reader, GError **error)
{
  g_auto (CgPerfSource) source = { 0 };
  g_autoptr (CgPerfReplay) replay = NULL;

  if (!cg_perf_source_open (&source, reader, error))
    return FALSE;
  replay = cg_perf_replay_new (reader, &source.header);
  if (!read_streams (reader, &source, replay, error))
    return FALSE;
  if (source.header.events->len == 0)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the list of events is cut off or damaged"));
  if (source.header.is_cut)
    cg_reader_warn_of_cut (reader);
  cg_perf_replay_finish (replay);
  return TRUE;
}

static const CgRecipe recipes[] = {
  { 20, N_ ("Processor time of any program, with perf"),
    "perf record --call-graph dwarf ./program" },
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
