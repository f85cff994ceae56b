/* SPDX-License-Identifier: GPL-3.0-or-later */

/* speedscope's JSON. The frames can come after the profiles, so until the end of the file each site
 * holds the file's frame index in place of a frame id. */

#include "formats/common/cg-json-fields.h"
#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-sampled.h"

#define SCHEMA "https://www.speedscope.app/file-format-schema.json"

typedef struct
{
  const char *name;
  CgUnit unit;
  int power;
} Unit;

static const Unit units[] = {
  { "nanoseconds", CG_UNIT_NANOSECONDS, 0 },
  { "microseconds", CG_UNIT_NANOSECONDS, 3 },
  { "milliseconds", CG_UNIT_NANOSECONDS, 6 },
  { "seconds", CG_UNIT_NANOSECONDS, 9 },
  { "bytes", CG_UNIT_BYTES, 0 },
  { "none", CG_UNIT_COUNT, 0 },
};

typedef struct
{
  CgStringId name;
  CgStringId file;
  guint32 line;
  CgFrameId id; /* CG_NONE until a site needs it */
} Frame;

typedef struct
{
  guint32 frame;
  gboolean is_open;
} Event;

/* Numbers as they are written, each with a NUL after it, since their unit can come later. */
typedef struct
{
  CG_VEC (char) digits;
  gsize len;
  gsize next; /* the offset of the one to take next */
  gboolean has_rounded;
} Amounts;

/* One of the file's "profiles", which as a rule is a thread. */
typedef struct
{
  guint number; /* from 1 */
  CgStringId name;
  CgStringId type;
  const Unit *unit;
  Amounts start;
  Amounts end;
  CgIds samples; /* their sites; CG_NONE is idle */
  Amounts weights;
  CG_VEC (Event) events;
  Amounts event_times;
  CgTrackId track;
  guint metric;
} Thread;

typedef struct
{
  CgReader *reader;
  CgBuilder *builder;
  CgJson json;
  CG_VEC (Frame) frames;
  guint n_threads;
} Speedscope;

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  g_auto (CgJson) json = cg_json_begin_head (head);
  CgSniff answer;
  CgText schema;

  if (cg_json_enter_object (&json) && cg_json_find_key (&json, "$schema")
      && cg_json_read_string (&json, &schema) && cg_text_equal (schema, SCHEMA))
    answer = CG_SNIFF_YES;
  else if ((answer = cg_json_sniff_key (head, "shared", "frames")) == CG_SNIFF_YES)
    answer = cg_json_sniff_key (head, "profiles", NULL);
  return cg_json_unless_trace_event (head, answer);
}

static void
read_amount (CgJson *json, Amounts *amounts)
{
  CgText text;

  if (!cg_json_read_number (json, &text))
    return;
  for (gsize i = 0; i < text.length; i++)
    cg_vec_push (&amounts->digits, text.data[i]);
  cg_vec_push (&amounts->digits, '\0');
  amounts->len++;
}

/* Converts the next amount to @unit, and leaves @value as it is if there are no more. Returns FALSE
 * if the amount does not fit into 64 bits. */
static gboolean
take_amount (Amounts *amounts, const Unit *unit, gint64 *value)
{
  gboolean was_rounded = FALSE, fits;
  CgText text;

  if (amounts->next == amounts->digits.len)
    return TRUE;
  text = cg_text_of (amounts->digits.data + amounts->next);
  amounts->next += text.length + 1;
  fits = cg_text_to_scaled (text, unit->power, value, &was_rounded);
  amounts->has_rounded |= was_rounded;
  return fits;
}

static gboolean
read_frame_index (CgJson *json, guint32 *index)
{
  gint64 value;

  if (!cg_json_read_int (json, &value))
    return FALSE;
  *index = value;
  return (value >= 0 && value < CG_NONE)
         || cg_json_fail (json, _ ("there is no frame %lld"), (long long) value);
}

