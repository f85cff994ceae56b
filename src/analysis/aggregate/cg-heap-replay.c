/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-heap-replay.h"

#include "base/cg-cancel.h"

typedef struct
{
  const CgHeap *heap;
  gboolean is_by_kind;
  gsize n_rows;
  GCancellable *cancellable;
  gint64 **columns;
  gboolean has_overflowed;
} Replay;

static inline guint32
get_row (const Replay *self, guint32 kind)
{
  return self->is_by_kind ? kind : self->heap->kinds.data[kind].stack;
}

static inline void
add_bytes (Replay *self, gint64 *sum, gint64 count, gint64 size)
{
  gint64 bytes;

  self->has_overflowed |= __builtin_mul_overflow (count, size, &bytes);
  self->has_overflowed |= __builtin_add_overflow (*sum, bytes, sum);
}

static void
replay_ticks (Replay *self, gsize first, gsize end)
{
  CgHeapCursor cursor = cg_heap_get_entries (self->heap, first, end);
  CgHeapEntry entry;

  for (gsize step = 0;
       cg_heap_next_entry (&cursor, &entry) && !cg_is_cancelled_at (self->cancellable, step);
       step++)
    {
      const CgHeapKind *kind = &self->heap->kinds.data[entry.kind];
      guint32 row = get_row (self, entry.kind);

      self->columns[CG_HEAP_ALLOCATIONS][row] += entry.allocations;
      self->columns[CG_HEAP_TEMPORARY][row] += entry.temporaries;
      add_bytes (self, &self->columns[CG_HEAP_ALLOCATED][row], entry.allocations, kind->size);
      add_bytes (self, &self->columns[CG_HEAP_LEAKED][row],
                 (gint64) entry.allocations - entry.frees, kind->size);
    }
}

/* Returns the first tick in which the heap reached its greatest height above its level at
 * @first, or @end if it never rose. */
static gsize
find_peak_tick (Replay *self, gsize first, gsize end)
{
  gsize peak_tick = end;
  gint64 level = 0;
  gint64 peak = 0;

  for (gsize i = first; i < end; i++)
    {
      gint64 highest;

      self->has_overflowed |=
          __builtin_add_overflow (level, self->heap->ticks.data[i].rise, &highest);
      self->has_overflowed |=
          __builtin_add_overflow (level, self->heap->ticks.data[i].change, &level);
      if (highest > peak)
        {
          peak = highest;
          peak_tick = i;
        }
    }
  return peak_tick;
}

/* Returns the time of the peak, or -1. */
static gint64
replay_range (Replay *self, gsize first, gsize end)
{
  const CgHeap *heap = self->heap;
  gsize peak_tick = find_peak_tick (self, first, end);
  CgHeapCursor cursor;
  CgHeapEntry entry;

  if (first < end && heap->ticks.data[first].split_temporary != CG_NONE)
    self->columns[CG_HEAP_TEMPORARY][get_row (self, heap->ticks.data[first].split_temporary)]--;
  replay_ticks (self, first, peak_tick);
  if (peak_tick == end)
    return -1;

  memcpy (self->columns[CG_HEAP_PEAK], self->columns[CG_HEAP_LEAKED],
          self->n_rows * sizeof (gint64));
  cursor = cg_heap_get_entries (heap, peak_tick, peak_tick + 1);
  while (cg_heap_next_entry (&cursor, &entry))
    add_bytes (self, &self->columns[CG_HEAP_PEAK][get_row (self, entry.kind)], entry.net_at_rise,
               heap->kinds.data[entry.kind].size);
  replay_ticks (self, peak_tick, end);
  return heap->ticks.data[peak_tick].rise_time;
}

/* A recording does not say which block of a kind a free is for. But as many blocks as a kind has
 * gained since its lowest point in the range must have been allocated after that. */
static void
count_held (Replay *self, gsize first, gsize end)
{
  const CgHeap *heap = self->heap;
  g_autofree gint64 *gains = cg_bulk_new0 (gint64, heap->kinds.len);
  CgHeapCursor cursor = cg_heap_get_entries (heap, first, end);
  CgHeapEntry entry;

  for (gsize step = 0;
       cg_heap_next_entry (&cursor, &entry) && !cg_is_cancelled_at (self->cancellable, step);
       step++)
    gains[entry.kind] = MAX (gains[entry.kind] + entry.allocations - entry.frees, 0);
  memset (self->columns[CG_HEAP_LEAKED], 0, self->n_rows * sizeof (gint64));
  for (guint32 kind = 0; kind < heap->kinds.len; kind++)
    add_bytes (self, &self->columns[CG_HEAP_LEAKED][get_row (self, kind)], gains[kind],
               heap->kinds.data[kind].size);
}

CgHeapCosts
cg_heap_replay (const CgAggregateSide *side_data, const CgHeap *heap, gboolean is_by_kind,
                GCancellable *cancellable)
{
  CgHeapCosts costs = { { NULL } };
  Replay self = { heap, is_by_kind, is_by_kind ? heap->kinds.len : side_data->profile->stacks.len,
                  cancellable, costs.columns };
  gsize first, end;

  for (guint i = 0; i < CG_HEAP_N_METRICS; i++)
    costs.columns[i] = cg_bulk_new0 (gint64, self.n_rows);
  cg_heap_find_ticks (heap, side_data->range.from, side_data->range.until, &first, &end);
  while (first < end && heap->ticks.data[first].n_events == 0)
    first++;
  costs.peak_time = replay_range (&self, first, end);
  if (side_data->counts_held)
    count_held (&self, first, end);
  costs.has_overflowed = self.has_overflowed;
  return costs;
}
