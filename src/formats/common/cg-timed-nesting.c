/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-timed-nesting.h"

#include "formats/common/cg-timed-order.h"

#define ENDLESS G_MAXINT64

static void
note_fault (CgNester *self, CgNestingFault fault, gint64 time)
{
  cg_fault_tally_add (&self->faults[fault], (CgFaultTally){ 1, time });
}

/* Appends a call, made by the innermost open one, and opens it. */
G_ALWAYS_INLINE static inline void
open_call (CgNester *self, const CgTimedSpan *span, guint32 key)
{
  guint32 caller = self->open.len > 0 ? cg_vec_last (&self->open).path : CG_NONE;
  guint32 path = cg_trie_child (&self->track->paths, caller, span->frame);

  self->track->calls[self->n_nested] =
      (CgCall){ span->start, MIN (span->end, self->rules->end), path, self->open.len };
  cg_vec_push (&self->open, (CgOpenCall){ span->end, self->n_nested++, path, key });
}

/* Begins and ends */

/* uftrace writes no begin for the time that a thread was preempted, but it writes the end. */
static gboolean
is_end_of_preemption (const CgNester *self, guint32 key)
{
  return key == self->rules->preemption_key
         && (self->open.len == 0
             || cg_map_get (&self->rules->scheduler_keys, cg_vec_last (&self->open).key)
                    == CG_NONE);
}

static inline gboolean
is_open (const CgNester *self, guint32 key)
{
  return key < self->n_open.len && self->n_open.data[key] > 0;
}

/* How many open calls an end closes. */
static inline gsize
count_closed (const CgNester *self, guint32 key)
{
  gsize n = 1;

  if (self->open.len == 0)
    return 0;
  if (key == CG_NO_STRING)
    return 1;
  if (!is_open (self, key))
    return self->rules->strange_end_closes && !is_end_of_preemption (self, key);
  while (self->open.data[self->open.len - n].key != key)
    n++;
  return n;
}

static inline gboolean
is_event_before (gconstpointer rows, guint32 a, guint32 b)
{
  const CgTimedEvent *events = rows;

  return events[a].time < events[b].time;
}

/* Some writers list each call's begin and end together, but the calls in any order. Sorting such
 * events would mix up those with equal times. So if they pair up by name as they stand, this turns
 * them into whole calls and returns TRUE. */
static gboolean
take_whole_pairs (CgNester *self, const CgTimedEvent *events)
{
  CgTimedTrack *track = self->track;
  gsize n_spans = track->spans.len;
  g_auto (CgIds) begins = { 0 };
  gsize i;

  for (i = 0; i < track->events.len && !cg_is_cancelled_at (self->cancellable, i); i++)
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
      cg_vec_push (&track->spans, (CgTimedSpan){ events[begin].time, events[i].time,
                                                 events[begin].frame, 2 * begin + 1 });
    }

  if (i == track->events.len && begins.len == 0)
    return TRUE;
  track->spans.len = n_spans;
  return FALSE;
}

/* Some writers put the end of a call of zero length before its begin. */
static inline gboolean
is_reversed_pair (const CgNester *self, const CgTimedEvent *end, const CgTimedEvent *next)
{
  return end->frame == CG_NONE && G_UNLIKELY (next->time == end->time) && next->frame != CG_NONE
         && next->key == end->key && end->key != CG_NO_STRING && !is_open (self, end->key)
         && self->open.len > 0 && self->rules->strange_end_closes;
}

/* If the track has no whole calls, as @is_tree says, its pairs are already nested and become calls
 * at once. Otherwise they are added to its spans, for nest_spans(). */
G_ALWAYS_INLINE static inline void
take_begin (CgNester *self, const CgTimedEvent *event, gsize position, gboolean is_tree)
{
  CgTimedSpan span = { event->time, ENDLESS, event->frame, 2 * position + 1 };

  cg_vec_extend (&self->n_open, (gsize) event->key + 1, 0);
  self->n_open.data[event->key]++;
  if (is_tree)
    open_call (self, &span, event->key);
  else
    {
      cg_vec_push (&self->open, (CgOpenCall){ .row = self->track->spans.len, .key = event->key });
      cg_vec_push (&self->track->spans, span);
    }
}

G_ALWAYS_INLINE static inline void
take_end (CgNester *self, const CgTimedEvent *event, gboolean is_tree)
{
  gsize n_closed = count_closed (self, event->key);

  if (n_closed == 0)
    note_fault (
        self, is_end_of_preemption (self, event->key) ? CG_NESTING_PREEMPTION : CG_NESTING_NO_BEGIN,
        event->time);
  while (n_closed-- > 0)
    {
      const CgOpenCall *call = &self->open.data[--self->open.len];

      if (is_tree)
        self->track->calls[call->row].end = event->time;
      else
        self->track->spans.data[call->row].end = event->time;
      self->n_open.data[call->key]--;
      if (n_closed > 0)
        note_fault (self, CG_NESTING_END_SKIPPED, event->time);
    }
}

static void
give_up_open_calls (CgNester *self, gboolean is_tree)
{
  while (self->open.len > 0)
    {
      const CgOpenCall *call = &self->open.data[--self->open.len];

      self->n_open.data[call->key]--;
      note_fault (self, CG_NESTING_NO_END,
                  is_tree ? self->track->calls[call->row].start
                          : self->track->spans.data[call->row].start);
    }
}

/* Where the events to be paired come from: the packed list as it stands, or else an array in the
 * given order. */
