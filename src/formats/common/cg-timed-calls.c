/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-timed-calls.h"

#include "formats/common/cg-reader-names.h"
#include "formats/common/cg-timed-nesting.h"

#define SCHEDULER_NAME "linux:schedule"
/* Fewer calls than this are nested before a second thread has started. */
#define MIN_CALLS_FOR_HELPER 10000

typedef enum
{
  FREE_FOR_READER,
  FREE_FOR_BOTH,
  TAKEN,
} TrackState;

struct _CgTimedCalls
{
  CgReader *reader;
  CgNestingRules rules;
  CG_VEC (CgTimedTrack) tracks;
  CgIds frames; /* by name */
  gint64 start;

  /* The rest is set once the nesting has started. */
  gint *states; /* the TrackState of each track, which is changed atomically */
  gboolean has_room;
  CgNester nester;
  GThread *helper; /* or NULL */
  CgNester helper_nester;
  CgMemoryWatch helper_watch;
  gboolean helper_has_failed;
};

CgTimedCalls *
cg_timed_calls_new (CgReader *reader, CgStrangeEnd strange_end)
{
  CgTimedCalls *self = g_new0 (CgTimedCalls, 1);

  self->reader = reader;
  self->rules.strange_end_closes = strange_end == CG_STRANGE_END_CLOSES;
  self->rules.end = G_MININT64;
  self->start = G_MAXINT64;
  return self;
}

CgTimedCalls *
cg_timed_calls_copy (const CgTimedCalls *self)
{
  CgTimedCalls *copy = g_memdup2 (self, sizeof *self);

  g_assert (self->states == NULL);
  cg_vec_unshare (&copy->tracks);
  for (gsize i = 0; i < copy->tracks.len; i++)
    {
      cg_timed_events_unshare (&copy->tracks.data[i].events);
      cg_vec_unshare (&copy->tracks.data[i].spans);
    }
  cg_vec_unshare (&copy->frames);
  cg_map_unshare (&copy->rules.overlapping_frames);
  cg_map_unshare (&copy->rules.scheduler_keys);
  return copy;
}

void
cg_timed_calls_free (CgTimedCalls *self)
{
  g_assert (self->helper == NULL);
  for (gsize i = 0; i < self->tracks.len; i++)
    {
      cg_timed_events_clear (&self->tracks.data[i].events);
      cg_vec_clear (&self->tracks.data[i].spans);
      cg_trie_clear (&self->tracks.data[i].paths);
    }
  cg_vec_clear (&self->tracks);
  cg_vec_clear (&self->frames);
  cg_map_clear (&self->rules.overlapping_frames);
  cg_map_clear (&self->rules.scheduler_keys);
  cg_nester_clear (&self->nester);
  cg_nester_clear (&self->helper_nester);
  g_free (self->states);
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
  if (g_str_has_prefix (cg_profile_string (builder->profile, shown), SCHEDULER_NAME))
    cg_map_set (&self->rules.scheduler_keys, name, TRUE);
}

static inline CgFrameId
get_frame (CgTimedCalls *self, CgStringId name)
{
  if (G_UNLIKELY (name >= self->frames.len || self->frames.data[name] == CG_NONE))
    add_frame (self, name);
  return self->frames.data[name];
}

static inline CgTimedTrack *
touch_track (CgTimedCalls *self, CgTrackId track, gint64 start, gint64 end)
{
  self->start = MIN (self->start, start);
  self->rules.end = MAX (self->rules.end, end);
  cg_vec_extend (&self->tracks, (gsize) track + 1, 0);
  return &self->tracks.data[track];
}

/* This works on copies, which can stay in registers although bytes are written meanwhile. */
G_ALWAYS_INLINE static inline void
add_events (CgTimedCalls *self, CgTrackId id, const CgTimedEvent *events, gsize n)
{
  CgTimedTrack *track = touch_track (self, id, events[0].time, events[0].time);
  gint64 start = self->start, end = self->rules.end;
  gboolean is_unsorted = FALSE;
  gsize n_begins = 0;
  CgTimedEvents packed;

  cg_timed_events_reserve (&track->events, n);
  packed = track->events;
  for (gsize i = 0; i < n; i++)
    {
      start = MIN (start, events[i].time);
      end = MAX (end, events[i].time);
      is_unsorted |= packed.len > 0 && events[i].time < packed.last_time;
      n_begins += events[i].frame != CG_NONE;
      cg_timed_events_append (&packed, events[i]);
    }
  track->events = packed;
  track->is_unsorted |= is_unsorted;
  track->n_calls += n_begins;
  self->start = start;
  self->rules.end = end;
}

