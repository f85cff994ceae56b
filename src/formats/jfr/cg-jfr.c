/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Java Flight Recorder's files, from the JDK or from async-profiler. Only the events below are
 * read. Above all, those with the environment and the system properties never get into the profile.
 */

#include "formats/common/cg-format.h"
#include "formats/common/cg-reader-names.h"
#include "formats/jfr/cg-jfr-stacks.h"

#define MAGIC "FLR"
#define HEADER_SIZE 68
#define MAJOR_VERSION 2
#define METADATA_EVENT 0
#define CHECKPOINT_EVENT 1
#define NS_PER_SECOND 1000000000

/* In the order of their metrics, of which the first that a file has is its default. */
typedef enum
{
  COST_SAMPLES,
  COST_CPU_TIME,
  COST_WALL_SAMPLES,
  COST_NATIVE_SAMPLES,
  COST_SAMPLED_BYTES,
  COST_BUFFER_BYTES, /* another measure of the same allocations, so it counts only without the first
                      */
  COST_BLOCKED_TIME,
  N_COSTS
} Cost;

typedef struct
{
  const char *type;
  Cost cost;
  const char *thread_field;
  const char *cost_field; /* NULL where each event counts 1 */
} EventKind;

static const EventKind event_kinds[] = {
  { "jdk.ExecutionSample", COST_SAMPLES, "sampledThread" },
  { "jdk.CPUTimeSample", COST_CPU_TIME, "eventThread", "samplingPeriod" },
  { "profiler.WallClockSample", COST_WALL_SAMPLES, "sampledThread", "samples" },
  { "jdk.NativeMethodSample", COST_NATIVE_SAMPLES, "sampledThread" },
  { "jdk.ObjectAllocationSample", COST_SAMPLED_BYTES, "eventThread", "weight" },
  { "jdk.ObjectAllocationInNewTLAB", COST_BUFFER_BYTES, "eventThread", "tlabSize" },
  { "jdk.ObjectAllocationOutsideTLAB", COST_BUFFER_BYTES, "eventThread", "allocationSize" },
  { "jdk.JavaMonitorEnter", COST_BLOCKED_TIME, "eventThread", "duration" },
  { "jdk.ThreadPark", COST_BLOCKED_TIME, "eventThread", "duration" },
};

typedef struct
{
  gint64 time;
  gint64 amount;
  CgStackId stack;
  Cost cost;
} Event;

typedef struct
{
  CgReader *reader;
  CG_VEC (Event) events; /* They wait here, since the metrics are known only at the end. */
  gboolean has_cost[N_COSTS];
  guint n_chunks;

  /* The clock of the current chunk. */
  gint64 start_time;
  gint64 start_ticks;
  gint64 ticks_per_second;
} Jfr;

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  return head.length >= sizeof MAGIC && memcmp (head.data, MAGIC, sizeof MAGIC) == 0 ? CG_SNIFF_YES
                                                                                     : CG_SNIFF_NO;
}

/* Events */

static gint64
to_nanoseconds (const Jfr *self, __int128 ticks, gint64 offset)
{
  __int128 time = ticks * NS_PER_SECOND / self->ticks_per_second + offset;

  cg_builder_note_overflow (self->reader->builder, time != (gint64) time);
  return (gint64) time;
}

static void
add_event (Jfr *self, CgJfrStacks *stacks, const EventKind *kind, const CgJfrRecord *record)
{
  const CgJfrChunk *chunk = stacks->chunk;
  __int128 ticks =
      (__int128) (gint64) cg_jfr_get_integer (chunk, record, "startTime") - self->start_ticks;
  Event event = { to_nanoseconds (self, ticks, self->start_time),
                  kind->cost_field != NULL
                      ? (gint64) cg_jfr_get_integer (chunk, record, kind->cost_field)
                      : 1,
                  cg_jfr_stacks_get (stacks, record, kind->thread_field), kind->cost };

  if (kind->cost == COST_BLOCKED_TIME || kind->cost == COST_CPU_TIME)
    event.amount = to_nanoseconds (self, event.amount, 0);
  self->has_cost[kind->cost] = TRUE;
  cg_vec_push (&self->events, event);
}

/* The program is the first of its arguments. The others may hold secrets, as the JVM's own do. */
static void
read_program (Jfr *self, CgJfrChunk *chunk, const CgJfrRecord *record)
{
  CgBuilder *builder = self->reader->builder;
  g_autofree char *arguments = cg_jfr_dup_text (chunk, record, "javaArguments");

  cg_builder_set_command (builder,
                          cg_builder_string (builder, arguments, strcspn (arguments, " ")));
}

