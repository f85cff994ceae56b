/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-timed-calls.h"

#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-timed-order.h"

#define ENDLESS G_MAXINT64

/* A begin or an end. */
typedef struct
{
  gint64 time;
  guint32 key;
  CgFrameId frame; /* CG_NONE for an end */
} Event;

/* A call whose caller is not known yet. */
typedef struct
{
  gint64 start;
  gint64 end;
  CgFrameId frame;
  guint32
      /* The order in the file: 2n + 1 for the call that event n begins, and 2n for a whole call
       * that comes just before event n. */
      position;
} Span;

typedef struct
{
  CG_VEC (Event) events;
  CG_VEC (Span) spans;
  gboolean is_unsorted; /* the events did not come in order of time */
} Track;

typedef struct
{
  gint64 end;
  gsize row; /* in the profile's calls, or in the track's spans */
  guint32 path;
  guint32 key;
} OpenCall;

/* What the builder calls a path of the current track. */
typedef struct
{
  CgSiteId site;
  CgStackId stack;
} Place;

typedef enum
{
  FAULT_NO_BEGIN,
  FAULT_PREEMPTION,
  FAULT_END_SKIPPED,
  FAULT_NO_END,
  FAULT_OVERLAP,
  N_FAULTS,
} Fault;

struct _CgTimedCalls
{
  CgReader *reader;
  CgStrangeEnd strange_end;
  gboolean is_later_outside;
  CgMap overlapping_frames; /* a set */
  CG_VEC (Track) tracks;
  CgIds frames; /* by name */
  gint64 start;
  gint64 end;

  /* The paths of frames that the current track has taken. They are far fewer than those of the
   * whole profile, and so are found again in the processor's cache. */
  CgTrie paths;
  CG_VEC (Place) places; /* by path */

  CG_VEC (OpenCall) open;
  CgIds n_open; /* by key */
  struct
  {
    guint64 count;
    gint64 first_time;
  } faults[N_FAULTS];
};

CgTimedCalls *
cg_timed_calls_new (CgReader *reader, CgStrangeEnd strange_end)
{
  CgTimedCalls *self = g_new0 (CgTimedCalls, 1);

  self->reader = reader;
  self->strange_end = strange_end;

  self->start = G_MAXINT64;
  self->end = G_MININT64;
  return self;
}

CgTimedCalls *
cg_timed_calls_copy (const CgTimedCalls *self)
{
  CgTimedCalls *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->tracks);
  for (gsize i = 0; i < copy->tracks.len; i++)
    {
      cg_vec_unshare (&copy->tracks.data[i].events);
      cg_vec_unshare (&copy->tracks.data[i].spans);
    }
  cg_vec_unshare (&copy->frames);
  cg_map_unshare (&copy->overlapping_frames);
  cg_trie_unshare (&copy->paths);
  cg_vec_unshare (&copy->places);
  cg_vec_unshare (&copy->open);
  cg_vec_unshare (&copy->n_open);
  return copy;
}

void
cg_timed_calls_free (CgTimedCalls *self)
{
  for (gsize i = 0; i < self->tracks.len; i++)
    {
      cg_vec_clear (&self->tracks.data[i].events);
      cg_vec_clear (&self->tracks.data[i].spans);
    }
  cg_vec_clear (&self->tracks);
  cg_vec_clear (&self->frames);
  cg_map_clear (&self->overlapping_frames);
  cg_trie_clear (&self->paths);
  cg_vec_clear (&self->places);
  cg_vec_clear (&self->open);
  cg_vec_clear (&self->n_open);
  g_free (self);
}

/* Collecting */

static void
add_frame (CgTimedCalls *self, CgStringId name)
{
  CgBuilder *builder = self->reader->builder;
  CgStringId shown = name != CG_NO_STRING ? name : cg_builder_string (builder, "[unnamed]", -1);
  CgSymbol symbol = { cg_reader_function_or_stand_in (self->reader, shown, CG_NO_STRING,
                                                      CG_NO_STRING, CG_NO_STRING) };

  cg_vec_extend (&self->frames, (gsize) name + 1, 0xff);
  self->frames.data[name] = cg_builder_symbol_frame (builder, &symbol);
}

static inline CgFrameId
get_frame (CgTimedCalls *self, CgStringId name)
{
  if (G_UNLIKELY (name >= self->frames.len || self->frames.data[name] == CG_NONE))
    add_frame (self, name);
  return self->frames.data[name];
}

static inline Track *
touch_track (CgTimedCalls *self, CgTrackId track, gint64 start, gint64 end)
{
  self->start = MIN (self->start, start);
  self->end = MAX (self->end, end);
  cg_vec_extend (&self->tracks, (gsize) track + 1, 0);
  return &self->tracks.data[track];
}

