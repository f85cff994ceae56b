/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/ctf/cg-ctf-calls.h"

#include "base/io/cg-read-ahead.h"
#include "formats/common/cg-sampled.h"
#include "formats/common/cg-timed-calls.h"
#include "formats/ctf/cg-ctf-names.h"
#include "formats/ctf/cg-ctf-records.h"
#include "formats/ctf/cg-ctf-space.h"

G_STATIC_ASSERT (CG_CTF_PADDING_SIZE >= CG_CHUNK_SIZE);

typedef struct
{
  gint64 process;
  gint64 thread;
  CgCtfSpace *space;
  CgTrackId track; /* CG_NONE until it makes a call: the tracer has threads of its own */
} Thread;

/* What one decoder writes. */
typedef struct
{
  CgInput *input;
  gboolean has_ended;
  CgCtfRecord next; /* the event that waits for its turn */
  CgStringId next_text;
  guint64 slice; /* of that event, or 0 if the trace is not sliced */

  /* Of the last thread record. */
  guint32 thread; /* an index into the parser's `threads` */
  CgStringId thread_name;
  gboolean lacks_thread;
} Lane;

typedef struct
{
  CgReader *reader;
  CgTimedCalls *calls;
  CgMap keys; /* by address, from 1 */
  GPtrArray *spaces;
  CgMap space_ids; /* by process */
  CG_VEC (Thread) threads;
  CgIndex thread_index;
  guint64 n_bytes;
  guint64 n_bytes_reported;
  gboolean has_version_2;
} Parser;

