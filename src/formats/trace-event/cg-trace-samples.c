/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/trace-event/cg-trace-samples.h"

#include "formats/common/cg-reader-names.h"

/* These values stand in for a frame's site. */
#define SITE_UNMADE CG_NONE
#define SITE_IN_LOOP (CG_NONE - 1)

typedef struct
{
  gboolean is_defined;
  CgStringId name;
  CgStringId parent; /* in `ids`; CG_NO_STRING at the outermost frame */
  CgSiteId site;
} Frame;

typedef struct
{
  gint64 time;
  gint64 weight;
  CgStringId process;
  CgStringId thread;
  CgStringId frame; /* in `ids` */
} Sample;

struct _CgTraceSamples
{
  CgReader *reader;
  CgStrings ids;
  CG_VEC (Frame) frames; /* by their id's place in `ids` */
  CG_VEC (Sample) samples;
  CgIds chain;
};

CgTraceSamples *
cg_trace_samples_new (CgReader *reader)
{
  CgTraceSamples *self = g_new0 (CgTraceSamples, 1);

  self->reader = reader;
  cg_strings_init (&self->ids);
  return self;
}

CgTraceSamples *
cg_trace_samples_copy (const CgTraceSamples *self)
{
  CgTraceSamples *copy = g_memdup2 (self, sizeof *self);

  cg_strings_unshare (&copy->ids);
  cg_vec_unshare (&copy->frames);
  cg_vec_unshare (&copy->samples);
  cg_vec_unshare (&copy->chain);
  return copy;
}

void
cg_trace_samples_free (CgTraceSamples *self)
{
  cg_strings_clear (&self->ids);
  cg_vec_clear (&self->frames);
  cg_vec_clear (&self->samples);
  cg_vec_clear (&self->chain);
  g_free (self);
}

/* Returns FALSE if the sample is not an object, or has no usable time or weight. */
static gboolean
read_sample (CgTraceSamples *self, CgJson *json, Sample *sample)
{
  CgStrings *strings = cg_builder_get_strings (self->reader->builder);
  gboolean has_time = FALSE, is_weight_sound = TRUE;
  CgText text;

  *sample = (Sample){ .weight = 1, .process = CG_NONE, .thread = CG_NONE };
  if (!cg_trace_try_enter (json, CG_JSON_OBJECT))
    return FALSE;
  while (cg_json_next_key (json, &text))
    if (cg_text_equal (text, "ts"))
      has_time = cg_trace_read_time (json, &sample->time);
    else if (cg_text_equal (text, "pid"))
      sample->process = cg_trace_read_name (json, strings, CG_NONE);
    else if (cg_text_equal (text, "tid"))
      sample->thread = cg_trace_read_name (json, strings, CG_NONE);
    else if (cg_text_equal (text, "sf"))
      sample->frame = cg_trace_read_name (json, &self->ids, CG_NO_STRING);
    else if (cg_text_equal (text, "weight") && cg_trace_read_text (json, &text) && text.length > 0)
      is_weight_sound = cg_text_to_scaled (text, 0, &sample->weight, NULL);

  if (sample->process == CG_NONE)
    sample->process = cg_strings_intern (strings, "0", -1);
  if (sample->thread == CG_NONE)
    sample->thread = sample->process;
  return has_time && is_weight_sound;
}

void
cg_trace_samples_read_list (CgTraceSamples *self, CgJson *json)
{
  if (!cg_trace_try_enter (json, CG_JSON_ARRAY))
    return;
  while (cg_json_next_record (json))
    {
      Sample sample;
      gboolean is_usable = read_sample (self, json, &sample);

      if (!cg_json_is_ok (json))
        break;
      if (is_usable)
        cg_vec_push (&self->samples, sample);
      else
        cg_reader_skip (self->reader,
                        _ ("a sample has no usable “ts” or “weight”, and was left out"));
    }
}

