/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The time index of one heap recording.
 *
 * It holds no events. For each tick of the recorder's clock it has one packed entry for each kind
 * of block that was touched, and replaying the entries of any run of ticks gives all five metrics
 * for that time exactly, the peak included.
 *
 * One thread writes a heap while its file is read. After that the profile owns it, and any thread
 * may read it. */
#pragma once

#include "base/containers/cg-vec.h"

/* Each suppression of a recording is tried on every name. */
#define CG_MAX_SUPPRESSIONS 4096

/* The blocks of one size from one stack, or where the format tells, those of them that live about
 * as long. */
typedef struct
{
  gint64 size;
  guint32 stack;
  /* The sum of the blocks' lifetimes, counted in allocations and frees on the whole heap. A block
   * that is never freed lives until the end. */
  float events_lived;
} CgHeapKind;

typedef struct
{
  gint64 time;      /* nanoseconds since the recording began */
  gint64 rise;      /* how far above its starting level the heap got in this tick */
  gint64 rise_time; /* when it first did; later than `time` only where ticks were joined */
  gint64 change;    /* how far above that level it ended */
  gint64 resident;  /* bytes, or 0 if unknown */
  gsize entries_end;
  guint32 n_events;
  /* The kind of a temporary whose allocation was the previous tick's last event, or CG_NONE. A
   * range that starts here holds only the free. */
  guint32 split_temporary;
} CgHeapTick;

typedef struct
{
  guint32 kind;
  guint32 allocations;
  guint32 frees;
  guint32 temporaries;
  gint32 net_at_rise; /* allocations less frees at the tick's highest moment */
} CgHeapEntry;

typedef enum
{
  CG_HEAP_ALLOCATIONS,
  CG_HEAP_TEMPORARY,
  CG_HEAP_ALLOCATED,
  CG_HEAP_PEAK,
  CG_HEAP_LEAKED,
  CG_HEAP_N_METRICS
} CgHeapMetric;

typedef struct
{
  CG_VEC (CgHeapKind) kinds;
  /* For each kind, whether it first appeared as a block does that replaces one that has become too
   * small: its stack's last two kinds were ever smaller, and the first of those had been freed. */
  CG_VEC (guint8) replacements;
  gint64 n_events;
  CG_VEC (CgHeapTick) ticks;
  CG_VEC (guint8) entries;
  /* Ticks within the same interval of this many nanoseconds were joined. It is 0 if none were. */
  gint64 step;
  guint metrics[CG_HEAP_N_METRICS]; /* the profile's index of each */
  GPtrArray *suppressions;          /* lines of the suppression file that the recording embeds */
} CgHeap;

CgHeap *cg_heap_new (void);
CgHeap *cg_heap_copy (const CgHeap *heap);
void cg_heap_free (CgHeap *heap);

/* Copies all but the `metrics` into the empty heap @copy. */
void cg_heap_copy_recording (CgHeap *copy, const CgHeap *heap);

/* Returns a heap that has only the entries of the kinds that @is_kept marks. Its ticks still tell
 * the size of the whole heap, so its peak is at the same moment. */
CgHeap *cg_heap_new_filtered (const CgHeap *heap, const guint8 *is_kept);

/* Appends an entry to the tick that is being written. */
void cg_heap_append_entry (CgHeap *heap, const CgHeapEntry *entry);

/* The ticks with @from <= time < @until are those from *@first to before *@end. */
void cg_heap_find_ticks (const CgHeap *heap, gint64 from, gint64 until, gsize *first, gsize *end);

typedef struct
{
  const guint8 *at;
  const guint8 *end;
} CgHeapCursor;

/* Returns a cursor over the entries of the ticks from @first to before @end. It points into the
 * heap. */
static inline CgHeapCursor
cg_heap_get_entries (const CgHeap *heap, gsize first, gsize end)
{
  if (first >= end || heap->entries.len == 0)
    return (CgHeapCursor){ NULL, NULL };
  return (CgHeapCursor){ heap->entries.data
                             + (first > 0 ? heap->ticks.data[first - 1].entries_end : 0),
                         heap->entries.data + heap->ticks.data[end - 1].entries_end };
}

/* An entry is stored as its kind in four bytes, and then a byte that holds the four counts in two
 * bits each. The value 3 means that the count follows, seven bits to a byte. The last count,
 * `net_at_rise`, is signed and therefore zigzag-coded. */
static inline guint32
cg_heap_unpack_count (CgHeapCursor *cursor, guint bits)
{
  guint32 count = 0;

  if ((bits & 3) < 3)
    return bits & 3;
  for (guint shift = 0;; shift += 7)
    {
      guint8 byte = *cursor->at++;

      count |= (guint32) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return count;
    }
}

/* Unpacks the next entry into @entry. Returns FALSE at the end. */
static inline gboolean
cg_heap_next_entry (CgHeapCursor *cursor, CgHeapEntry *entry)
{
  guint32 zigzag;
  guint bits;

  if (cursor->at == cursor->end)
    return FALSE;
  memcpy (&entry->kind, cursor->at, 4);
  entry->kind = GUINT32_FROM_LE (entry->kind);
  bits = cursor->at[4];
  cursor->at += 5;
  entry->allocations = cg_heap_unpack_count (cursor, bits);
  entry->frees = cg_heap_unpack_count (cursor, bits >> 2);
  entry->temporaries = cg_heap_unpack_count (cursor, bits >> 4);
  zigzag = cg_heap_unpack_count (cursor, bits >> 6);
  entry->net_at_rise = (gint32) (zigzag >> 1 ^ -(zigzag & 1));
  return TRUE;
}