static inline void
add_event (CgTimedCalls *self, CgTrackId id, Event event)
{
  Track *track = touch_track (self, id, event.time, event.time);

  if (track->events.len > 0 && event.time < cg_vec_last (&track->events).time)
    track->is_unsorted = TRUE;
  cg_vec_push (&track->events, event);
}

void
cg_timed_calls_begin_frame (CgTimedCalls *self, CgTrackId track, gint64 time, guint32 key,
                            CgFrameId frame)
{
  add_event (self, track, (Event){ time, key, frame });
}

void
cg_timed_calls_begin (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name)
{
  add_event (self, track, (Event){ time, name, get_frame (self, name) });
}

void
cg_timed_calls_end (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name)
{
  add_event (self, track, (Event){ time, name, CG_NONE });
}

void
cg_timed_calls_add_whole (CgTimedCalls *self, CgTrackId id, gint64 start, gint64 end,
                          CgStringId name)
{
  Track *track = touch_track (self, id, start, end);

  cg_vec_push (&track->spans, (Span){ start, end, get_frame (self, name), 2 * track->events.len });
}

void
cg_timed_calls_put_later_outside (CgTimedCalls *self)
{
  self->is_later_outside = TRUE;
}

void
cg_timed_calls_expect_overlaps (CgTimedCalls *self, CgStringId name)
{
  cg_map_set (&self->overlapping_frames, get_frame (self, name), TRUE);
}

CgFrameId
cg_timed_calls_get_frame (CgTimedCalls *self, CgStringId name)
{
  return get_frame (self, name);
}

/* Warnings */

static void
note_fault (CgTimedCalls *self, Fault fault, gint64 time)
{
  if (self->faults[fault].count++ == 0 || time < self->faults[fault].first_time)
    self->faults[fault].first_time = time;
}

static void
warn_of_faults (CgTimedCalls *self)
{
  static const char *const messages[N_FAULTS] = {
    [FAULT_NO_BEGIN] = N_ ("an end has no begin, so its call was lost"),
    [FAULT_PREEMPTION] = N_ ("the end of a preemption has no begin, so its time stays with the "
                             "call that was preempted"),
    [FAULT_END_SKIPPED] = N_ ("a call was still open when its caller ended, and ends with it"),
    [FAULT_NO_END] = N_ ("a call never ends, and lasts as long as its caller or the recording"),
    [FAULT_OVERLAP] = N_ ("two calls of one thread overlap, and one was shortened"),
  };

  for (Fault fault = 0; fault < N_FAULTS; fault++)
    {
      unsigned long long count = self->faults[fault].count;
      unsigned long long time = (guint64) self->faults[fault].first_time
                                - (guint64) cg_builder_get_start (self->reader->builder);
      g_autofree char *text = NULL;

      if (count == 0)
        continue;
      /* Translators: a fault, how often it occurs, and a time in seconds. */
      text = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s (%llu time, at %llu.%09llu s)",
                                           "%s (%llu times, first at %llu.%09llu s)", count),
                              _ (messages[fault]), count, time / 1000000000, time % 1000000000);
      /* Only a missing begin loses a call. The other repairs keep every call, and sound recordings
       * need them too. */
      if (fault == FAULT_NO_BEGIN)
        cg_reader_warn_of_loss (self->reader, 0, "%s", text);
      else
        cg_reader_warn (self->reader, "%s", text);
    }
}

/* Pairing and nesting */

static void
add_place (CgTimedCalls *self, CgTrackId track, guint32 caller, CgFrameId frame)
{
  CgBuilder *builder = self->reader->builder;
  CgSiteId site = cg_builder_site (
      builder, caller < self->places.len ? self->places.data[caller].site : CG_NONE, frame);

  cg_vec_push (&self->places, (Place){ site, cg_builder_stack (builder, site, track) });
}

/* Appends a call, made by the innermost open one, and opens it. */
static inline void
open_call (CgTimedCalls *self, CgTrackId track, const Span *span, guint32 key)
{
  CgBuilder *builder = self->reader->builder;
  guint32 caller = self->open.len > 0 ? cg_vec_last (&self->open).path : CG_NONE;
  guint32 path = cg_trie_child (&self->paths, caller, span->frame);
  CgCall call = { span->start, MIN (span->end, self->end), .depth = self->open.len };

  if (G_UNLIKELY (path == self->places.len))
    add_place (self, track, caller, span->frame);
  CG_ASSUME (self->places.data != NULL);
  call.stack = self->places.data[path].stack;
  cg_vec_push (&self->open, (OpenCall){ span->end, builder->profile->calls.len, path, key });
  cg_builder_append_call (builder, &call);
}