static void
add_event (CgTimedCalls *self, CgTrackId id, CgTimedEvent event)
{
  add_events (self, id, &event, 1);
}

void
cg_timed_calls_begin_frame (CgTimedCalls *self, CgTrackId track, gint64 time, guint32 key,
                            CgFrameId frame)
{
  add_event (self, track, (CgTimedEvent){ time, key, frame });
}

void
cg_timed_calls_begin (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name)
{
  add_event (self, track, (CgTimedEvent){ time, name, get_frame (self, name) });
}

void
cg_timed_calls_end (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name)
{
  add_event (self, track, (CgTimedEvent){ time, name, CG_NONE });
}

void
cg_timed_calls_add_streak (CgTimedCalls *self, CgTrackId track, const CgTimedStreak *streak)
{
  CgTimedEvent events[CG_TIMED_STREAK_SIZE];

  /* Begins and ends follow no pattern, so nothing here branches on which an event is. */
  for (gsize i = 0; i < streak->len; i++)
    {
      CgStringId name = streak->names[i];
      guint32 ones_if_end = streak->are_begins[i] - 1;
      CgFrameId frame = name < self->frames.len ? self->frames.data[name] : CG_NONE;

      if (G_UNLIKELY ((frame & ~ones_if_end) == CG_NONE))
        frame = get_frame (self, name);
      events[i] = (CgTimedEvent){ streak->times[i], name, frame | ones_if_end };
    }
  if (streak->len > 0)
    add_events (self, track, events, streak->len);
}

void
cg_timed_calls_add_whole (CgTimedCalls *self, CgTrackId id, gint64 start, gint64 end,
                          CgStringId name)
{
  CgTimedTrack *track = touch_track (self, id, start, end);

  track->n_calls++;
  cg_vec_push (&track->spans,
               (CgTimedSpan){ start, end, get_frame (self, name), 2 * track->events.len });
}

void
cg_timed_calls_put_later_outside (CgTimedCalls *self)
{
  self->rules.is_later_outside = TRUE;
}

void
cg_timed_calls_expect_overlaps (CgTimedCalls *self, CgStringId name)
{
  cg_map_set (&self->rules.overlapping_frames, get_frame (self, name), TRUE);
}

CgFrameId
cg_timed_calls_get_frame (CgTimedCalls *self, CgStringId name)
{
  return get_frame (self, name);
}

/* Finishing */

static void
warn_of_faults (CgTimedCalls *self)
{
  static const char *const messages[CG_N_NESTING_FAULTS] = {
    [CG_NESTING_NO_BEGIN] = N_ ("an end has no begin, so its call was lost"),
    [CG_NESTING_PREEMPTION] =
        N_ ("the end of a preemption has no begin, so its time stays with the "
            "call that was preempted"),
    [CG_NESTING_END_SKIPPED] = N_ ("a call was still open when its caller ended, and ends with it"),
    [CG_NESTING_NO_END] =
        N_ ("a call never ends, and lasts as long as its caller or the recording"),
    [CG_NESTING_OVERLAP] = N_ ("two calls of one thread overlap, and one was shortened"),
  };

  for (CgNestingFault fault = 0; fault < CG_N_NESTING_FAULTS; fault++)
    {
      unsigned long long count = self->nester.faults[fault].count;
      unsigned long long time = (guint64) self->nester.faults[fault].first_time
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
      if (fault == CG_NESTING_NO_BEGIN)
        cg_reader_warn_of_loss (self->reader, 0, "%s", text);
      else
        cg_reader_warn (self->reader, "%s", text);
    }
}

/* The helper works from the last track backwards, until it meets the reading thread. */
static gpointer
help_nesting (gpointer data)
{
  CgTimedCalls *self = data;

  cg_memory_watch_begin (&self->helper_watch, CG_MARGIN_TO_USE, self->reader->cancellable);
  self->helper_nester = (CgNester){ &self->rules, self->helper_watch.cancellable };
  for (CgTrackId id = self->tracks.len; id-- > 0 && !self->helper_has_failed;)
    if (g_atomic_int_compare_and_exchange (&self->states[id], FREE_FOR_BOTH, TAKEN))
      self->helper_has_failed = !cg_nester_nest (&self->helper_nester, &self->tracks.data[id]);
  cg_memory_watch_end (&self->helper_watch, NULL);
  return NULL;
}

