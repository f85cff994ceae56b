/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How long the blocks of a heap live. Any thread may call these. */
#pragma once

#include "model/heap/cg-heap.h"

/* Of one kind of block. The means are of all its blocks, whenever they were allocated. */
typedef struct
{
  gint64 n_allocations; /* within the ticks that were asked for */
  float mean_time;      /* in nanoseconds */
  float mean_events;
} CgHeapLife;

/* Returns one for each kind, which the caller frees. The allocations are counted from @from to
 * before @until. */
CgHeapLife *cg_heap_lives_measure (const CgHeap *heap, gint64 from, gint64 until,
                                   GCancellable *cancellable);

/* Returns only each kind's allocations from @from to before @until, which is several times quicker.
 * The caller frees them. */
gint64 *cg_heap_count_allocations (const CgHeap *heap, gint64 from, gint64 until,
                                   GCancellable *cancellable);