/* uftrace writes no begin for the time that a thread was preempted, but it writes the end. */
static gboolean
is_end_of_preemption (const CgTimedCalls *self, CgStringId name)
{
  const CgProfile *profile = self->reader->builder->profile;

  /* In a format that drops strange ends, keys are not names, and must not be looked up as
   * strings. */
  if (self->strange_end != CG_STRANGE_END_CLOSES
      || g_strcmp0 (cg_profile_string (profile, name), "linux:schedule") != 0)
    return FALSE;
  return self->open.len == 0
         || !g_str_has_prefix (cg_profile_string (profile, cg_vec_last (&self->open).key) ?: "",
                               "linux:schedule");
}

static inline gboolean
is_open (const CgTimedCalls *self, guint32 key)
{
  return key < self->n_open.len && self->n_open.data[key] > 0;
}

/* How many open calls an end closes. */
static inline gsize
count_closed (const CgTimedCalls *self, guint32 key)
{
  gsize n = 1;

  if (self->open.len == 0)
    return 0;
  if (key == CG_NO_STRING)
    return 1;
  if (!is_open (self, key))
    return self->strange_end == CG_STRANGE_END_CLOSES && !is_end_of_preemption (self, key);
  while (self->open.data[self->open.len - n].key != key)
    n++;
  return n;
}

static inline gboolean
is_event_before (gconstpointer rows, guint32 a, guint32 b)
{
  const Event *events = rows;

  return events[a].time < events[b].time;
}

/* Some writers list each call's begin and end together, but the calls in any order. Sorting such
 * events would mix up those with equal times. So if they pair up by name as they stand, this turns
 * them into whole calls. */
static void
take_whole_pairs (CgTimedCalls *self, Track *track)
{
  const Event *events = track->events.data;
  gsize n_spans = track->spans.len;
  g_auto (CgIds) begins = { 0 };
  gsize i;

  for (i = 0; i < track->events.len && !cg_is_cancelled_at (self->reader->cancellable, i); i++)
    {
      guint32 begin;

      if (events[i].frame != CG_NONE)
        {
          cg_vec_push (&begins, i);
          continue;
        }
      if (begins.len == 0)
        break;
      begin = begins.data[--begins.len];
      if (events[i].key != events[begin].key || events[i].time < events[begin].time)
        break;
      cg_vec_push (&track->spans, (Span){ events[begin].time, events[i].time, events[begin].frame,
                                          2 * begin + 1 });
    }

  if (i < track->events.len || begins.len > 0)
    {
      track->spans.len = n_spans;
      return;
    }
  cg_vec_clear (&track->events);
  track->is_unsorted = FALSE;
}

/* Some writers put the end of a call of zero length before its begin. */
static inline gboolean
is_reversed_pair (const CgTimedCalls *self, const Event *end, const Event *next)
{
  return end->frame == CG_NONE && G_UNLIKELY (next->time == end->time) && next->frame != CG_NONE
         && next->key == end->key && end->key != CG_NO_STRING && !is_open (self, end->key)
         && self->open.len > 0 && self->strange_end == CG_STRANGE_END_CLOSES;
}

/* Pairs a track's begins and ends. If it has no whole calls, the pairs are already nested, and go
 * straight to the builder. Otherwise they are added to its spans, for nest_spans(). Returns FALSE
 * if the load is cancelled. */
static gboolean
pair_events (CgTimedCalls *self, CgTrackId id)
{
  GCancellable *cancellable = self->reader->cancellable;
  const CgProfile *profile = self->reader->builder->profile;
  Track *track = &self->tracks.data[id];
  gboolean is_tree = track->spans.len == 0;
  g_autofree guint32 *order = NULL;

  if (track->is_unsorted)
    {
      order = cg_timed_order (track->events.data, track->events.len, is_event_before, cancellable);
      if (order == NULL)
        return FALSE;
    }

  for (gsize i = 0; i < track->events.len; i++)
    {
      gsize position = order != NULL ? order[i] : i;
      Event *event = &track->events.data[position];
      gsize n_closed;

      if (cg_is_cancelled_at (cancellable, i))
        return FALSE;
      if (i + 1 < track->events.len)
        {
          gsize next_position = order != NULL ? order[i + 1] : i + 1;
          Event *next = &track->events.data[next_position];

          /* The two differ only in their frame, so this swaps them. */
          if (is_reversed_pair (self, event, next))
            {
              event->frame = next->frame;
              next->frame = CG_NONE;
            }
        }
      if (event->frame != CG_NONE)
        {
          Span span = { event->time, ENDLESS, event->frame, 2 * position + 1 };

          cg_vec_extend (&self->n_open, (gsize) event->key + 1, 0);
          self->n_open.data[event->key]++;
          if (is_tree)
            open_call (self, id, &span, event->key);
          else
            {
              cg_vec_push (&self->open, (OpenCall){ .row = track->spans.len, .key = event->key });
              cg_vec_push (&track->spans, span);
            }
          continue;
        }

      n_closed = count_closed (self, event->key);
      if (n_closed == 0)
        note_fault (self,
                    is_end_of_preemption (self, event->key) ? FAULT_PREEMPTION : FAULT_NO_BEGIN,
                    event->time);
      while (n_closed-- > 0)
        {
          const OpenCall *call = &self->open.data[--self->open.len];

          if (is_tree)
            cg_builder_end_call (self->reader->builder, call->row, event->time);
          else
            track->spans.data[call->row].end = event->time;
          self->n_open.data[call->key]--;
          if (n_closed > 0)
            note_fault (self, FAULT_END_SKIPPED, event->time);
        }
    }

  while (self->open.len > 0)
    {
      const OpenCall *call = &self->open.data[--self->open.len];

      self->n_open.data[call->key]--;
      note_fault (self, FAULT_NO_END,
                  is_tree ? profile->calls.data[call->row].start
                          : track->spans.data[call->row].start);
    }
  cg_vec_clear (&track->events);
  return TRUE;
}