static void
read_sample (Speedscope *self, Thread *thread)
{
  CgSiteId site = CG_NONE;
  guint32 index;

  cg_json_enter_array (&self->json);
  while (cg_json_next_item (&self->json) && read_frame_index (&self->json, &index))
    site = cg_builder_site (self->builder, site, index);
  if (cg_json_is_ok (&self->json))
    cg_vec_push (&thread->samples, site);
}

static void
read_event (CgJson *json, Thread *thread)
{
  Event event = { .frame = CG_NONE };
  gboolean has_type = FALSE;
  CgText key, type;

  cg_json_enter_object (json);
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "frame"))
      read_frame_index (json, &event.frame);
    else if (cg_text_equal (key, "at"))
      read_amount (json, &thread->event_times);
    else if (cg_text_equal (key, "type") && cg_json_read_string (json, &type))
      {
        event.is_open = cg_text_equal (type, "O");
        has_type = event.is_open || cg_text_equal (type, "C");
      }

  if (!has_type || event.frame == CG_NONE || thread->event_times.len != thread->events.len + 1)
    cg_json_fail (json, _ ("an event needs a “frame”, an “at” and the “type” O or C"));
  if (cg_json_is_ok (json))
    cg_vec_push (&thread->events, event);
}

static const Unit *
read_unit (CgJson *json)
{
  CgText name;

  if (!cg_json_read_string (json, &name))
    return NULL;
  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (cg_text_equal (name, units[i].name))
      return &units[i];
  cg_json_fail (json, _ ("this unit is not one of speedscope’s"));
  return NULL;
}

