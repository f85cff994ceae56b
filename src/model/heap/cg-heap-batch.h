/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Hands events to a heap recorder in batches, which is several times faster than one by one. */
#pragma once

#include "model/heap/cg-heap-recorder.h"

#define CG_HEAP_BATCH_SIZE 1024

/* Each event is coded as twice its kind, plus 1 for a free. */
typedef struct
{
  gsize n_events;
  guint32 previous; /* the event before the batch */
  guint32 events[CG_HEAP_BATCH_SIZE];
} CgHeapBatch;

/* A free counts as temporary if the event before it allocated the same kind. The first event of a
 * tick must go through cg_heap_recorder_add_event() instead. Afterwards @batch is empty, and its
 * last event has become `previous`. */
void cg_heap_batch_flush (CgHeapBatch *batch, CgHeapRecorder *recorder);