static inline gboolean
is_span_before (gconstpointer rows, guint32 a, guint32 b)
{
  const Span *spans = rows;

  if (spans[a].start != spans[b].start)
    return spans[a].start < spans[b].start;
  if (spans[a].end != spans[b].end)
    return spans[a].end > spans[b].end;
  return spans[a].position < spans[b].position;
}

static inline gboolean
is_span_before_if_later_is_outside (gconstpointer rows, guint32 a, guint32 b)
{
  const Span *spans = rows;

  if (spans[a].start != spans[b].start || spans[a].end != spans[b].end)
    return is_span_before (rows, a, b);
  return spans[a].position != spans[b].position ? spans[a].position > spans[b].position : a > b;
}

/* Closes the open calls that cannot hold @span. Where it overlaps one, whichever of the two loses
 * less is shortened. */
static inline void
find_caller (CgTimedCalls *self, Span *span)
{
  while (self->open.len > 0 && cg_vec_last (&self->open).end <= span->start)
    self->open.len--;
  while (self->open.len > 0 && span->end > cg_vec_last (&self->open).end)
    {
      const OpenCall *top = &cg_vec_last (&self->open);
      guint64 inside = (guint64) top->end - (guint64) span->start;
      guint64 outside = (guint64) span->end - (guint64) top->end;

      if (cg_map_get (&self->overlapping_frames, span->frame) == CG_NONE
          && cg_map_get (&self->overlapping_frames, self->paths.nodes.data[top->path].key)
                 == CG_NONE)
        note_fault (self, FAULT_OVERLAP, span->start);
      if (span->end == ENDLESS || inside >= outside)
        span->end = top->end;
      else
        {
          cg_builder_end_call (self->reader->builder, top->row, span->start);
          self->open.len--;
        }
    }
}

static gboolean
nest_spans (CgTimedCalls *self, CgTrackId id)
{
  GCancellable *cancellable = self->reader->cancellable;
  Track *track = &self->tracks.data[id];
  g_autofree guint32 *order =
      self->is_later_outside
          ? cg_timed_order (track->spans.data, track->spans.len, is_span_before_if_later_is_outside,
                            cancellable)
          : cg_timed_order (track->spans.data, track->spans.len, is_span_before, cancellable);

  if (order == NULL)
    return FALSE;
  for (gsize i = 0; i < track->spans.len; i++)
    {
      Span span = track->spans.data[order[i]];

      if (cg_is_cancelled_at (cancellable, i))
        return FALSE;
      find_caller (self, &span);
      open_call (self, id, &span, CG_NO_STRING);
    }
  self->open.len = 0;
  cg_vec_clear (&track->spans);
  return TRUE;
}

gboolean
cg_timed_calls_finish (CgTimedCalls *self, GError **error)
{
  CgBuilder *builder = self->reader->builder;

  if (self->tracks.len == 0)
    return TRUE;

  cg_progress_set_phase (self->reader->progress, CG_PHASE_MERGING);
  cg_builder_note_time (builder, self->start);
  cg_builder_note_time (builder, self->end);
  for (CgTrackId id = 0; id < self->tracks.len; id++)
    {
      cg_trie_clear (&self->paths);
      self->places.len = 0;
      if (self->tracks.data[id].is_unsorted)
        take_whole_pairs (self, &self->tracks.data[id]);
      if (!pair_events (self, id) || !nest_spans (self, id))
        return !g_cancellable_set_error_if_cancelled (self->reader->cancellable, error);
    }

  warn_of_faults (self);
  if (builder->profile->calls.len > 0)
    cg_builder_add_call_metric (builder);
  return TRUE;
}

gboolean
cg_timed_calls_left_any_open (const CgTimedCalls *self)
{
  return self->faults[FAULT_NO_END].count > 0;
}
