/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Works out the five metrics of a heap for a side's time range. Any thread may call this. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

typedef struct
{
  gint64 *columns[CG_HEAP_N_METRICS]; /* The caller frees them. */
  gint64 peak_time;                   /* or -1 if the heap never rose */
  gboolean has_overflowed;
} CgHeapCosts;

/* The columns have a row for each stack, or with @is_by_kind for each kind of block. */
CgHeapCosts cg_heap_replay (const CgAggregateSide *side_data, const CgHeap *heap,
                            gboolean is_by_kind, GCancellable *cancellable);
