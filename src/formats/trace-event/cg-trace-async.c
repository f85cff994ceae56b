/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/trace-event/cg-trace-async.h"

typedef struct
{
  gint64 time;
  CgStringId name;
  CgStringId process;
  CgStringId lane; /* in `lanes` */
  gboolean is_begin;
} HeldEvent;

typedef struct
{
  gint64 time;
  CgStringId name;
  guint32 previous; /* the one before it that waits for the same end, or CG_NONE */
} SourceBegin;

struct _CgTraceAsync
{
  CgReader *reader;
  CgTimedCalls *calls;

  CG_VEC (HeldEvent) held;
  CgStrings lanes; /* a category and an id, which together stand for a thread */
  gboolean has_untimed_events;

  CG_VEC (SourceBegin) source_begins;
  CgMap waiting_sources; /* the last begin, by track */
};

CgTraceAsync *
cg_trace_async_new (CgReader *reader, CgTimedCalls *calls)
{
  CgTraceAsync *self = g_new0 (CgTraceAsync, 1);

  self->reader = reader;
  self->calls = calls;
  cg_strings_init (&self->lanes);
  return self;
}

CgTraceAsync *
cg_trace_async_copy (const CgTraceAsync *self, CgTimedCalls *calls)
{
  CgTraceAsync *copy = g_memdup2 (self, sizeof *self);

  copy->calls = calls;
  cg_vec_unshare (&copy->held);
  cg_strings_unshare (&copy->lanes);
  cg_vec_unshare (&copy->source_begins);
  cg_map_unshare (&copy->waiting_sources);
  return copy;
}

void
cg_trace_async_free (CgTraceAsync *self)
{
  cg_vec_clear (&self->held);
  cg_strings_clear (&self->lanes);
  cg_vec_clear (&self->source_begins);
  cg_map_clear (&self->waiting_sources);
  g_free (self);
}

static void
skip_source (CgTraceAsync *self)
{
  cg_reader_skip (self->reader, _ ("a “Source” span has no usable begin or end, and was left out"));
}

void
cg_trace_async_take_source (CgTraceAsync *self, const CgTraceEvent *event, CgTrackId track)
{
  guint32 last = cg_map_get (&self->waiting_sources, track);

  if (!event->has_time || (event->phase == 'e' && last == CG_NONE))
    {
      skip_source (self);
      return;
    }
  if (event->phase == 'b')
    {
      cg_map_set (&self->waiting_sources, track, self->source_begins.len);
      cg_vec_push (&self->source_begins, (SourceBegin){ event->time, event->name, last });
      /* A header can begin or end in the middle of a declaration, so its span may overlap other
       * calls. */
      cg_timed_calls_expect_overlaps (self->calls, event->name);
      return;
    }

  cg_map_remove (&self->waiting_sources, track);
  for (; last != CG_NONE; last = self->source_begins.data[last].previous)
    if (self->source_begins.data[last].time > event->time)
      skip_source (self);
    else
      cg_timed_calls_add_whole (self->calls, track, self->source_begins.data[last].time,
                                event->time, self->source_begins.data[last].name);
}

void
cg_trace_async_hold (CgTraceAsync *self, const CgTraceEvent *event, const char *category,
                     const char *id)
{
  g_autofree char *lane = g_strconcat (category, *category != '\0' ? " #" : "#", id, NULL);

  if (event->has_time)
    cg_vec_push (&self->held,
                 (HeldEvent){ event->time, event->name, event->process,
                              cg_strings_intern (&self->lanes, lane, -1), event->phase == 'b' });
  else
    self->has_untimed_events = TRUE;
}

void
cg_trace_async_finish (CgTraceAsync *self, gboolean are_wanted)
{
  CgBuilder *builder = self->reader->builder;

  if (self->waiting_sources.len > 0)
    skip_source (self);
  if (!are_wanted)
    return;

  if (self->has_untimed_events)
    cg_reader_warn_of_loss (self->reader, 0,
                            _ ("some async events have no usable “ts”, and were lost"));
  for (gsize i = 0; i < self->held.len && !cg_is_cancelled_at (self->reader->cancellable, i); i++)
    {
      const HeldEvent *event = &self->held.data[i];
      CgStringId lane = cg_builder_string (builder, cg_strings_get (&self->lanes, event->lane), -1);
      CgTrackId track =
          cg_builder_track (builder, &(CgTrack){ .process = event->process, .thread = lane });

      if (event->is_begin)
        cg_timed_calls_begin (self->calls, track, event->time, event->name);
      else
        cg_timed_calls_end (self->calls, track, event->time, event->name);
    }
}