void
cg_timed_calls_start_nesting (CgTimedCalls *self)
{
  CgBuilder *builder = self->reader->builder;
  gsize n_calls = 0;
  CgCall *calls;

  if (self->tracks.len == 0 || self->states != NULL)
    return;
  self->states = cg_bulk_new0 (gint, self->tracks.len);
  self->nester = (CgNester){ &self->rules, self->reader->cancellable };
  /* Where strange ends are dropped, keys need not be names. */
  self->rules.preemption_key =
      self->rules.strange_end_closes ? cg_builder_string (builder, SCHEDULER_NAME, -1) : CG_NONE;
  for (CgTrackId id = 0; id < self->tracks.len; id++)
    n_calls += self->tracks.data[id].n_calls;
  self->has_room = cg_memory_can_take (n_calls, sizeof *calls);
  if (!self->has_room)
    return;

  calls = cg_builder_reserve_calls (builder, n_calls);
  for (CgTrackId id = 0; id < self->tracks.len; id++)
    {
      /* Sorting takes much memory, and two threads that asked for it could both be told yes. */
      self->states[id] =
          cg_timed_track_is_in_order (&self->tracks.data[id]) ? FREE_FOR_BOTH : FREE_FOR_READER;
      self->tracks.data[id].calls = calls;
      calls += self->tracks.data[id].n_calls;
    }
  if (n_calls >= MIN_CALLS_FOR_HELPER)
    self->helper = g_thread_new ("nesting", help_nesting, self);
}

static gboolean
nest_remaining_tracks (CgTimedCalls *self)
{
  gboolean is_whole = self->has_room;

  for (CgTrackId id = 0; id < self->tracks.len && is_whole; id++)
    if (g_atomic_int_exchange (&self->states[id], TAKEN) != TAKEN)
      is_whole = cg_nester_nest (&self->nester, &self->tracks.data[id]);
  if (self->helper == NULL)
    return is_whole;

  g_thread_join (g_steal_pointer (&self->helper));
  cg_memory_take_over (&self->helper_watch);
  for (CgNestingFault fault = 0; fault < CG_N_NESTING_FAULTS; fault++)
    cg_fault_tally_add (&self->nester.faults[fault], self->helper_nester.faults[fault]);
  return is_whole && !self->helper_has_failed;
}

/* Gives each of a nested track's paths a stack, and appends its calls. A track has far fewer paths
 * than calls, so the builder's large tables are seldom asked. */
static gboolean
append_track (CgTimedCalls *self, CgTrackId id)
{
  CgBuilder *builder = self->reader->builder;
  CgTimedTrack *track = &self->tracks.data[id];
  g_autofree CgSiteId *sites = cg_bulk_new (CgSiteId, track->paths.nodes.len);
  g_autofree CgStackId *stacks = cg_bulk_new (CgStackId, track->paths.nodes.len);

  for (gsize path = 0; path < track->paths.nodes.len; path++)
    {
      const CgTrieNode *node = &track->paths.nodes.data[path];

      if (cg_is_cancelled_at (self->reader->cancellable, path))
        return FALSE;
      sites[path] = cg_builder_site (
          builder, node->parent != CG_NONE ? sites[node->parent] : CG_NONE, node->key);
      stacks[path] = cg_builder_stack (builder, sites[path], id);
    }
  cg_trie_clear (&track->paths);
  for (gsize i = 0; i < track->n_calls; i++)
    track->calls[i].stack = stacks[track->calls[i].stack];
  cg_builder_append_reserved_calls (builder, track->n_calls);
  return TRUE;
}

gboolean
cg_timed_calls_finish (CgTimedCalls *self, GError **error)
{
  CgBuilder *builder = self->reader->builder;
  gboolean is_whole;

  if (self->tracks.len == 0)
    return TRUE;

  cg_progress_set_phase (self->reader->progress, CG_PHASE_MERGING);
  cg_builder_note_time (builder, self->start);
  cg_builder_note_time (builder, self->rules.end);
  cg_timed_calls_start_nesting (self);
  is_whole = nest_remaining_tracks (self);
  for (CgTrackId id = 0; id < self->tracks.len && is_whole; id++)
    is_whole = append_track (self, id);
  if (!is_whole)
    {
      g_cancellable_set_error_if_cancelled (self->reader->cancellable, error);
      return FALSE;
    }

  warn_of_faults (self);
  if (builder->profile->calls.len > 0)
    cg_builder_add_call_metric (builder);
  return TRUE;
}

gboolean
cg_timed_calls_left_any_open (const CgTimedCalls *self)
{
  return self->nester.faults[CG_NESTING_NO_END].count > 0;
}