void
cg_trace_samples_read_frames (CgTraceSamples *self, CgJson *json)
{
  CgStrings *strings = cg_builder_get_strings (self->reader->builder);
  CgText key;

  if (!cg_trace_try_enter (json, CG_JSON_OBJECT))
    return;
  while (cg_json_next_key (json, &key))
    {
      CgStringId id = cg_strings_intern (&self->ids, key.data, key.length);
      Frame frame = { .is_defined = TRUE, .site = SITE_UNMADE };

      if (id == CG_NO_STRING || !cg_trace_try_enter (json, CG_JSON_OBJECT))
        continue;
      while (cg_json_next_key (json, &key))
        if (cg_text_equal (key, "name"))
          frame.name = cg_trace_read_name (json, strings, CG_NO_STRING);
        else if (cg_text_equal (key, "parent"))
          frame.parent = cg_trace_read_name (json, &self->ids, CG_NO_STRING);
      cg_vec_extend (&self->frames, (gsize) id + 1, 0);
      if (cg_json_is_ok (json))
        self->frames.data[id] = frame;
    }
}

/* A frame that is not defined is unknown code, so the samples that need it still count. */
static Frame *
get_frame (CgTraceSamples *self, CgStringId id)
{
  Frame *frame = &self->frames.data[id];

  if (!frame->is_defined)
    {
      *frame = (Frame){ .is_defined = TRUE, .site = SITE_UNMADE };
      if (id != CG_NO_STRING)
        cg_reader_warn (self->reader, _ ("some frames of the samples are not in “stackFrames”, and "
                                         "count as unknown code"));
    }
  return frame;
}

/* Returns the site of a frame, or SITE_IN_LOOP if its callers form a loop or the load is
 * cancelled. */
static CgSiteId
get_site (CgTraceSamples *self, CgStringId id)
{
  CgBuilder *builder = self->reader->builder;
  CgSiteId site;

  do
    {
      Frame *frame = get_frame (self, id);

      site = frame->site;
      if (site != SITE_UNMADE)
        break;
      frame->site = SITE_IN_LOOP; /* this remains if the walk comes back here */
      cg_vec_push (&self->chain, id);
      id = frame->parent;
    }
  while (id != CG_NO_STRING);

  while (self->chain.len > 0 && site != SITE_IN_LOOP)
    {
      Frame *frame = &self->frames.data[self->chain.data[--self->chain.len]];
      CgSymbol symbol = { frame->name != CG_NO_STRING ? cg_reader_function_or_stand_in (
                              self->reader, frame->name, CG_NO_STRING, CG_NO_STRING, CG_NO_STRING)
                                                      : cg_reader_unknown_function (self->reader,
                                                                                    CG_NO_STRING) };

      if (!g_cancellable_is_cancelled (self->reader->cancellable))
        frame->site = cg_builder_site (builder, site, cg_builder_symbol_frame (builder, &symbol));
      site = frame->site;
    }
  self->chain.len = 0;
  return site;
}

void
cg_trace_samples_finish (CgTraceSamples *self)
{
  CgBuilder *builder = self->reader->builder;
  guint metric;

  if (self->samples.len == 0)
    return;
  metric = cg_builder_standard_metric (builder, CG_ROLE_SAMPLE_COUNT);
  cg_vec_extend (&self->frames, self->ids.texts.len, 0);
  for (gsize i = 0; i < self->samples.len && !cg_is_cancelled_at (self->reader->cancellable, i);
       i++)
    {
      const Sample *sample = &self->samples.data[i];
      CgTrack track = { .process = sample->process, .thread = sample->thread };
      CgSiteId site = get_site (self, sample->frame);
      CgStackId stack;

      if (site == SITE_IN_LOOP)
        {
          cg_reader_warn_of_loss (self->reader, MAX (sample->weight, 0),
                                  _ ("some samples were lost, as their callers form a loop"));
          continue;
        }
      stack = cg_builder_stack (builder, site, cg_builder_track (builder, &track));
      cg_builder_add_sample_cost (builder, cg_builder_append_sample (builder, stack, sample->time),
                                  metric, sample->weight);
    }
}
