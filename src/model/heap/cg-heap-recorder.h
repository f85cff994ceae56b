/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a stream of allocations and frees into a CgHeap, at constant cost for each event. The
 * caller owns the recorder, which only borrows the heap. Only one thread may use the two until the
 * recording has ended. */
#pragma once

#include "model/heap/cg-heap.h"

typedef enum
{
  CG_HEAP_EVENT_ALLOCATION,
  CG_HEAP_EVENT_FREE,
  CG_HEAP_EVENT_TEMPORARY, /* a free that directly follows its allocation */
  CG_HEAP_N_EVENTS,
} CgHeapEvent;

/* What one kind of block has done. All that an event changes is here, so that it touches little of
 * the processor's cache. */
typedef struct
{
  gint64 size;
  guint64 age;           /* the numbers of all its frees, less those of its allocations */
  gint32 live : 31;      /* its blocks before the current tick */
  guint32 was_freed : 1; /* likewise */

  /* The rest is of the current tick. */
  guint32 epoch; /* of its last event; 0 if it had none in this tick */
  gint32 net_at_rise;
  guint32 counts[CG_HEAP_N_EVENTS];
} CgHeapTotals;

/* The counters that every event changes.  */
typedef struct
{
  gint64 level; /* live bytes, relative to the start of the tick */
  gint64 rise;  /* the highest `level` so far */
  /* Each new maximum starts an epoch. That spares copying every kind's count at each maximum: the
   * count at the latest one is what the kind had before its first event in this epoch, or its final
   * count if it has no such event. */
  guint32 epoch;
  guint32 n_touched;
  gint64 n_events; /* since the recording began */
  gboolean has_overflowed;
} CgHeapPulse;

/* The two kinds that a stack added last, or CG_NONE. */
typedef struct
{
  guint32 last;
  guint32 before_last;
} CgRecentKinds;

typedef struct
{
  CgHeap *heap;
  CG_VEC (CgRecentKinds) recent_kinds; /* by stack */
  CgHeapPulse pulse;
  CG_VEC (CgHeapTotals) tallies;
  CgIds touched;
  CgHeapTick tick;
  gint64 now;
  gint64 largest_size;
  gint64 resident; /* the resident size in bytes, which the reader sets */
} CgHeapRecorder;

/* The counts are 32 bits wide, so the caller must end the tick at least this often. */
#define CG_HEAP_MAX_EVENTS_PER_TICK (1 << 30)

/* @heap must outlive the recorder. Clearing the recorder neither frees the heap nor writes the last
 * tick to it. */
void cg_heap_recorder_init (CgHeapRecorder *recorder, CgHeap *heap);
void cg_heap_recorder_clear (CgHeapRecorder *recorder);

/* Adds a kind of block and returns its number, which counts from 0. */
guint32 cg_heap_recorder_add_kind (CgHeapRecorder *recorder, gint64 size, guint32 stack);

/* Adds another kind of the same size and stack as @kind, for blocks that live much longer or
 * shorter. */
guint32 cg_heap_recorder_add_twin (CgHeapRecorder *recorder, guint32 kind);

/* Moves the clock, but never back. In a long recording, this joins neighbouring ticks to bound the
 * heap's memory. */
void cg_heap_recorder_advance (CgHeapRecorder *recorder, gint64 time);

/* Writes the current tick to the heap, and begins another without moving the clock. */
void cg_heap_recorder_end_tick (CgHeapRecorder *recorder);

/* Writes the last tick and the lifetimes. No event may follow. */
void cg_heap_recorder_finish (CgHeapRecorder *recorder);

/* See cg_vec_unshare(). @heap is a copy of the recorder's heap, and takes its place. */
void cg_heap_recorder_unshare (CgHeapRecorder *recorder, CgHeap *heap);

/* Whether any block of a kind has been freed so far. */
gboolean cg_heap_recorder_was_freed (const CgHeapRecorder *recorder, guint32 kind);

void cg_heap_recorder_add_event (CgHeapRecorder *recorder, guint32 kind, CgHeapEvent event);

/* The rest is for cg-heap-batch.c. */

/* Allocations less frees. */
static inline gint32
cg_heap_totals_get_net (const CgHeapTotals *totals)
{
  return (gint32) (totals->counts[CG_HEAP_EVENT_ALLOCATION] - totals->counts[CG_HEAP_EVENT_FREE]
                   - totals->counts[CG_HEAP_EVENT_TEMPORARY]);
}

/* Returns the totals of a kind that is about to change. On the kind's first event in an epoch, this
 * saves its count at the latest maximum. */
static inline CgHeapTotals *
cg_heap_recorder_touch (CgHeapRecorder *recorder, guint32 kind)
{
  CgHeapTotals *totals = &recorder->tallies.data[kind];
  CgHeapPulse *pulse = &recorder->pulse;

  if (G_UNLIKELY (totals->epoch != pulse->epoch))
    {
      recorder->touched.data[pulse->n_touched] = kind;
      pulse->n_touched += totals->epoch == 0;
      totals->net_at_rise = cg_heap_totals_get_net (totals);
      totals->epoch = pulse->epoch;
    }
  return totals;
}
