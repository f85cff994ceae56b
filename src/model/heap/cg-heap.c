/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/heap/cg-heap.h"
#include "base/containers/cg-bisect.h"

#define MAX_ENTRY_SIZE (5 + 4 * 5)

CgHeap *
cg_heap_new (void)
{
  CgHeap *heap = g_new0 (CgHeap, 1);

  heap->suppressions = g_ptr_array_new_with_free_func (g_free);
  return heap;
}

void
cg_heap_copy_recording (CgHeap *copy, const CgHeap *heap)
{
  cg_vec_copy (&copy->kinds, &heap->kinds);
  cg_vec_copy (&copy->replacements, &heap->replacements);
  cg_vec_copy (&copy->ticks, &heap->ticks);
  cg_vec_copy (&copy->entries, &heap->entries);
  copy->n_events = heap->n_events;
  copy->step = heap->step;
  g_ptr_array_extend (copy->suppressions, heap->suppressions, cg_copy_string, NULL);
}

CgHeap *
cg_heap_copy (const CgHeap *heap)
{
  CgHeap *copy = cg_heap_new ();

  cg_heap_copy_recording (copy, heap);
  memcpy (copy->metrics, heap->metrics, sizeof copy->metrics);
  return copy;
}

void
cg_heap_free (CgHeap *heap)
{
  cg_vec_clear (&heap->kinds);
  cg_vec_clear (&heap->replacements);
  cg_vec_clear (&heap->ticks);
  cg_vec_clear (&heap->entries);
  g_ptr_array_unref (heap->suppressions);
  g_free (heap);
}

static inline guint
pack_count (guint8 **at, guint32 count)
{
  if (count < 3)
    return count;
  for (; count >= 0x80; count >>= 7)
    *(*at)++ = count | 0x80;
  *(*at)++ = count;
  return 3;
}

void
cg_heap_append_entry (CgHeap *heap, const CgHeapEntry *entry)
{
  guint8 *start;
  guint8 *at;
  guint bits;

  cg_vec_reserve (&heap->entries, heap->entries.len + MAX_ENTRY_SIZE);
  start = heap->entries.data + heap->entries.len;
  at = start + 5;
  bits = pack_count (&at, entry->allocations);
  bits |= pack_count (&at, entry->frees) << 2;
  bits |= pack_count (&at, entry->temporaries) << 4;
  bits |= pack_count (&at, (guint32) entry->net_at_rise << 1 ^ (guint32) (entry->net_at_rise >> 31))
          << 6;
  memcpy (start, &(guint32){ GUINT32_TO_LE (entry->kind) }, 4);
  start[4] = bits;
  heap->entries.len += at - start;
}

static gsize
count_ticks_before (const CgHeap *heap, gint64 time)
{
  return cg_bisect (i, 0, heap->ticks.len, heap->ticks.data[i].time < time);
}

void
cg_heap_find_ticks (const CgHeap *heap, gint64 from, gint64 until, gsize *first, gsize *end)
{
  *first = count_ticks_before (heap, from);
  *end = count_ticks_before (heap, MAX (from, until));
}

CgHeap *
cg_heap_new_filtered (const CgHeap *heap, const guint8 *is_kept)
{
  CgHeap *filtered = cg_heap_new ();

  filtered->n_events = heap->n_events;
  filtered->step = heap->step;
  memcpy (filtered->metrics, heap->metrics, sizeof heap->metrics);
  g_ptr_array_extend (filtered->suppressions, heap->suppressions, cg_copy_string, NULL);
  for (gsize i = 0; i < heap->kinds.len; i++)
    {
      cg_vec_push (&filtered->kinds, heap->kinds.data[i]);
      cg_vec_push (&filtered->replacements, heap->replacements.data[i]);
    }
  for (gsize i = 0; i < heap->ticks.len; i++)
    {
      CgHeapCursor cursor = cg_heap_get_entries (heap, i, i + 1);
      CgHeapTick tick = heap->ticks.data[i];
      CgHeapEntry entry;

      while (cg_heap_next_entry (&cursor, &entry))
        if (is_kept[entry.kind])
          cg_heap_append_entry (filtered, &entry);
      if (tick.split_temporary != CG_NONE && !is_kept[tick.split_temporary])
        tick.split_temporary = CG_NONE;
      tick.entries_end = filtered->entries.len;
      cg_vec_push (&filtered->ticks, tick);
    }
  return filtered;
}