static void
read_thread_keys (Speedscope *self, Thread *thread)
{
  CgStrings *strings = cg_builder_get_strings (self->builder);
  CgJson *json = &self->json;
  CgText key;

  cg_json_enter_object (json);
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "name"))
      thread->name = cg_json_intern (json, strings);
    else if (cg_text_equal (key, "type"))
      thread->type = cg_json_intern (json, strings);
    else if (cg_text_equal (key, "unit"))
      thread->unit = read_unit (json);
    else if (cg_text_equal (key, "startValue") || cg_text_equal (key, "endValue"))
      {
        Amounts *bound = key.data[0] == 's' ? &thread->start : &thread->end;

        if (!cg_json_take_null (json))
          read_amount (json, bound);
      }
    else if (cg_text_equal (key, "samples"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_sample (self, thread);
    else if (cg_text_equal (key, "weights"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_amount (json, &thread->weights);
    else if (cg_text_equal (key, "events"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        read_event (json, thread);
}

/* An empty stack is idle, and costs nothing. Only a unit of time places a span on the timeline. */
static void
add_span (Speedscope *self, const Thread *thread, CgSiteId site, gint64 start, gint64 end)
{
  CgBuilder *builder = self->builder;
  CgStackId stack;
  gint64 cost;

  cg_builder_note_overflow (builder, __builtin_sub_overflow (end, start, &cost));
  if (thread->unit->unit == CG_UNIT_NANOSECONDS)
    {
      cg_builder_note_time (builder, start);
      cg_builder_note_time (builder, end);
    }
  if (site == CG_NONE || cost == 0)
    return;

  stack = cg_builder_stack (builder, site, thread->track);
  if (thread->unit->unit == CG_UNIT_NANOSECONDS)
    {
      guint32 sample = cg_builder_append_sample (builder, stack, start);

      cg_builder_add_sample_cost (builder, sample, thread->metric, cost);
      cg_builder_end_sample (builder, sample, end);
    }
  else
    cg_builder_add_cost (builder, stack, thread->metric, cost);
}

static gboolean
fail_on_size (const Thread *thread, GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED, _ ("profile %u: a value does not fit into 64 bits"),
                  thread->number);
}

static gboolean
add_samples (Speedscope *self, Thread *thread, GError **error)
{
  gint64 clock = 0, weight = 0, end;

  if (thread->samples.len != thread->weights.len && !cg_json_is_cut (&self->json))
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("profile %u: the numbers of samples (%llu) and of weights (%llu) differ"),
                    thread->number, (unsigned long long) thread->samples.len,
                    (unsigned long long) thread->weights.len);
  if (!take_amount (&thread->start, thread->unit, &clock))
    return fail_on_size (thread, error);

  for (gsize i = 0; i < MIN (thread->samples.len, thread->weights.len)
                    && !g_cancellable_is_cancelled (self->reader->cancellable);
       i++)
    {
      if (!take_amount (&thread->weights, thread->unit, &weight)
          || __builtin_add_overflow (clock, weight, &end))
        return fail_on_size (thread, error);
      add_span (self, thread, thread->samples.data[i], clock, end);
      clock = end;
    }
  return TRUE;
}

static gboolean
add_events (Speedscope *self, Thread *thread, GError **error)
{
  const CgProfile *profile = self->builder->profile;
  CgSiteId site = CG_NONE;
  gint64 clock = G_MAXINT64, time = 0;

  if (!take_amount (&thread->start, thread->unit, &clock))
    return fail_on_size (thread, error);

  for (gsize i = 0;
       i < thread->events.len && !g_cancellable_is_cancelled (self->reader->cancellable); i++)
    {
      const Event *event = &thread->events.data[i];
      unsigned long long number = i + 1;

      if (!take_amount (&thread->event_times, thread->unit, &time))
        return fail_on_size (thread, error);
      if (time < clock && i > 0)
        return cg_fail (error, CG_ERROR_FAILED, _ ("profile %u, event %llu: “at” goes back"),
                        thread->number, number);
      if (!event->is_open && (site == CG_NONE || profile->sites.data[site].frame != event->frame))
        return cg_fail (
            error, CG_ERROR_FAILED,
            _ ("profile %u, event %llu: frame %u is closed, but is not the innermost open one"),
            thread->number, number, event->frame);

      add_span (self, thread, site, MIN (clock, time), time);
      clock = time;
      site = event->is_open ? cg_builder_site (self->builder, site, event->frame)
                            : profile->sites.data[site].parent;
    }

  /* Where the events are cut off, nobody knows what ran from there to the end. */
  if (site == CG_NONE || cg_json_is_cut (&self->json))
    return TRUE;
  if (!take_amount (&thread->end, thread->unit, &time))
    return fail_on_size (thread, error);
  add_span (self, thread, site, clock, MAX (clock, time));
  cg_reader_warn (self->reader,
                  _ ("some frames are never closed, and were taken to last to the end"));
  return TRUE;
}

static gboolean
add_thread (Speedscope *self, Thread *thread, GError **error)
{
  const char *type = cg_profile_string (self->builder->profile, thread->type);
  gboolean is_sampled = g_strcmp0 (type, "sampled") == 0;

  if (thread->unit == NULL || (!is_sampled && g_strcmp0 (type, "evented") != 0))
    return cg_json_is_cut (&self->json)
           || cg_fail (error, CG_ERROR_FAILED,
                       _ ("profile %u needs a “unit”, and the “type” sampled or evented"),
                       thread->number);

  thread->metric = thread->unit->unit == CG_UNIT_BYTES
                       ? cg_reader_bytes_metric (self->reader)
                       : cg_builder_standard_metric (
                           self->builder, thread->unit->unit == CG_UNIT_COUNT ? CG_ROLE_SAMPLE_COUNT
                                                                              : CG_ROLE_DURATION);
  if (thread->unit->unit == CG_UNIT_NANOSECONDS)
    cg_builder_set_default_metric (self->builder, thread->metric);
  thread->track = cg_builder_track (
      self->builder,
      &(CgTrack){ .thread = cg_sampled_id (self->reader, thread->number), .name = thread->name });
  if (!(is_sampled ? add_samples (self, thread, error) : add_events (self, thread, error)))
    return FALSE;
  if (thread->unit->unit == CG_UNIT_COUNT
      && (thread->weights.has_rounded || thread->event_times.has_rounded))
    cg_reader_warn (self->reader, _ ("counts with a fraction were rounded to whole numbers"));
  return TRUE;
}

static gboolean
read_thread (Speedscope *self, GError **error)
{
  Thread thread = { .number = ++self->n_threads };
  gboolean is_sound;

  read_thread_keys (self, &thread);
  is_sound = (cg_json_is_cut (&self->json) || cg_json_check (&self->json, error))
             && add_thread (self, &thread, error);

  cg_vec_clear (&thread.start.digits);
  cg_vec_clear (&thread.end.digits);
  cg_vec_clear (&thread.samples);
  cg_vec_clear (&thread.weights.digits);
  cg_vec_clear (&thread.events);
  cg_vec_clear (&thread.event_times.digits);
  return is_sound;
}

static void
read_frame (Speedscope *self)
{
  CgStrings *strings = cg_builder_get_strings (self->builder);
  CgJson *json = &self->json;
  Frame frame = { .id = CG_NONE };
  CgText key;

  cg_json_enter_object (json);
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "name"))
      frame.name = cg_json_intern (json, strings);
    else if (cg_text_equal (key, "file"))
      frame.file = cg_json_intern (json, strings);
    else if (cg_text_equal (key, "line"))
      frame.line = cg_sampled_line (cg_json_get_scaled (json, 0, 0));
  if (cg_json_is_ok (json))
    cg_vec_push (&self->frames, frame);
}

static gboolean
read_keys (Speedscope *self, GError **error)
{
  CgJson *json = &self->json;
  CgText key;

  cg_json_enter_object (json);
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "shared"))
      {
        for (cg_json_enter_object (json); cg_json_find_key (json, "frames");)
          for (cg_json_enter_array (json); cg_json_next_item (json);)
            read_frame (self);
      }
    else if (cg_text_equal (key, "exporter"))
      {
        CgStringId exporter = cg_json_intern (json, cg_builder_get_strings (self->builder));

        cg_builder_add_fact (self->builder, _ ("Recorded with"),
                             cg_profile_string (self->builder->profile, exporter));
      }
    else if (cg_text_equal (key, "profiles"))
      for (cg_json_enter_array (json); cg_json_next_item (json);)
        if (!read_thread (self, error))
          return FALSE;
  return cg_json_finish_profile (
      json, self->reader, self->frames.len > 0 && self->builder->profile->stacks.len > 0, error);
}

