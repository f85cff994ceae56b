/* SPDX-License-Identifier: GPL-3.0-or-later */

/* heapprofd's dumps. They hold running totals, and each change between two becomes a sample. */

#include "formats/perfetto/cg-perfetto-private.h"

enum
{
  ALLOCATIONS,
  ALLOCATED,
  LEAKED,
  LEAKED_ALLOCATIONS,
};

/* What a running total belongs to, and its last values. */
typedef struct
{
  guint64 sequence_id, callstack_id;
  CgSiteId site;
  CgTrackId track;
  gint64 totals[CG_PERFETTO_N_HEAP_COSTS];
} Account;

typedef struct
{
  gint64 costs[CG_PERFETTO_N_HEAP_COSTS];
  CgPerfettoTime time;
  CgStackId stack;
} Change;

struct _CgPerfettoHeaps
{
  CG_VEC (Account) accounts;
  CgIndex account_index;
  guint32 likely_account; /* the one after that which was used last */
  CG_VEC (Change) changes;
  CG_VEC (CgPerfettoTime) dump_times;
};

CgPerfettoHeaps *
cg_perfetto_heaps_new (void)
{
  return g_new0 (CgPerfettoHeaps, 1);
}

CgPerfettoHeaps *
cg_perfetto_heaps_copy (const CgPerfettoHeaps *self)
{
  CgPerfettoHeaps *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->accounts);
  cg_index_unshare (&copy->account_index);
  cg_vec_unshare (&copy->changes);
  cg_vec_unshare (&copy->dump_times);
  return copy;
}

void
cg_perfetto_heaps_free (CgPerfettoHeaps *heaps)
{
  cg_vec_clear (&heaps->accounts);
  cg_index_clear (&heaps->account_index);
  cg_vec_clear (&heaps->changes);
  cg_vec_clear (&heaps->dump_times);
  g_free (heaps);
}

static gint64
subtract (CgPerfetto *self, guint64 a, guint64 b)
{
  gint64 difference;

  cg_builder_note_overflow (self->builder, __builtin_sub_overflow (a, b, &difference));
  return difference;
}

/* @held comes with what all samples of the dump share. */
static void
hold_sample (CgPerfetto *self, CgWire field, CgPerfettoHeldSample held, gboolean tracks_frees,
             gboolean has_peak_counts)
{
  enum
  {
    CALLSTACK = 1,
    BYTES = 2,
    FREED_BYTES = 3,
    COUNT = 5,
    FREED_COUNT = 6,
    MAX_BYTES = 8,
    MAX_COUNT = 9
  };
  guint64 values[MAX_COUNT + 1] = { 0 };
  gboolean is_peak = FALSE;

  while (cg_wire_next (&field))
    if ((field.key & 7) == CG_WIRE_TYPE_VARINT && field.key >> 3 <= MAX_COUNT)
      {
        values[field.key >> 3] = field.number;
        is_peak |= field.key >> 3 == MAX_BYTES;
      }
  if (is_peak)
    {
      values[BYTES] = values[MAX_BYTES];
      values[COUNT] = has_peak_counts ? values[MAX_COUNT] : 0;
    }
  if (is_peak || !tracks_frees)
    values[FREED_BYTES] = values[FREED_COUNT] = 0;

  held.is_peak = is_peak;
  held.callstack_id = values[CALLSTACK];
  held.totals[ALLOCATIONS] = subtract (self, values[COUNT], 0);
  held.totals[ALLOCATED] = subtract (self, values[BYTES], 0);
  held.totals[LEAKED] = subtract (self, values[BYTES], values[FREED_BYTES]);
  held.totals[LEAKED_ALLOCATIONS] = subtract (self, values[COUNT], values[FREED_COUNT]);
  cg_vec_push (&self->sequence->held, held);
}

static void
warn_of_faults (CgPerfetto *self, const CgWireRecord *dump)
{
  static const struct
  {
    guint field;
    const char *cause;
  } faults[] = {
    { 4, N_ ("another recording was already profiling it") },
    { 7, N_ ("the profiler’s buffer overflowed") },
    { 8, N_ ("the profiler’s buffer was corrupted") },
    { 10, N_ ("the profiler reached its limit of memory or processor time") },
    { 14, N_ ("the profiler failed inside the process") },
  };

  for (guint i = 0; i < G_N_ELEMENTS (faults); i++)
    if (dump->numbers[faults[i].field] != 0)
      cg_reader_warn_of_loss (self->reader, 0,
                              _ ("part of the heap profile of process %llu was lost: %s"),
                              (unsigned long long) dump->numbers[1], _ (faults[i].cause));
}

static void
read_dump (CgPerfetto *self, CgWire field)
{
  CgPerfettoHeldSample shared = { .time = self->time };
  CgWireRecord dump;
  gboolean tracks_frees, has_peak_counts;

  cg_wire_read_record (field, &dump);
  warn_of_faults (self, &dump);
  if (dump.numbers[9] != 0)
    shared.time = (CgPerfettoTime){ dump.numbers[9], CG_PERFETTO_CLOCK_COARSE };
  shared.track = cg_perfetto_heap_track (self, dump.numbers[1], dump.bytes[11]);
  cg_vec_push (&self->heaps->dump_times, shared.time);

  tracks_frees = !cg_text_equal (dump.bytes[11], "com.android.art");
  /* The writers that leave out the original interval get the count at the peak wrong. */
  has_peak_counts = dump.numbers[13] != 0;
  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_BYTES (2))
      hold_sample (self, cg_wire_enter (&field), shared, tracks_frees, has_peak_counts);
}

