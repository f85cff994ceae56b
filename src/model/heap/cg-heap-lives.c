/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/heap/cg-heap-lives.h"

#include "base/cg-cancel.h"

typedef struct
{
  gint64 n_allocations;
  double time_lived;
} Sums;

/* The time that a kind's blocks lived is the integral of their number. So each allocation adds the
 * time from its tick to the end, and each free takes that away. */
CgHeapLife *
cg_heap_lives_measure (const CgHeap *heap, gint64 from, gint64 until, GCancellable *cancellable)
{
  CgHeapLife *lives = cg_bulk_new0 (CgHeapLife, heap->kinds.len);
  g_autofree Sums *sums = cg_bulk_new0 (Sums, heap->kinds.len);

  for (gsize tick = 0; tick < heap->ticks.len && !g_cancellable_is_cancelled (cancellable); tick++)
    {
      CgHeapCursor cursor = cg_heap_get_entries (heap, tick, tick + 1);
      gint64 time = heap->ticks.data[tick].time;
      CgHeapEntry entry;

      while (cg_heap_next_entry (&cursor, &entry))
        {
          sums[entry.kind].n_allocations += entry.allocations;
          sums[entry.kind].time_lived += ((double) entry.allocations - entry.frees)
                                         * (double) (cg_vec_last (&heap->ticks).time - time);
          if (time >= from && time < until)
            lives[entry.kind].n_allocations += entry.allocations;
        }
    }
  for (gsize kind = 0; kind < heap->kinds.len; kind++)
    if (sums[kind].n_allocations > 0)
      {
        lives[kind].mean_time = MAX (sums[kind].time_lived, 0) / sums[kind].n_allocations;
        lives[kind].mean_events =
            (double) heap->kinds.data[kind].events_lived / sums[kind].n_allocations;
      }
  return lives;
}

gint64 *
cg_heap_count_allocations (const CgHeap *heap, gint64 from, gint64 until, GCancellable *cancellable)
{
  gint64 *counts = cg_bulk_new0 (gint64, heap->kinds.len);
  CgHeapCursor cursor;
  CgHeapEntry entry;
  gsize first, end;

  cg_heap_find_ticks (heap, from, until, &first, &end);
  cursor = cg_heap_get_entries (heap, first, end);
  for (gsize step = 0;
       cg_heap_next_entry (&cursor, &entry) && !cg_is_cancelled_at (cancellable, step); step++)
    counts[entry.kind] += entry.allocations;
  return counts;
}
