/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns a stream of allocations and frees into a CgHeap, at constant cost for each event. */
#pragma once

#include "model/heap/cg-heap.h"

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
} CgHeapTotals;

/* What every event changes. The inner loop keeps a copy of it in registers. */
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
  CG_VEC (CgHeapTotals) tallies;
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

void cg_heap_recorder_add_event (CgHeapRecorder *recorder, guint32 kind, CgHeapEvent event);

#define CG_HEAP_BATCH_SIZE 1024

/* Several times quicker, where a free is temporary if the event before it allocated its kind. Each
 * event, and the @previous one, is twice its kind, plus 1 for a free. The first event of a tick
 * cannot come through here. */
void cg_heap_recorder_add_batch (CgHeapRecorder *recorder, const guint32 events[CG_HEAP_BATCH_SIZE],
                                 gsize n_events, guint32 previous);