/* Each dump lists its callstacks in much the same order, so most look-ups need no hashing. */
static Account *
get_account (CgPerfettoHeaps *heaps, const Account *key)
{
  guint32 row = heaps->likely_account;

  if (row >= heaps->accounts.len
      || memcmp (&heaps->accounts.data[row], key, offsetof (Account, totals)) != 0)
    row = cg_index_intern_record (&heaps->account_index, &heaps->accounts, key,
                                  offsetof (Account, totals));
  heaps->likely_account = row + 1;
  return &heaps->accounts.data[row];
}

static void
book_sample (CgPerfetto *self, const CgPerfettoHeldSample *held, CgSiteId site)
{
  CgPerfettoHeaps *heaps = self->heaps;
  Account key = { self->sequence->id, held->callstack_id, site, held->track };
  gint64 *totals = get_account (heaps, &key)->totals;
  Change change = { .time = held->time };

  /* heapprofd forgets a callstack whose blocks are all freed, and starts it at 0 again. */
  if (!held->is_peak
      && (held->totals[ALLOCATED] < totals[ALLOCATED]
          || held->totals[ALLOCATIONS] < totals[ALLOCATIONS]))
    memset (totals, 0, sizeof held->totals);
  if (memcmp (totals, held->totals, sizeof held->totals) == 0)
    return;
  for (guint i = 0; i < CG_PERFETTO_N_HEAP_COSTS; i++)
    {
      cg_builder_note_overflow (
          self->builder, __builtin_sub_overflow (held->totals[i], totals[i], &change.costs[i]));
      totals[i] = held->totals[i];
    }
  change.stack = cg_builder_stack (self->builder, site, held->track);
  cg_vec_push (&heaps->changes, change);
}

static void
book_held_samples (CgPerfetto *self)
{
  CgPerfettoSequence *sequence = self->sequence;

  for (gsize i = 0; i < sequence->held.len && cg_perfetto_may_continue (self, i); i++)
    {
      CgSiteId site = cg_perfetto_find_callstack (self, sequence->held.data[i].callstack_id, TRUE);

      if (site != CG_NONE)
        book_sample (self, &sequence->held.data[i], site);
    }
  sequence->held.len = 0;
  g_clear_pointer (&sequence->heap_tables, cg_perfetto_tables_free);
}

void
cg_perfetto_read_heap_packet (CgPerfetto *self, CgWire message)
{
  gboolean is_continued = FALSE;
  guint64 index = 0;

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (5))
      read_dump (self, cg_wire_enter (&message));
    else if (message.key == CG_WIRE_VARINT (6))
      is_continued = message.number != 0;
    else if (message.key == CG_WIRE_VARINT (7))
      index = message.number;
    else
      cg_perfetto_read_heap_table (self, &message);

  if (index != self->sequence->next_heap_index)
    cg_reader_skip (self->reader, _ ("packets of a heap profile are missing here"));
  self->sequence->next_heap_index = index + 1;
  if (!is_continued)
    book_held_samples (self);
}

guint
cg_perfetto_finish_heaps (CgPerfetto *self)
{
  CgPerfettoHeaps *heaps = self->heaps;
  CgBuilder *builder = self->builder;
  guint metrics[CG_PERFETTO_N_HEAP_COSTS];

  if (heaps->dump_times.len == 0)
    return CG_NONE;
  metrics[ALLOCATIONS] = cg_builder_standard_metric (builder, CG_ROLE_ALLOCATION_COUNT);
  metrics[ALLOCATED] = cg_builder_standard_metric (builder, CG_ROLE_ALLOCATED_BYTES);
  metrics[LEAKED] = cg_builder_standard_metric (builder, CG_ROLE_LEAKED_BYTES);
  metrics[LEAKED_ALLOCATIONS] = cg_builder_standard_metric (builder, CG_ROLE_LEAKED_COUNT);

  for (guint i = 0; i < self->sequences->len && cg_perfetto_may_continue (self, i); i++)
    {
      self->sequence = self->sequences->pdata[i];
      if (self->sequence->held.len > 0)
        cg_reader_warn_of_cut (self->reader);
      book_held_samples (self);
    }

  for (gsize i = 0; i < heaps->dump_times.len; i++)
    if (heaps->dump_times.data[i].clock != CG_PERFETTO_NO_TIME)
      cg_builder_note_time (builder, cg_perfetto_convert_time (self, heaps->dump_times.data[i]));
  for (gsize i = 0; i < heaps->changes.len && cg_perfetto_may_continue (self, i); i++)
    {
      const Change *change = &heaps->changes.data[i];

      cg_perfetto_add_sample (self, change->stack, change->time, metrics, change->costs,
                              CG_PERFETTO_N_HEAP_COSTS);
    }
  cg_vec_clear (&heaps->changes);
  return metrics[LEAKED];
}