static gboolean
name_sites (Speedscope *self, GError **error)
{
  const CgProfile *profile = self->builder->profile;
  gsize n_frames = self->frames.len;

  /* This extra frame stands for all those that were cut off. */
  cg_vec_push (&self->frames, (Frame){ .id = CG_NONE });
  for (gsize i = 0;
       i < profile->sites.len && !g_cancellable_is_cancelled (self->reader->cancellable); i++)
    {
      guint32 index = profile->sites.data[i].frame;
      Frame *frame = &self->frames.data[MIN (index, n_frames)];

      if (index >= n_frames && !cg_json_is_cut (&self->json))
        return cg_fail (error, CG_ERROR_FAILED, _ ("there is no frame %lld"), (long long) index);
      if (frame->id == CG_NONE)
        {
          CgSymbol symbol = { .file = frame->file, .line = frame->line };

          symbol.function = cg_reader_function_or_stand_in (self->reader, frame->name, CG_NO_STRING,
                                                            frame->file, frame->file);
          frame->id = cg_builder_symbol_frame (self->builder, &symbol);
        }
      cg_builder_set_site_frame (self->builder, i, frame->id);
    }
  return TRUE;
}

static gboolean
read_speedscope (CgReader *reader, GError **error)
{
  Speedscope self = { .reader = reader,
                      .builder = reader->builder,
                      .json = cg_json_begin (reader->input) };
  gboolean is_read = read_keys (&self, error) && name_sites (&self, error);

  if (reader->builder->profile->metrics.len == 0)
    cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT);
  cg_json_clear (&self.json);
  cg_vec_clear (&self.frames);
  return is_read;
}

static const CgRecipe recipes[] = {
  { 100, N_ ("Python, with py-spy"),
    "py-spy record -f speedscope -o profile.json -- python script.py" },
  { 0 },
};

const CgFormat cg_speedscope_format = {
  .name = "speedscope",
  .title = N_ ("speedscope"),
  .sniff = sniff,
  .read = read_speedscope,
  .recipes = recipes,
};
