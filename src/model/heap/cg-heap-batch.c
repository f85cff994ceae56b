/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recording can have billions of events, so each instruction for one counts. Which event comes
 * next cannot be predicted, so nothing here branches on it. */

#include "model/heap/cg-heap-batch.h"

/* The totals of more kinds than this outgrow the processor's cache. */
#define MAX_CACHED_KINDS 100000

#define N_LANES 8
typedef guint32 Lanes __attribute__ ((vector_size (N_LANES * sizeof (guint32))));

/* What each event changes. It is worked out beforehand, since that can be done for several at once.
 * Places are in bytes from the start of the recorder's tallies. */
typedef struct
{
  guint32 totals_places[CG_HEAP_BATCH_SIZE];
  guint32 count_places[CG_HEAP_BATCH_SIZE];
  gint32 signs[CG_HEAP_BATCH_SIZE]; /* 1 for an allocation, -1 for a free */
} Steps;

/* An event's class is worked out by adding. */
G_STATIC_ASSERT (CG_HEAP_EVENT_ALLOCATION == 0 && CG_HEAP_EVENT_FREE == 1
                 && CG_HEAP_EVENT_TEMPORARY == 2);

/* The batch is read as one array that begins with `previous`. */
G_STATIC_ASSERT (offsetof (CgHeapBatch, events)
                 == offsetof (CgHeapBatch, previous) + sizeof (guint32));

/* Whether the places fit 32 bits, and no batch can take the level past 64 bits. That spares a check
 * at each event. */
static gboolean
has_room (const CgHeapRecorder *recorder)
{
  const gint64 half = G_MAXINT64 / 2;

  return recorder->tallies.len < G_MAXUINT32 / sizeof (CgHeapTotals)
         && recorder->largest_size < half / CG_HEAP_BATCH_SIZE && recorder->pulse.level < half
         && recorder->pulse.level > -half;
}

G_ALWAYS_INLINE static inline void
plan_steps (const CgHeapBatch *batch, gsize n_events, Steps *steps)
{
  const char *start = (const char *) batch + offsetof (CgHeapBatch, previous);

  for (gsize i = 0; i < n_events; i += N_LANES)
    {
      Lanes before, events, is_free, is_temporary, totals_places, count_places, signs;

      memcpy (&before, start + i * sizeof (guint32), sizeof before);
      memcpy (&events, &batch->events[i], sizeof events);
      is_free = events & 1;
      /* This is `events == before + 1`. GCC would compare vectors this wide one lane at a time. */
      is_temporary = (((events ^ (before + 1)) - 1) >> 31) & is_free;
      totals_places = (events >> 1) * (guint32) sizeof (CgHeapTotals);
      count_places = totals_places + (is_free + is_temporary) * (guint32) sizeof (guint32);
      signs = 1 - is_free - is_free;
      memcpy (&steps->totals_places[i], &totals_places, sizeof (Lanes));
      memcpy (&steps->count_places[i], &count_places, sizeof (Lanes));
      memcpy (&steps->signs[i], &signs, sizeof (Lanes));
    }
}

#ifdef __x86_64__
__attribute__ ((target ("avx2"))) static void
plan_steps_with_avx2 (const CgHeapBatch *batch, gsize n_events, Steps *steps)
{
  plan_steps (batch, n_events, steps);
}
#endif

/* This is rare, and is kept out of the loop so that the usual event takes no jump. */
G_NO_INLINE __attribute__ ((cold)) static void
touch (CgHeapRecorder *recorder, guint32 event)
{
  cg_heap_recorder_touch (recorder, event / 2);
}

/* Returns how many of the steps led to the last new maximum of the level, or 0 if there is none. */
static gsize
take_steps (CgHeapRecorder *recorder, const CgHeapBatch *batch, const Steps *steps, gsize n_steps)
{
  char *tallies = (char *) recorder->tallies.data;
  CgHeapPulse *pulse = &recorder->pulse;
  const guint32 epoch = pulse->epoch;
  const gint64 first = pulse->n_events;
  gint64 level = pulse->level, rise = pulse->rise, number = first, after_rise = first;

  for (gsize four = 0; four < n_steps; four += 4)
#pragma GCC unroll 4
    for (gsize i = four; i < four + 4; i++)
      {
        CgHeapTotals *totals = (CgHeapTotals *) (tallies + steps->totals_places[i]);
        gint64 sign = steps->signs[i];

        if (G_UNLIKELY (totals->epoch != epoch))
          touch (recorder, batch->events[i]);
        ++*(guint32 *) (tallies + offsetof (CgHeapTotals, counts) + steps->count_places[i]);
        level += sign * totals->size;
        totals->age -= sign * number++;
        after_rise = level > rise ? number : after_rise;
        rise = MAX (rise, level);
      }
  pulse->level = level;
  pulse->rise = rise;
  pulse->n_events = number;
  return after_rise - first;
}

/* A growing heap reaches a new maximum every few events, so only the last maximum of the batch
 * starts an epoch. A second pass then undoes the events after that maximum in `net_at_rise`. */
static void
add_unchecked (CgHeapRecorder *recorder, const CgHeapBatch *batch, gsize n_events)
{
  gsize n_until_rise;
  Steps steps;

#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx2"))
    plan_steps_with_avx2 (batch, n_events, &steps);
  else
#endif
    plan_steps (batch, n_events, &steps);
  n_until_rise = take_steps (recorder, batch, &steps, n_events);
  if (n_until_rise == 0)
    return;
  recorder->pulse.epoch++;
  for (gsize i = n_until_rise; i < n_events; i++)
    cg_heap_recorder_touch (recorder, batch->events[i] / 2)->net_at_rise -= steps.signs[i];
}

void
cg_heap_batch_flush (CgHeapBatch *batch, CgHeapRecorder *recorder)
{
  gsize n_unchecked = has_room (recorder) ? batch->n_events / N_LANES * N_LANES : 0;

  for (gsize i = 0; i < batch->n_events && recorder->tallies.len > MAX_CACHED_KINDS; i++)
    __builtin_prefetch (&recorder->tallies.data[batch->events[i] / 2]);
  if (n_unchecked > 0)
    {
      add_unchecked (recorder, batch, n_unchecked);
      batch->previous = batch->events[n_unchecked - 1];
    }
  for (gsize i = n_unchecked; i < batch->n_events; i++)
    {
      guint32 event = batch->events[i];

      cg_heap_recorder_add_event (recorder, event / 2,
                                  event % 2 == 0                 ? CG_HEAP_EVENT_ALLOCATION
                                  : event == batch->previous + 1 ? CG_HEAP_EVENT_TEMPORARY
                                                                 : CG_HEAP_EVENT_FREE);
      batch->previous = event;
    }
  batch->n_events = 0;
}
