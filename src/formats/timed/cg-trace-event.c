/* Trace Event JSON: an array of events, bare or under the key "traceEvents". */
#include "base/json/cg-json.h"
#include "formats/cg-format.h"
#include "formats/timed/cg-timed-calls.h"
#include "formats/timed/cg-trace-event-scan.h"

#define MICROSECONDS_POWER 3 /* of ten, to nanoseconds */

typedef struct
{
  char phase;
  gboolean has_time;
  gboolean has_duration;
  gboolean has_average; /* among its arguments */
  gint64 time;
  gint64 duration;
  /* The ids are CG_NONE if absent. Side by side they would be loaded as one word, which stalls. */
  CgStringId process;
  CgStringId name;
  CgStringId thread;
} Event;

typedef struct
{
  CgReader *reader;
  CgJson json;
  CgTimedCalls *calls;
  CgNameCache *names;
  GString *label;      /* the current event's argument "name" */
  CgMap process_names; /* by process */
  CgMap thread_names;  /* by process and thread */
  CgStringId zero;

  /* Events come in long runs from one thread. */
  guint64 last_ids;
  CgTrackId last_track;
} Parser;

static void
parser_clear (Parser *self)
{
  cg_json_clear (&self->json);
  cg_timed_calls_free (self->calls);
  g_free (self->names);
  g_string_free (self->label, TRUE);
  cg_map_clear (&self->process_names);
  cg_map_clear (&self->thread_names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

/* Writers use strings and numbers for each other. Any other value counts as absent. */
static gboolean
read_text (CgJson *json, CgText *text)
{
  CgJsonType type = cg_json_peek (json);

  return type == CG_JSON_STRING ? cg_json_read_string (json, text)
                                : type == CG_JSON_NUMBER && cg_json_read_number (json, text);
}

static gboolean
read_time (CgJson *json, gint64 *time)
{
  CgText text;

  return read_text (json, &text) && cg_text_to_scaled (text, MICROSECONDS_POWER, time, NULL);
}

static CgStringId
read_name (Parser *self, CgStringId absent)
{
  CgText text;

  return read_text (&self->json, &text)
             ? cg_builder_string (self->reader->builder, text.data, text.length)
             : absent;
}

static void
read_arguments (Parser *self, Event *event)
{
  CgText text;

  if (cg_json_peek (&self->json) != CG_JSON_OBJECT || !cg_json_enter_object (&self->json))
    return;
  while (cg_json_next_key (&self->json, &text))
    if (cg_text_equal (text, "avg ms"))
      event->has_average = TRUE;
    else if (cg_text_equal (text, "name") && read_text (&self->json, &text))
      g_string_append_len (g_string_truncate (self->label, 0), text.data, text.length);
}

static void
read_member (Parser *self, CgText key, Event *event)
{
  CgJson *json = &self->json;
  CgText text;

  if (cg_text_equal (key, "args"))
    read_arguments (self, event);
  else if (cg_text_equal (key, "ts"))
    event->has_time = read_time (json, &event->time);
  else if (cg_text_equal (key, "dur"))
    event->has_duration = read_time (json, &event->duration);
  else if (cg_text_equal (key, "ph"))
    event->phase = read_text (json, &text) && text.length == 1 ? text.data[0] : '\0';
  else if (cg_text_equal (key, "pid"))
    event->process = read_name (self, CG_NONE);
  else if (cg_text_equal (key, "tid"))
    event->thread = read_name (self, CG_NONE);
  else if (cg_text_equal (key, "name"))
    event->name = read_name (self, CG_NO_STRING);
  else
    cg_json_skip (json);
}

/* As read_member(), several times sooner. It returns the end of what it took for the value. If that
 * is NULL or not the member's end, read_member() will overwrite what it set. */
G_ALWAYS_INLINE static inline const char *
scan_member (Parser *self, const char *at, Event *event)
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
  return NULL;
}

G_ALWAYS_INLINE static inline void
scan_members (Parser *self, Event *event)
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
read_event (Parser *self, Event *event)
{
  CgJson *json = &self->json;

  *event = (Event){ .process = CG_NONE, .thread = CG_NONE };
  if (self->label->len > 0)
    g_string_truncate (self->label, 0);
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

static inline CgTrackId
get_track (Parser *self, const Event *event)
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
get_name (const Parser *self, const Event *event)
{
  const CgStrings *strings = &self->reader->builder->profile->strings;

  return (CgText){ cg_strings_get (strings, event->name), strings->lengths.data[event->name] };
}

static void
take_metadata (Parser *self, const Event *event)
{
  CgText kind = get_name (self, event);
  CgStringId label = cg_builder_string (self->reader->builder, self->label->str, self->label->len);

  if (label == CG_NO_STRING)
    return;
  if (cg_text_equal (kind, "process_name"))
    cg_map_set (&self->process_names, event->process, label);
  else if (cg_text_equal (kind, "thread_name"))
    cg_map_set (&self->thread_names, cg_pair (event->process, event->thread), label);
}

static inline void
take_call (Parser *self, const Event *event)
{
  gint64 end;

  /* Clang ends its file with sums that pose as calls. */
  if (event->phase == 'X' && event->has_average
      && cg_text_has_prefix (get_name (self, event), "Total "))
    return;

  if (!event->has_time)
    cg_reader_skip (self->reader, _ ("an event has no usable “ts”, and was left out"));
  else if (event->phase == 'B')
    cg_timed_calls_begin (self->calls, get_track (self, event), event->time, event->name);
  else if (event->phase == 'E')
    cg_timed_calls_end (self->calls, get_track (self, event), event->time, event->name);
  else if (!event->has_duration || event->duration < 0
           || __builtin_add_overflow (event->time, event->duration, &end))
    cg_reader_skip (self->reader, _ ("a call has no usable “dur”, and was left out"));
  else
    cg_timed_calls_add_whole (self->calls, get_track (self, event), event->time, end, event->name);
}

/* FALSE if the reader stopped inside an event. */
static gboolean
read_events (Parser *self)
{
  cg_json_enter_array (&self->json);
  while (cg_json_next_record (&self->json))
    {
      Event event;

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
    }
  return TRUE;
}

/* Labels may come last, and for threads that make no calls. */
static void
label_tracks (Parser *self)
{
  CgProfile *profile = self->reader->builder->profile;

  for (gsize i = 0; i < profile->tracks.len; i++)
    {
      CgTrack *track = &profile->tracks.data[i];
      CgStringId process_name = cg_map_get (&self->process_names, track->process);
      CgStringId name = cg_map_get (&self->thread_names, cg_pair (track->process, track->thread));

      track->process_name = process_name != CG_NONE ? process_name : CG_NO_STRING;
      track->name = name != CG_NONE ? name : CG_NO_STRING;
    }
}

static gboolean
read_trace (CgReader *reader, GError **error)
{
  g_auto (Parser) self = {
    .reader = reader,
    .json = cg_json_begin (reader->input),
    .calls = cg_timed_calls_new (reader, CG_STRANGE_END_CLOSES),
    .names = g_new0 (CgNameCache, 1),
    .label = g_string_new (NULL),
    .zero = cg_builder_string (reader->builder, "0", -1),
    .last_ids = cg_pair (CG_NONE, CG_NONE),
  };
  gboolean may_stop_here = FALSE; /* a bare array need not be closed */
  gboolean is_cut;

  if (cg_json_peek (&self.json) == CG_JSON_ARRAY)
    may_stop_here = read_events (&self);
  else if (cg_json_enter_object (&self.json))
    while (cg_json_find_key (&self.json, "traceEvents"))
      read_events (&self);

  if (!cg_json_is_cut (&self.json) && !cg_json_finish (&self.json, error))
    return FALSE;
  is_cut = cg_json_is_cut (&self.json) && !may_stop_here;
  if (is_cut)
    cg_reader_warn_of_cut (reader);

  label_tracks (&self);
  if (!cg_input_check (reader->input, error) || !cg_timed_calls_finish (self.calls, error))
    return FALSE;
  if (reader->builder->profile->calls.len > 0)
    return TRUE;
  return cg_fail (
      error, CG_ERROR_FAILED, "%s",
      is_cut ? _ ("the trace is cut off, and has no timed calls until then")
             : _ ("the trace has no timed calls: no usable event has the phase “B” or “X”"));
}

/* A bare array is a trace if it is empty, or if one of its objects has a key of an event. */
static CgSniff
sniff_array (CgJson *json, gboolean is_whole)
{
  gboolean is_empty = TRUE;
  CgText key;

  for (; cg_json_next_record (json) && cg_json_enter_object (json); is_empty = FALSE)
    while (cg_json_next_key (json, &key))
      if (cg_text_equal (key, "ph") || cg_text_equal (key, "ts") || cg_text_equal (key, "tid"))
        return CG_SNIFF_YES;

  if (cg_json_is_cut (json))
    return !is_whole ? CG_SNIFF_MORE : is_empty ? CG_SNIFF_YES : CG_SNIFF_NO;
  return is_empty && cg_json_is_at_end (json) ? CG_SNIFF_YES : CG_SNIFF_NO;
}

static CgSniff
sniff_trace (CgText head, gboolean is_whole)
{
  g_auto (CgJson) json = cg_json_begin_head (head);
  CgJsonSearch search;

  if (cg_json_peek (&json) == CG_JSON_ARRAY && cg_json_enter_array (&json))
    return sniff_array (&json, is_whole);
  search = cg_json_search_head (head, "traceEvents", NULL);
  return search == CG_JSON_KEY_FOUND    ? CG_SNIFF_YES
         : search == CG_JSON_KEY_UNSEEN ? CG_SNIFF_MORE
                                        : CG_SNIFF_NO;
}

const CgFormat cg_trace_event_format = {
  .name = "trace-event",
  .title = N_ ("Trace Event JSON"),
  .sniff = sniff_trace,
  .read = read_trace,
};