/* Opens the event at *@offset with the cursor behind its type, and moves on to the next. */
static gboolean
next_event (CgJfrChunk *chunk, guint64 *offset, guint64 *type, CgJfrCursor *cursor)
{
  guint64 size;

  *cursor = cg_jfr_cursor_at (chunk, *offset);
  size = cg_jfr_read_integer (cursor);
  *type = cg_jfr_read_integer (cursor);
  if (cursor->at == NULL || size > chunk->bytes.length - *offset
      || size < cg_jfr_cursor_get_offset (cursor) - *offset)
    return FALSE;
  *offset += size;
  cursor->end = (const guint8 *) chunk->bytes.data + *offset;
  return TRUE;
}

static void
read_events (Jfr *self, CgJfrChunk *chunk)
{
  g_autofree const EventKind **kinds = g_new0 (const EventKind *, chunk->types.len + 1);
  g_auto (CgJfrStacks) stacks = { self->reader, chunk };
  guint64 offset = HEADER_SIZE, id;
  CgJfrCursor cursor;
  CgJfrRecord record;

  for (gsize type = 0; type < chunk->types.len; type++)
    for (guint i = 0; i < G_N_ELEMENTS (event_kinds); i++)
      if (g_str_equal (chunk->types.data[type].name, event_kinds[i].type))
        kinds[type] = &event_kinds[i];
  for (gsize step = 0; next_event (chunk, &offset, &id, &cursor)
                       && !cg_is_cancelled_at (self->reader->cancellable, step);
       step++)
    {
      guint32 index = id > CHECKPOINT_EVENT ? cg_map_get (&chunk->types_by_id, id) : CG_NONE;
      const CgJfrType *type = index != CG_NONE ? &chunk->types.data[index] : NULL;

      if (type == NULL)
        continue;
      if (kinds[index] != NULL && cg_jfr_read_record (&cursor, type, &record))
        add_event (self, &stacks, kinds[index], &record);
      else if (kinds[index] != NULL)
        cg_reader_skip (self->reader, _ ("a malformed record was skipped"));
      else if (g_str_equal (type->name, "jdk.DataLoss"))
        cg_reader_warn_of_loss (self->reader, 0,
                                _ ("the recorder could not keep up, and lost events"));
      else if (g_str_equal (type->name, "jdk.JVMInformation")
               && cg_jfr_read_record (&cursor, type, &record))
        read_program (self, chunk, &record);
    }
}

/* Chunks */

/* The header's offsets are missing from a chunk that was not finished, so the events are searched
 * for the metadata and the constants. Each metadata event repeats all that came before. */
static void
read_chunk (Jfr *self, CgText bytes, gboolean is_whole)
{
  g_auto (CgJfrChunk) chunk = { bytes };
  g_auto (CgNumbers) checkpoints = { 0 };
  CgJfrCursor cursor, metadata = { NULL };
  guint64 offset = HEADER_SIZE, type;

  for (guint64 start = offset; next_event (&chunk, &offset, &type, &cursor); start = offset)
    if (type == METADATA_EVENT)
      metadata = cursor;
    else if (type == CHECKPOINT_EVENT)
      cg_vec_push (&checkpoints, start);
  if (metadata.at == NULL || !cg_jfr_read_metadata (&metadata))
    {
      if (is_whole)
        cg_reader_skip (self->reader, _ ("a damaged chunk was skipped"));
      return;
    }
  if (offset < bytes.length && is_whole)
    cg_reader_skip (self->reader, _ ("the rest of a damaged chunk was skipped"));
  for (gsize i = 0; i < checkpoints.len; i++)
    {
      offset = checkpoints.data[i];
      if (!next_event (&chunk, &offset, &type, &cursor) || !cg_jfr_read_checkpoint (&cursor))
        cg_reader_skip (self->reader, _ ("some stacks are damaged, and lack their names"));
    }
  read_events (self, &chunk);
  self->n_chunks++;
}

static gint64
get_header_number (const CgInput *input, guint offset, guint size)
{
  guint64 number = 0;

  for (guint i = 0; i < size; i++)
    number = number << 8 | (guint8) input->pos[offset + i];
  return (gint64) number;
}

static gboolean
read_header (Jfr *self, gint64 *size, GError **error)
{
  CgInput *input = self->reader->input;
  CgBuilder *builder = self->reader->builder;
  gint64 version = get_header_number (input, 4, 2), duration = get_header_number (input, 40, 8),
         end;

  *size = get_header_number (input, 8, 8);
  self->start_time = get_header_number (input, 32, 8);
  self->start_ticks = get_header_number (input, 48, 8);
  self->ticks_per_second = get_header_number (input, 56, 8);
  if (memcmp (input->pos, MAGIC, sizeof MAGIC) != 0
      || (version == MAJOR_VERSION && (self->ticks_per_second <= 0 || *size < 0)))
    return cg_input_fail (input, error, _ ("the header of a chunk is damaged"));
  if (version != MAJOR_VERSION)
    return cg_input_fail (input, error,
                          _ ("this is version %d of the Flight Recorder’s format, and Callgrove "
                             "reads version %d, that of Java 11 and later"),
                          (int) version, MAJOR_VERSION);
  cg_builder_note_time (builder, self->start_time);
  if (duration > 0 && !__builtin_add_overflow (self->start_time, duration, &end))
    cg_builder_note_time (builder, end);
  cg_builder_note_date (builder, self->start_time / 1000, TRUE);
  return TRUE;
}