typedef struct
{
  CgTimedCursor cursor;
  const CgTimedEvent *events;
  const guint32 *order;
} Source;

/* Takes event number @i, which must follow the one that was taken before. */
static inline CgTimedEvent
take_event (Source *source, gsize i)
{
  return source->order != NULL ? source->events[source->order[i]]
                               : cg_timed_events_next (&source->cursor);
}

/* There must be an event. */
static gboolean
pair_events (CgNester *self, Source source)
{
  gboolean is_tree = self->track->spans.len == 0;
  gsize n_events = self->track->events.len;
  CgTimedEvent next = take_event (&source, 0);

  for (gsize i = 0; i < n_events; i++)
    {
      CgTimedEvent event = next;

      if (cg_is_cancelled_at (self->cancellable, i))
        return FALSE;
      if (i + 1 < n_events)
        {
          next = take_event (&source, i + 1);
          /* The two differ only in their frame, so this swaps them. */
          if (is_reversed_pair (self, &event, &next))
            {
              event.frame = next.frame;
              next.frame = CG_NONE;
            }
        }
      if (event.frame != CG_NONE)
        take_begin (self, &event, source.order != NULL ? source.order[i] : i, is_tree);
      else
        take_end (self, &event, is_tree);
    }
  give_up_open_calls (self, is_tree);
  return TRUE;
}

static gboolean
pair_unsorted_events (CgNester *self)
{
  CgTimedCursor cursor = cg_timed_events_open (&self->track->events);
  gsize n_events = self->track->events.len;
  g_autofree CgTimedEvent *events = NULL;
  g_autofree guint32 *order = NULL;

  if (!cg_memory_can_take (n_events, sizeof *events))
    return FALSE;
  events = cg_bulk_new (CgTimedEvent, n_events);
  for (gsize i = 0; i < n_events; i++)
    events[i] = cg_timed_events_next (&cursor);
  if (take_whole_pairs (self, events))
    return TRUE;
  order = cg_timed_order (events, n_events, is_event_before, self->cancellable);
  return order != NULL && pair_events (self, (Source){ .events = events, .order = order });
}

/* Whole calls */

static inline gboolean
is_span_before (gconstpointer rows, guint32 a, guint32 b)
{
  const CgTimedSpan *spans = rows;

  if (spans[a].start != spans[b].start)
    return spans[a].start < spans[b].start;
  if (spans[a].end != spans[b].end)
    return spans[a].end > spans[b].end;
  return spans[a].position < spans[b].position;
}

static inline gboolean
is_span_before_if_later_is_outside (gconstpointer rows, guint32 a, guint32 b)
{
  const CgTimedSpan *spans = rows;

  if (spans[a].start != spans[b].start || spans[a].end != spans[b].end)
    return is_span_before (rows, a, b);
  return spans[a].position != spans[b].position ? spans[a].position > spans[b].position : a > b;
}

/* Closes the open calls that cannot hold @span. Where it overlaps one, whichever of the two loses
 * less is shortened. */
static inline void
find_caller (CgNester *self, CgTimedSpan *span)
{
  while (self->open.len > 0 && cg_vec_last (&self->open).end <= span->start)
    self->open.len--;
  while (self->open.len > 0 && span->end > cg_vec_last (&self->open).end)
    {
      const CgOpenCall *top = &cg_vec_last (&self->open);
      guint64 inside = (guint64) top->end - (guint64) span->start;
      guint64 outside = (guint64) span->end - (guint64) top->end;

      if (cg_map_get (&self->rules->overlapping_frames, span->frame) == CG_NONE
          && cg_map_get (&self->rules->overlapping_frames,
                         self->track->paths.nodes.data[top->path].key)
                 == CG_NONE)
        note_fault (self, CG_NESTING_OVERLAP, span->start);
      if (span->end == ENDLESS || inside >= outside)
        span->end = top->end;
      else
        {
          self->track->calls[top->row].end = span->start;
          self->open.len--;
        }
    }
}

static gboolean
nest_spans (CgNester *self)
{
  CgTimedTrack *track = self->track;
  g_autofree guint32 *order =
      self->rules->is_later_outside
          ? cg_timed_order (track->spans.data, track->spans.len, is_span_before_if_later_is_outside,
                            self->cancellable)
          : cg_timed_order (track->spans.data, track->spans.len, is_span_before, self->cancellable);

  if (order == NULL)
    return FALSE;
  for (gsize i = 0; i < track->spans.len; i++)
    {
      CgTimedSpan span = track->spans.data[order[i]];

      if (cg_is_cancelled_at (self->cancellable, i))
        return FALSE;
      find_caller (self, &span);
      open_call (self, &span, CG_NO_STRING);
    }
  self->open.len = 0;
  cg_vec_clear (&track->spans);
  return TRUE;
}

gboolean
cg_nester_nest (CgNester *self, CgTimedTrack *track)
{
  self->track = track;
  self->n_nested = 0;
  if (track->events.len > 0
      && !(track->is_unsorted
               ? pair_unsorted_events (self)
               : pair_events (self, (Source){ cg_timed_events_open (&track->events) })))
    return FALSE;
  cg_timed_events_clear (&track->events);
  if (!nest_spans (self))
    return FALSE;
  g_assert (self->n_nested == track->n_calls);
  cg_map_clear (&track->paths.overflow);
  return TRUE;
}

void
cg_nester_clear (CgNester *self)
{
  cg_vec_clear (&self->open);
  cg_vec_clear (&self->n_open);
}
