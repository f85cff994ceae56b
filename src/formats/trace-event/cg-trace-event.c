/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Trace Event JSON: an array of events, bare or under the key "traceEvents". */
#include "formats/common/cg-format.h"
#include "formats/common/cg-pause.h"
#include "formats/trace-event/cg-trace-arguments.h"
#include "formats/trace-event/cg-trace-async.h"
#include "formats/trace-event/cg-trace-chunks.h"
#include "formats/trace-event/cg-trace-event-scan.h"
#include "formats/trace-event/cg-trace-samples.h"
#include "formats/trace-event/cg-trace-sniff.h"

/* A text of the current event that few phases need, and so is not worth a place in the pool. */
typedef CG_VEC (char) Scratch;

typedef struct
{
  CgReader *reader;
  CgJson json;
  CgTimedCalls *calls;
  CgTraceAsync *async;
  CgTraceChunks *chunks;
  CgTraceSamples *samples;
  CgTraceArguments arguments;
  CgNameCache *names;
  Scratch label; /* the argument "name" */
  Scratch category;
  Scratch id;
  CgMap process_names; /* by process */
  CgMap thread_names;  /* by process and thread */
  CgStringId zero;
  gboolean has_calls;
  gboolean is_bare_array;

  /* Events come in long runs from one thread. */
  guint64 last_ids;
  CgTrackId last_track;
} Parser;