static gboolean
read_chunks (Jfr *self, GError **error)
{
  CgInput *input = self->reader->input;
  gboolean is_whole = TRUE;
  gint64 size;

  while (is_whole && !cg_input_at_end (input))
    {
      is_whole = cg_input_need (input, HEADER_SIZE);
      if (!is_whole)
        break;
      if (!read_header (self, &size, error))
        return FALSE;
      /* A chunk that was not finished has no offset of its metadata, and runs to the end of the
       * file. */
      if (size <= HEADER_SIZE || get_header_number (input, 24, 8) == 0)
        size = G_MAXSSIZE;
      is_whole = cg_input_need (input, size);
      size = MIN ((gsize) size, cg_input_available (input));
      read_chunk (self, (CgText){ input->pos, size }, is_whole);
      input->pos += size;
    }
  if (self->n_chunks == 0)
    return cg_input_fail (
        input, error,
        is_whole ? _ ("the description of the events is damaged")
                 : _ ("the file is cut off, and too little of it is left to show anything"));
  if (!is_whole)
    cg_reader_warn_of_cut (self->reader);
  return TRUE;
}

/* Costs */

static guint
add_metric (CgReader *reader, Cost cost)
{
  switch (cost)
    {
    case COST_SAMPLES:
      return cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT);
    case COST_CPU_TIME:
      return cg_reader_pprof_metric (reader, "cpu", CG_UNIT_NANOSECONDS);
    case COST_WALL_SAMPLES:
      return cg_builder_metric (
          reader->builder,
          &(CgMetric){ "wall_samples", _ ("Wall Samples"),
                       _ ("How often a thread was found there, running or waiting.") });
    case COST_NATIVE_SAMPLES:
      return cg_builder_metric (
          reader->builder,
          &(CgMetric){
              "native_samples", _ ("Native Samples"),
              _ ("How often a thread was found in a native method, running or waiting.") });
    case COST_BLOCKED_TIME:
      return cg_builder_metric (
          reader->builder,
          &(CgMetric){ "blocked", _ ("Blocked"),
                       _ ("Time that threads waited for a monitor, or were parked."),
                       .unit = CG_UNIT_NANOSECONDS, .role = CG_ROLE_WAITING_TIME });
    default:
      return cg_builder_standard_metric (reader->builder, CG_ROLE_ALLOCATED_BYTES);
    }
}

static void
add_samples (Jfr *self)
{
  CgBuilder *builder = self->reader->builder;
  guint metrics[N_COSTS];

  self->has_cost[COST_BUFFER_BYTES] &= !self->has_cost[COST_SAMPLED_BYTES];
  if (self->events.len == 0)
    {
      self->has_cost[COST_SAMPLES] = TRUE;
      cg_reader_warn (
          self->reader,
          _ ("the recording has no samples; record for longer, and with “settings=profile”"));
    }
  for (Cost cost = 0; cost < N_COSTS; cost++)
    metrics[cost] = self->has_cost[cost] ? add_metric (self->reader, cost) : CG_NONE;
  for (gsize i = 0; i < self->events.len; i++)
    {
      const Event *event = &self->events.data[i];
      guint32 sample;
      gint64 end;

      if (metrics[event->cost] == CG_NONE)
        continue;
      sample = cg_builder_append_sample (builder, event->stack, event->time);
      cg_builder_add_sample_cost (builder, sample, metrics[event->cost], event->amount);
      if (event->cost == COST_BLOCKED_TIME
          && !__builtin_add_overflow (event->time, event->amount, &end))
        cg_builder_end_sample (builder, sample, end);
    }
}

static gboolean
read_jfr (CgReader *reader, GError **error)
{
  Jfr self = { reader };
  gboolean is_read = read_chunks (&self, error);

  if (is_read)
    add_samples (&self);
  cg_vec_clear (&self.events);
  return is_read;
}

static const CgRecipe recipes[] = {
  { 87, N_ ("Java, with the Flight Recorder"),
    "java -XX:StartFlightRecording=settings=profile,filename=run.jfr Main" },
  { 0 },
};

const CgFormat cg_jfr_format = {
  .name = "jfr",
  .title = N_ ("Java Flight Recorder"),
  .sniff = sniff,
  .read = read_jfr,
  .recipes = recipes,
};
