/* Turns a stream of allocations and frees into a CgHeap, at constant cost for each event. */
#pragma once

#include "model/cg-heap.h"

typedef enum
{
  CG_HEAP_EVENT_ALLOCATION,
  CG_HEAP_EVENT_FREE,
  CG_HEAP_EVENT_TEMPORARY, /* a free too */
  CG_HEAP_N_EVENTS,
} CgHeapEvent;

/* What one kind did in the current tick; 32 bytes, so that an event touches one cache line. */
typedef struct
{
  gint64 size;
  guint32 epoch; /* in which it was last touched; 0 if not in this tick */
  gint32 net_at_rise;
  guint32 counts[CG_HEAP_N_EVENTS];
} CgHeapTally;

/* What every event changes. A reader's inner loop keeps a copy of it in registers. */
typedef struct
{
  gint64 level; /* above the start of the tick */
  gint64 rise;
  /* Each new maximum starts an epoch. A kind's count at the latest maximum is therefore its count
   * when it is first touched in the epoch, or its final one if it never is. */
  guint32 epoch;
  guint32 n_touched;
  gboolean has_overflowed;
} CgHeapPulse;

typedef struct
{
  CgHeap *heap;
  CgHeapPulse pulse;
  CG_VEC (CgHeapTally) tallies;
  CgIds touched;
  CgHeapTick tick;
  gint64 now;
  gint64 resident; /* the reader sets it */
} CgHeapRecorder;

/* The tallies are 32 bits wide: end the tick at least this often. */
#define CG_HEAP_MAX_EVENTS_PER_TICK (1 << 30)

void cg_heap_recorder_init (CgHeapRecorder *recorder, CgHeap *heap);
void cg_heap_recorder_clear (CgHeapRecorder *recorder);

/* Kinds are numbered from 0. */
guint32 cg_heap_recorder_add_kind (CgHeapRecorder *recorder, gint64 size, guint32 stack);

/* Moves the clock, but never back. In a long recording, this joins neighbouring ticks to bound the
 * heap's memory. */
void cg_heap_recorder_advance (CgHeapRecorder *recorder, gint64 time);

/* Writes the current tick to the heap, and begins another without moving the clock. */
void cg_heap_recorder_end_tick (CgHeapRecorder *recorder);

/* Allocations less frees. */
static inline gint32
cg_heap_tally_get_net (const CgHeapTally *tally)
{
  return (gint32) (tally->counts[CG_HEAP_EVENT_ALLOCATION] - tally->counts[CG_HEAP_EVENT_FREE]
                   - tally->counts[CG_HEAP_EVENT_TEMPORARY]);
}

/* The tally of a kind that is about to change. */
static inline CgHeapTally *
cg_heap_recorder_touch (CgHeapTally *tallies, guint32 *touched, CgHeapPulse *pulse, guint32 kind)
{
  CgHeapTally *tally = &tallies[kind];

  if (G_UNLIKELY (tally->epoch != pulse->epoch))
    {
      touched[pulse->n_touched] = kind;
      pulse->n_touched += tally->epoch == 0;
      tally->net_at_rise = cg_heap_tally_get_net (tally);
      tally->epoch = pulse->epoch;
    }
  return tally;
}

/* Counts one event. @is_free and @is_temporary are 0 or 1. Which of the two events comes next
 * cannot be predicted, so nothing here branches on it. */
static inline void
cg_heap_recorder_count (CgHeapTally *tallies, guint32 *touched, CgHeapPulse *pulse, guint32 kind,
                        guint is_free, guint is_temporary)
{
  CgHeapTally *tally = cg_heap_recorder_touch (tallies, touched, pulse, kind);
  gint64 change = tally->size * (1 - 2 * (gint64) is_free);

  tally->counts[is_free + is_temporary]++;
  if (G_UNLIKELY (__builtin_add_overflow (pulse->level, change, &pulse->level)))
    pulse->has_overflowed = TRUE;
  if (G_UNLIKELY (pulse->level > pulse->rise))
    {
      pulse->epoch++;
      pulse->rise = pulse->level;
    }
}

/* As cg_heap_recorder_count(); the first event of a tick must come through here. */
void cg_heap_recorder_add_event (CgHeapRecorder *recorder, guint32 kind, guint is_free,
                                 guint is_temporary);
