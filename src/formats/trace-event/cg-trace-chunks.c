/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/trace-event/cg-trace-chunks.h"

#include "formats/cpuprofile/cg-v8-samples.h"

typedef struct
{
  CgV8Profile profile;
  CgTrack track;
  gboolean has_begun; /* its "Profile" event was seen */
} Recording;

struct _CgTraceChunks
{
  CgReader *reader;
  CG_VEC (Recording) recordings;
  CgMap recordings_by_id; /* by process and id */

  /* What was read from the latest "data" argument. */
  CgV8Profile chunk;
  gboolean has_start;
  gboolean has_lists;
};

CgTraceChunks *
cg_trace_chunks_new (CgReader *reader)
{
  CgTraceChunks *self = g_new0 (CgTraceChunks, 1);

  self->reader = reader;
  return self;
}

CgTraceChunks *
cg_trace_chunks_copy (const CgTraceChunks *self)
{
  CgTraceChunks *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->recordings);
  for (gsize i = 0; i < copy->recordings.len; i++)
    cg_v8_profile_unshare (&copy->recordings.data[i].profile);
  cg_map_unshare (&copy->recordings_by_id);
  cg_v8_profile_unshare (&copy->chunk);
  return copy;
}

void
cg_trace_chunks_free (CgTraceChunks *self)
{
  for (gsize i = 0; i < self->recordings.len; i++)
    cg_v8_profile_clear (&self->recordings.data[i].profile);
  cg_vec_clear (&self->recordings);
  cg_map_clear (&self->recordings_by_id);
  cg_v8_profile_clear (&self->chunk);
  g_free (self);
}

/* @name repeats the key, whose own text is invalid once the value has been peeked at. */
static void
read_list (CgTraceChunks *self, CgJson *json, const char *name)
{
  self->has_lists = TRUE;
  if (cg_json_peek (json) == CG_JSON_ARRAY)
    cg_v8_profile_read_member (&self->chunk, json, cg_text_of (name),
                               cg_builder_get_strings (self->reader->builder));
}

static void
read_cpu_profile (CgTraceChunks *self, CgJson *json)
{
  CgText key;

  if (!cg_trace_try_enter (json, CG_JSON_OBJECT))
    return;
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "nodes"))
      read_list (self, json, "nodes");
    else if (cg_text_equal (key, "samples"))
      read_list (self, json, "samples");
}

void
cg_trace_chunks_read_data (CgTraceChunks *self, CgJson *json, CgTraceArguments *others)
{
  CgText key;

  /* Most of Chrome's events have data, but very few of them a chunk, so this clears only when
   * needed. */
  if (self->has_lists)
    cg_v8_profile_clear (&self->chunk);
  self->has_start = self->has_lists = FALSE;
  if (!cg_trace_try_enter (json, CG_JSON_OBJECT))
    return;
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "startTime"))
      self->has_start = cg_trace_read_time (json, &self->chunk.start);
    else if (cg_text_equal (key, "timeDeltas"))
      read_list (self, json, "timeDeltas");
    else if (cg_text_equal (key, "cpuProfile"))
      read_cpu_profile (self, json);
    else
      cg_trace_arguments_read (others, json, key);
}

void
cg_trace_chunks_take (CgTraceChunks *self, const CgTraceEvent *event, const char *id)
{
  CgBuilder *builder = self->reader->builder;
  const char *name = cg_profile_string (builder->profile, event->name);
  gboolean is_begin = g_strcmp0 (name, "Profile") == 0;
  Recording begun = {
    .profile = { .has_samples = TRUE, .has_deltas = TRUE, .start = event->time },
    .track = { .process = event->process, .thread = event->thread },
  };
  Recording *recording;
  guint32 index;

  if (!is_begin && g_strcmp0 (name, "ProfileChunk") != 0)
    return;
  index = cg_map_intern (&self->recordings_by_id,
                         cg_pair (event->process, cg_builder_string (builder, id, -1)),
                         self->recordings.len);
  if (index == self->recordings.len)
    cg_vec_push (&self->recordings, begun);
  recording = &self->recordings.data[index];

  /* The chunks come from the profiler's own thread, and can be written first. */
  if (is_begin && !recording->has_begun)
    {
      recording->has_begun = TRUE;
      recording->track = begun.track;
      recording->profile.start =
          event->has_data && self->has_start ? self->chunk.start : event->time;
    }
  if (event->has_data)
    cg_v8_profile_append (&recording->profile, &self->chunk);
}

static void
add_recording (CgTraceChunks *self, Recording *recording)
{
  CgBuilder *builder = self->reader->builder;
  CgV8Profile *profile = &recording->profile;
  g_autoptr (GError) error = NULL;
  CgV8Target target = {
    .track = cg_builder_track (builder, &recording->track),
    .count_metric = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT),
    .duration_metric = CG_NONE,
    .may_lack_nodes = TRUE,
  };

  if (!recording->has_begun)
    cg_reader_warn_of_loss (self->reader, 0,
                            _ ("the start of a JavaScript profile was lost, so the thread and the "
                               "times of its samples may be wrong"));
  if (profile->times.len < profile->samples.len)
    {
      cg_reader_warn (self->reader, _ ("some JavaScript samples have no time, and were given that "
                                       "of the sample before"));
      cg_vec_extend (&profile->times, profile->samples.len, 0);
    }
  if (!cg_v8_add_samples (self->reader, profile, &target, &error))
    cg_reader_warn_of_loss (self->reader, profile->samples.len,
                            _ ("a JavaScript profile is damaged, and was lost: %s"),
                            error->message);
}

void
cg_trace_chunks_finish (CgTraceChunks *self)
{
  for (gsize i = 0;
       i < self->recordings.len && !g_cancellable_is_cancelled (self->reader->cancellable); i++)
    if (self->recordings.data[i].profile.samples.len > 0)
      add_recording (self, &self->recordings.data[i]);
}