static void
parser_clear (Parser *self)
{
  cg_json_clear (&self->json);
  cg_trace_async_free (self->async);
  cg_trace_chunks_free (self->chunks);
  cg_trace_samples_free (self->samples);
  cg_timed_calls_free (self->calls);
  cg_trace_arguments_clear (&self->arguments);
  g_free (self->names);
  cg_vec_clear (&self->label);
  cg_vec_clear (&self->category);
  cg_vec_clear (&self->id);
  cg_map_clear (&self->process_names);
  cg_map_clear (&self->thread_names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

static void
parser_free (gpointer parser)
{
  parser_clear (parser);
  g_free (parser);
}

/* Puts the parser aside between two events, and leaves a copy in its place to finish with. */
static void
pause_reading (Parser *self)
{
  cg_pause_begin (self->reader, g_memdup2 (self, sizeof *self), parser_free);
  self->json = cg_json_fork (&self->json);
  self->calls = cg_timed_calls_copy (self->calls);
  self->async = cg_trace_async_copy (self->async, self->calls);
  self->chunks = cg_trace_chunks_copy (self->chunks);
  self->samples = cg_trace_samples_copy (self->samples);
  self->arguments = (CgTraceArguments){ self->reader, self->calls };
  self->names = g_memdup2 (self->names, sizeof *self->names);
  self->label = self->category = self->id = (Scratch){ 0 };
  cg_map_unshare (&self->process_names);
  cg_map_unshare (&self->thread_names);
}

/* One event */

static void
read_scratch (CgJson *json, Scratch *scratch)
{
  CgText text;

  if (!cg_trace_read_text (json, &text) || text.length == 0)
    return;
  cg_vec_reserve (scratch, text.length + 1);
  memcpy (scratch->data, text.data, text.length);
  scratch->data[text.length] = '\0';
  scratch->len = text.length;
}

static const char *
get_scratch (const Scratch *scratch)
{
  return scratch->len > 0 ? scratch->data : "";
}

/* Chrome puts most arguments into an object of this name. */
static void
read_data (Parser *self)
{
  CgText key;

  if (cg_json_peek (&self->json) != CG_JSON_OBJECT)
    cg_trace_arguments_read (&self->arguments, &self->json, cg_text_of ("data"));
  else if (cg_json_enter_object (&self->json))
    while (cg_json_next_key (&self->json, &key))
      cg_trace_arguments_read (&self->arguments, &self->json, key);
}

static void
read_arguments (Parser *self, CgTraceEvent *event)
{
  CgText key;

  if (!cg_trace_try_enter (&self->json, CG_JSON_OBJECT))
    return;
  while (cg_json_next_key (&self->json, &key))
    if (cg_text_equal (key, "avg ms"))
      event->has_average = TRUE;
    else if (cg_text_equal (key, "name"))
      {
        read_scratch (&self->json, &self->label);
        if (self->label.len > 0)
          cg_trace_arguments_add (&self->arguments, "name", self->label.data);
      }
    else if (cg_text_equal (key, "data") && (event->phase == 'P' || event->phase == '\0'))
      {
        event->has_data = TRUE;
        cg_trace_chunks_read_data (self->chunks, &self->json, &self->arguments);
      }
    else if (cg_text_equal (key, "data"))
      read_data (self);
    else
      cg_trace_arguments_read (&self->arguments, &self->json, key);
}

/* "id2" holds the id under the key "local" or "global". */
static void
read_scoped_id (Parser *self)
{
  CgText key;

  if (cg_trace_try_enter (&self->json, CG_JSON_OBJECT))
    while (cg_json_next_key (&self->json, &key))
      read_scratch (&self->json, &self->id);
  else
    read_scratch (&self->json, &self->id);
}

static void
read_member (Parser *self, CgText key, CgTraceEvent *event)
{
  CgStrings *strings = cg_builder_get_strings (self->reader->builder);
  CgJson *json = &self->json;
  CgText text;

  if (cg_text_equal (key, "args"))
    read_arguments (self, event);
  else if (cg_text_equal (key, "cat"))
    read_scratch (json, &self->category);
  else if (cg_text_equal (key, "ts"))
    event->has_time = cg_trace_read_time (json, &event->time);
  else if (cg_text_equal (key, "dur"))
    event->has_duration = cg_trace_read_time (json, &event->duration);
  else if (cg_text_equal (key, "tdur"))
    event->has_cpu_duration = cg_trace_read_time (json, &event->cpu_duration);
  else if (cg_text_equal (key, "ph"))
    event->phase = cg_trace_read_text (json, &text) && text.length == 1 ? text.data[0] : '\0';
  else if (cg_text_equal (key, "pid"))
    event->process = cg_trace_read_name (json, strings, CG_NONE);
  else if (cg_text_equal (key, "tid"))
    event->thread = cg_trace_read_name (json, strings, CG_NONE);
  else if (cg_text_equal (key, "name"))
    event->name = cg_trace_read_name (json, strings, CG_NO_STRING);
  else if (cg_text_equal (key, "id"))
    read_scratch (json, &self->id);
  else if (cg_text_equal (key, "id2"))
    read_scoped_id (self);
  else
    cg_json_skip (json);
}

/* A fast path for read_member(). It returns the end of what it took for the value. If that is NULL
 * or not the end of the member, read_member() reads the member again and overwrites what this
 * set. */
G_ALWAYS_INLINE static inline const char *
scan_member (Parser *self, const char *at, CgTraceEvent *event)
{
  CgBuilder *builder = self->reader->builder;

  if (cg_scan_key (&at, "\"ts\":"))
    {
      event->has_time = TRUE;
      return cg_scan_time (at, &event->time);
    }
  if (cg_scan_key (&at, "\"ph\":"))
    {
      event->phase = at[1];
      return at[0] == '"' && g_ascii_isalpha (at[1]) && at[2] == '"' ? at + 3 : NULL;
    }
  if (cg_scan_key (&at, "\"pid\":"))
    return cg_scan_name (at, self->names, builder, &event->process);
  if (cg_scan_key (&at, "\"name\":"))
    return cg_scan_name (at, self->names, builder, &event->name);
  if (cg_scan_key (&at, "\"tid\":"))
    return cg_scan_name (at, self->names, builder, &event->thread);
  if (cg_scan_key (&at, "\"dur\":"))
    {
      event->has_duration = TRUE;
      return cg_scan_time (at, &event->duration);
    }
  if (cg_scan_key (&at, "\"tdur\":"))
    {
      event->has_cpu_duration = TRUE;
      return cg_scan_time (at, &event->cpu_duration);
    }
  if (cg_scan_key (&at, "\"tts\":"))
    return cg_scan_time (at, &(gint64){ 0 }); /* not needed, but Chrome writes it for each event */
  return NULL;
}

G_ALWAYS_INLINE static inline void
scan_members (Parser *self, CgTraceEvent *event)
{
  const char *at = cg_json_peek_member (&self->json);
  const char *taken = NULL;

  while (at != NULL && (at = scan_member (self, at, event)) != NULL && (*at == ',' || *at == '}'))
    {
      taken = at;
      if (*at++ == '}')
        break;
      if (G_UNLIKELY (*at == ' '))
        at++;
    }
  if (taken != NULL)
    cg_json_take_members (&self->json, taken);
}

static inline gboolean
read_event (Parser *self, CgTraceEvent *event)
{
  CgJson *json = &self->json;

  *event = (CgTraceEvent){ .process = CG_NONE, .thread = CG_NONE };
  self->label.len = self->category.len = self->id.len = 0;
  cg_trace_arguments_forget (&self->arguments);
  cg_json_enter_object (json);
  for (CgText key = { 0 };; read_member (self, key, event))
    {
      scan_members (self, event);
      if (!cg_json_next_key (json, &key))
        break;
    }

  if (event->process == CG_NONE)
    event->process = self->zero;
  if (event->thread == CG_NONE)
    event->thread = event->process;
  return cg_json_is_ok (json);
}

/* The list of events */

static inline CgTrackId
get_track (Parser *self, const CgTraceEvent *event)
{
  guint64 ids = cg_pair (event->process, event->thread);

  if (ids != self->last_ids)
    {
      self->last_ids = ids;
      self->last_track = cg_builder_track (
          self->reader->builder, &(CgTrack){ .process = event->process, .thread = event->thread });
    }
  return self->last_track;
}

static CgText
get_name (const Parser *self, const CgTraceEvent *event)
{
  const CgStrings *strings = cg_builder_get_strings (self->reader->builder);

  return (CgText){ cg_strings_get (strings, event->name), strings->lengths.data[event->name] };
}

static void
take_metadata (Parser *self, const CgTraceEvent *event)
{
  CgText kind = get_name (self, event);
  CgStringId label = cg_builder_string (self->reader->builder, get_scratch (&self->label), -1);

  if (label == CG_NO_STRING)
    return;
  if (cg_text_equal (kind, "process_name"))
    cg_map_set (&self->process_names, event->process, label);
  else if (cg_text_equal (kind, "thread_name"))
    cg_map_set (&self->thread_names, cg_pair (event->process, event->thread), label);
}

/* Returns the name of the call that @event begins. */
static inline CgStringId
give_arguments (Parser *self, const CgTraceEvent *event)
{
  return self->arguments.text.len > 0 ? cg_trace_arguments_give (
             &self->arguments, get_track (self, event), event->time, event->name)
                                      : event->name;
}

static inline void
take_whole_call (Parser *self, const CgTraceEvent *event)
{
  gint64 duration = event->has_duration       ? event->duration
                    : event->has_cpu_duration ? event->cpu_duration
                                              : -1;
  gint64 end;

  if (duration < 0 || __builtin_add_overflow (event->time, duration, &end))
    {
      cg_reader_skip (self->reader, _ ("a call has no usable “dur”, and was left out"));
      return;
    }
  if (!event->has_duration)
    cg_reader_note (self->reader, _ ("a call has no “dur”, and lasts its CPU time “tdur” instead"));
  self->has_calls = TRUE;
  cg_timed_calls_add_whole (self->calls, get_track (self, event), event->time, end,
                            give_arguments (self, event));
}

static inline void
take_call (Parser *self, const CgTraceEvent *event)
{
  /* Clang ends its file with totals that look like calls, and would count the same time twice. */
  if (event->phase == 'X' && event->has_average
      && cg_text_has_prefix (get_name (self, event), "Total "))
    return;

  if (!event->has_time)
    cg_reader_skip (self->reader, _ ("an event has no usable “ts”, and was left out"));
  else if (event->phase == 'B')
    {
      CgStringId name = give_arguments (self, event);

      /* The end has the plain name. */
      self->has_calls = TRUE;
      if (name == event->name)
        cg_timed_calls_begin (self->calls, get_track (self, event), event->time, name);
      else
        cg_timed_calls_begin_frame (self->calls, get_track (self, event), event->time, event->name,
                                    cg_timed_calls_get_frame (self->calls, name));
    }
  else if (event->phase == 'E')
    cg_timed_calls_end (self->calls, get_track (self, event), event->time, event->name);
  else
    take_whole_call (self, event);
}

static void
take_async (Parser *self, const CgTraceEvent *event)
{
  const char *category = get_scratch (&self->category);

  if (g_str_equal (category, "Source") && cg_text_equal (get_name (self, event), "Source"))
    {
      CgTraceEvent named = *event;

      if (event->phase == 'b' && event->has_time)
        named.name = give_arguments (self, event);
      self->has_calls = TRUE;
      cg_trace_async_take_source (self->async, &named, get_track (self, event));
    }
  else if (!self->has_calls)
    cg_trace_async_hold (self->async, event, category, get_scratch (&self->id));
}

/* Reads the rest of the list. FALSE if the reader stopped inside an event. */
static gboolean
read_events (Parser *self)
{
  while (TRUE)
    {
      CgTraceEvent event;

      if (cg_pause_is_due (self->reader) && cg_json_is_ok (&self->json))
        pause_reading (self);
      if (!cg_json_next_record (&self->json))
        return TRUE;
      if (cg_json_peek (&self->json) != CG_JSON_OBJECT)
        {
          if (!cg_json_skip (&self->json))
            return FALSE;
          cg_reader_skip (self->reader,
                          _ ("a value among the events is no object, and was left out"));
        }
      else if (!read_event (self, &event))
        return FALSE;
      else if (event.phase == 'B' || event.phase == 'E' || event.phase == 'X')
        take_call (self, &event);
      else if (event.phase == 'M')
        take_metadata (self, &event);
      else if (event.phase == 'b' || event.phase == 'e')
        take_async (self, &event);
      else if (event.phase == 'P')
        cg_trace_chunks_take (self->chunks, &event, get_scratch (&self->id));
    }
}

/* The file */

/* Whether the rest of the input holds the key of an event or of a sample. This consumes the
 * input. */
static gboolean
has_more_costs (CgInput *input)
{
  const gsize key_length = strlen ("\"ph\"");

  for (; cg_input_need (input, key_length); input->pos = input->end - (key_length - 1))
    if (memmem (input->pos, cg_input_available (input), "\"ph\"", key_length) != NULL
        || memmem (input->pos, cg_input_available (input), "\"sf\"", key_length) != NULL)
      return TRUE;
  return FALSE;
}

/* uftrace, for one, does not escape the command line that it writes after the events. */
static void
warn_of_bad_tail (Parser *self, const GError *fault, gboolean is_in_samples)
{
  if (is_in_samples || has_more_costs (self->reader->input))
    cg_reader_warn_of_loss (self->reader, 0,
                            _ ("%s; the events or samples after this bad JSON were lost"),
                            fault->message);
  else
    cg_reader_warn (self->reader, _ ("%s; this bad JSON follows the events, which are all there"),
                    fault->message);
}

static gboolean
read_object_form (Parser *self, gboolean is_among_events, GError **error)
{
  CgJson *json = &self->json;
  g_autoptr (GError) fault = NULL;
  gboolean is_past_events = FALSE, is_in_samples = FALSE;
  CgText key;

  if (is_among_events)
    {
      read_events (self);
      is_past_events = cg_json_is_ok (json);
    }
  while (cg_json_next_key (json, &key))
    if (cg_text_equal (key, "traceEvents"))
      {
        cg_json_enter_array (json);
        read_events (self);
        is_past_events = cg_json_is_ok (json);
      }
    else if (cg_text_equal (key, "samples"))
      {
        cg_trace_samples_read_list (self->samples, json);
        is_in_samples = !cg_json_is_ok (json);
      }
    else if (cg_text_equal (key, "stackFrames"))
      cg_trace_samples_read_frames (self->samples, json);
    else if (cg_text_equal (key, "beginningOfTime"))
      cg_timed_calls_put_later_outside (self->calls); /* only Clang writes this key */

  if (cg_json_is_cut (json) || cg_json_finish (json, &fault))
    return TRUE;
  if (!is_past_events)
    {
      g_propagate_error (error, g_steal_pointer (&fault));
      return FALSE;
    }
  warn_of_bad_tail (self, fault, is_in_samples);
  return TRUE;
}

/* Names the tracks at the end, since the metadata may come last, and may name threads that have no
 * track. */
static void
label_tracks (Parser *self)
{
  const CgProfile *profile = self->reader->builder->profile;

  for (gsize i = 0; i < profile->tracks.len; i++)
    {
      const CgTrack *track = &profile->tracks.data[i];
      CgStringId process_name = cg_map_get (&self->process_names, track->process);
      CgStringId name = cg_map_get (&self->thread_names, cg_pair (track->process, track->thread));

      cg_builder_name_track (self->reader->builder, i,
                             process_name != CG_NONE ? process_name : CG_NO_STRING,
                             name != CG_NONE ? name : CG_NO_STRING);
    }
}

static gboolean
has_duration (const CgProfile *profile)
{
  for (gsize i = 0; i < profile->calls.len; i++)
    if (profile->calls.data[i].end > profile->calls.data[i].start)
      return TRUE;
  return FALSE;
}

static gboolean
build_profile (Parser *self, GError **error)
{
  const CgProfile *profile = self->reader->builder->profile;

  cg_builder_standard_metric (self->reader->builder, CG_ROLE_DURATION);
  cg_trace_chunks_finish (self->chunks);
  cg_trace_samples_finish (self->samples);
  cg_trace_async_finish (self->async, !self->has_calls && profile->samples.len == 0);
  label_tracks (self);
  if (!cg_timed_calls_finish (self->calls, error))
    return FALSE;
  if (profile->samples.len > 0 && !has_duration (profile))
    cg_builder_set_default_metric (self->reader->builder,
                                   cg_profile_find_role (profile, CG_ROLE_SAMPLE_COUNT));
  return TRUE;
}

static void
note_flaw (gpointer reader, const char *message)
{
  cg_reader_note (reader, message);
}

/* Returns a parser that stands within the outermost array or object. */
static Parser
begin_parsing (CgReader *reader)
{
  CgTimedCalls *calls = cg_timed_calls_new (reader, CG_STRANGE_END_CLOSES);
  Parser self = {
    .reader = reader,
    .json = cg_json_begin (reader->input),
    .calls = calls,
    .async = cg_trace_async_new (reader, calls),
    .chunks = cg_trace_chunks_new (reader),
    .samples = cg_trace_samples_new (reader),
    .arguments = { reader, calls },
    .names = g_new0 (CgNameCache, 1),
    .zero = cg_builder_string (reader->builder, "0", -1),
    .last_ids = cg_pair (CG_NONE, CG_NONE),
  };

  cg_json_be_lenient (&self.json, note_flaw, reader);
  self.is_bare_array = cg_json_peek (&self.json) == CG_JSON_ARRAY;
  if (self.is_bare_array)
    cg_json_enter_array (&self.json);
  else
    cg_json_enter_object (&self.json);
  return self;
}

static gboolean
read_trace (CgReader *reader, GError **error)
{
  g_autofree Parser *paused = cg_pause_take_state (reader);
  g_auto (Parser) self = paused != NULL ? *paused : begin_parsing (reader);
  gboolean may_stop_here = FALSE; /* a bare array need not be closed */
  gboolean is_cut;

  if (self.is_bare_array)
    {
      may_stop_here = read_events (&self);
      if (!cg_json_is_cut (&self.json) && !cg_json_finish (&self.json, error))
        return FALSE;
    }
  else if (!read_object_form (&self, paused != NULL, error))
    return FALSE;

  is_cut = cg_json_is_cut (&self.json) && !may_stop_here;
  if (is_cut)
    cg_reader_warn_of_cut (reader);
  if (!cg_input_check (reader->input, error) || !build_profile (&self, error))
    return FALSE;
  /* A writer that closed neither its array nor its calls was stopped in the middle of its work. */
  if (cg_json_is_cut (&self.json) && cg_timed_calls_left_any_open (self.calls))
    cg_reader_warn_of_cut (reader);

  if (reader->builder->profile->calls.len > 0 || reader->builder->profile->samples.len > 0)
    return TRUE;
  return cg_fail (error, CG_ERROR_FAILED, "%s",
                  is_cut ? _ ("the trace is cut off, and has no timed calls until then")
                         : _ ("the trace has no timed calls and no samples: no usable event has "
                              "the phase “B”, “X” or “b”"));
}

static const CgRecipe recipes[] = {
  { 60, N_ ("Every call of a program built with -pg, with uftrace"),
    "uftrace record ./program && uftrace dump --chrome > trace.json" },
  { 70, N_ ("Where Clang spends its time"), "clang -ftime-trace -c file.c" },
  { 0 },
};

const CgFormat cg_trace_event_format = {
  .name = "trace-event",
  .title = N_ ("Trace Event JSON"),
  .sniff = cg_trace_sniff,
  .read = read_trace,
  .recipes = recipes,
};