static void
parser_clear (Parser *self)
{
  cg_timed_calls_free (self->calls);
  cg_map_clear (&self->keys);
  g_ptr_array_unref (self->spaces);
  cg_map_clear (&self->space_ids);
  cg_vec_clear (&self->threads);
  cg_index_clear (&self->thread_index);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

static void
switch_thread (Parser *self, Lane *lane, const CgCtfRecord *record, CgStringId name)
{
  Thread wanted = { record->process, record->thread, NULL, CG_NONE };
  Thread *thread;

  lane->thread = cg_index_intern_record (&self->thread_index, &self->threads, &wanted,
                                         offsetof (Thread, space));
  lane->thread_name = name;
  lane->lacks_thread = record->lacks_thread;
  thread = &self->threads.data[lane->thread];
  if (thread->space == NULL)
    {
      guint32 id = cg_map_intern (&self->space_ids, record->process, self->spaces->len);

      if (id == self->spaces->len)
        g_ptr_array_add (self->spaces, cg_ctf_space_new (self->reader->builder));
      thread->space = self->spaces->pdata[id];
    }
}

static CgTrackId
get_track (Parser *self, const Lane *lane)
{
  CgBuilder *builder = self->reader->builder;
  Thread *thread = &self->threads.data[lane->thread];

  if (G_UNLIKELY (thread->track == CG_NONE))
    {
      CgStringId process = cg_sampled_id (self->reader, thread->process);

      thread->track = cg_builder_track (
          builder, &(CgTrack){ process, cg_sampled_id (self->reader, thread->thread) });
      if (lane->lacks_thread)
        cg_reader_warn (self->reader,
                        _ ("the trace does not tell threads apart, so their calls may be mixed up; "
                           "record it with “lttng add-context -u -t vpid -t vtid”"));
    }
  /* A thread starts with the name of its parent, so the last is the most telling. */
  if (lane->thread_name != CG_NO_STRING)
    cg_builder_name_track (builder, thread->track, CG_NO_STRING, lane->thread_name);
  return thread->track;
}

static guint32
get_key (Parser *self, guint64 address)
{
  return cg_map_intern (&self->keys, address, self->keys.len + 1);
}

static void
advance_progress (Parser *self, guint64 n_steps)
{
  guint64 n_bytes = n_steps < CG_CTF_PROGRESS_STEPS
                        ? self->n_bytes / CG_CTF_PROGRESS_STEPS * n_steps
                        : self->n_bytes;

  if (n_bytes <= self->n_bytes_reported)
    return;
  cg_progress_advance (self->reader->progress, n_bytes - self->n_bytes_reported);
  self->n_bytes_reported = n_bytes;
}

static void
take_record (Parser *self, Lane *lane)
{
  CgCtfSpace *space = self->threads.data[lane->thread].space;
  const CgCtfRecord *record = &lane->next;
  CgStringId text = lane->next_text;

  switch (record->kind)
    {
    case CG_CTF_THREAD:
      switch_thread (self, lane, record, text);
      break;
    case CG_CTF_ENTRY:
      cg_timed_calls_begin_frame (self->calls, get_track (self, lane), record->time,
                                  get_key (self, record->address),
                                  cg_ctf_space_get_frame (space, record->address));
      break;
    case CG_CTF_EXIT:
      cg_timed_calls_end (self->calls, get_track (self, lane), record->time,
                          get_key (self, record->address));
      break;
    case CG_CTF_FAST_EXIT:
      cg_timed_calls_end (self->calls, get_track (self, lane), record->time, CG_NO_STRING);
      break;
    case CG_CTF_LOAD:
      cg_ctf_space_load (space, record->address, record->size, text, record->is_fixed);
      break;
    case CG_CTF_BUILD_ID:
      cg_ctf_space_set_build_id (space, record->address, text);
      break;
    case CG_CTF_UNLOAD:
      cg_ctf_space_unload (space, record->address);
      break;
    case CG_CTF_UNLOAD_ALL:
      cg_ctf_space_unload_all (space);
      break;
    case CG_CTF_DISCARDED:
      cg_reader_skip (self->reader, _ ("the tracer discarded events that it had no room for, so "
                                       "some calls were lost and others are too long"));
      break;
    case CG_CTF_MALFORMED:
      cg_reader_skip (self->reader,
                      _ ("an event lacks its time or one of its fields, and was left out"));
      break;
    case CG_CTF_PROGRESS:
      advance_progress (self, record->size);
      break;
    default:
      break;
    }
}

static gboolean
has_time (const CgCtfRecord *record)
{
  return record->kind >= CG_CTF_ENTRY && record->kind <= CG_CTF_UNLOAD_ALL;
}

/* Reads up to the lane's next event, or to its end. */
static gboolean
advance (Parser *self, Lane *lane, GError **error)
{
  CgInput *input = lane->input;

  while (cg_input_need (input, sizeof (CgCtfRecord)))
    {
      CgCtfRecord record;
      CgText text;

      memcpy (&record, input->pos, sizeof record);
      if (!cg_input_need (input, sizeof record + record.text_length))
        break;
      text = (CgText){ input->pos + sizeof record, record.text_length };
      input->pos = text.data + text.length;

      lane->has_ended = record.kind == CG_CTF_DONE;
      if (lane->has_ended)
        return TRUE;
      if (record.kind == CG_CTF_ONLY_VERSION_1 && self->has_version_2)
        return cg_fail (error, CG_ERROR_FAILED,
                        _ ("this trace is in CTF 2, which needs Babeltrace 2.1 or later, and this "
                           "system has %.*s; record it again in a session made with “lttng create "
                           "--trace-format=ctf-1.8”"),
                        CG_TEXT_ARGS (text));
      if (record.kind == CG_CTF_NO_PLUGIN)
        return cg_fail (error, CG_ERROR_FAILED, _ ("Babeltrace’s plugin “%.*s” is not installed"),
                        CG_TEXT_ARGS (text));
      if (record.kind == CG_CTF_FAILED)
        return cg_fail (error, CG_ERROR_FAILED, _ ("Babeltrace cannot read the trace: %s"),
                        cg_builder_keep (self->reader->builder, text.data, text.length));
      lane->next = record;
      lane->next_text = text.length > 0
                            ? cg_builder_string (self->reader->builder, text.data, text.length)
                            : CG_NO_STRING;
      if (record.kind == CG_CTF_SLICE)
        lane->slice = record.size;
      if (has_time (&record) || record.kind == CG_CTF_SLICE)
        return TRUE;
      take_record (self, lane);
    }
  return cg_input_check (input, error)
         && cg_fail (error, CG_ERROR_FAILED,
                     _ ("Babeltrace crashed or got stuck on the trace, which is probably damaged"));
}

static gboolean
comes_before (const Lane *lane, const Lane *other)
{
  return lane->slice != other->slice ? lane->slice < other->slice
                                     : lane->next.time < other->next.time;
}

/* A thread moves between processors, and a library is loaded before others call it. So the events
 * of all lanes are taken in order of time. */
static gboolean
merge_lanes (Parser *self, const GPtrArray *inputs, GError **error)
{
  g_autofree Lane *lanes = g_new0 (Lane, inputs->len);

  for (guint i = 0; i < inputs->len; i++)
    {
      lanes[i].input = inputs->pdata[i];
      switch_thread (self, &lanes[i], &(CgCtfRecord){ CG_CTF_THREAD }, CG_NO_STRING);
      if (!advance (self, &lanes[i], error))
        return FALSE;
    }
  while (TRUE)
    {
      Lane *earliest = NULL;

      for (guint i = 0; i < inputs->len; i++)
        if (!lanes[i].has_ended && (earliest == NULL || comes_before (&lanes[i], earliest)))
          earliest = &lanes[i];
      if (earliest == NULL)
        return TRUE;
      take_record (self, earliest);
      if (!advance (self, earliest, error))
        return FALSE;
    }
}

static void
name_processes (CgBuilder *builder)
{
  const CgProfile *profile = builder->profile;
  g_auto (CgMap) names = { NULL };

  for (gsize i = 0; i < profile->tracks.len; i++)
    if (profile->tracks.data[i].thread == profile->tracks.data[i].process)
      cg_map_set (&names, profile->tracks.data[i].process, profile->tracks.data[i].name);
  for (gsize i = 0; i < profile->tracks.len; i++)
    cg_builder_name_track (builder, i,
                           cg_map_intern (&names, profile->tracks.data[i].process, CG_NO_STRING),
                           profile->tracks.data[i].name);
}

gboolean
cg_ctf_read_calls (CgReader *reader, const GPtrArray *inputs, const CgCtfTraces *traces,
                   GError **error)
{
  g_auto (Parser) self = {
    .reader = reader,
    .calls = cg_timed_calls_new (reader, CG_STRANGE_END_IS_DROPPED),
    .spaces = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_ctf_space_free),
    .n_bytes = traces->n_bytes,
    .has_version_2 = traces->has_version_2,
  };

  if (!merge_lanes (&self, inputs, error))
    return FALSE;
  advance_progress (&self, CG_CTF_PROGRESS_STEPS);
  name_processes (reader->builder);
  if (!cg_ctf_name_frames (reader, error) || !cg_timed_calls_finish (self.calls, error))
    return FALSE;
  return reader->builder->profile->calls.len > 0
         || cg_fail (error, CG_ERROR_FAILED,
                     _ ("the trace has no timed calls; build the program with "
                        "“-finstrument-functions”, preload “liblttng-ust-cyg-profile.so.1” and "
                        "record the events “lttng_ust_cyg_profile*”"));
}
