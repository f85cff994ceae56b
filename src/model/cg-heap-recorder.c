#include "model/cg-heap-recorder.h"

static void
begin_tick (CgHeapRecorder *recorder, gint64 time)
{
  recorder->pulse = (CgHeapPulse){ .epoch = 1, .has_overflowed = recorder->pulse.has_overflowed };
  recorder->tick =
      (CgHeapTick){ .time = time, .resident = recorder->tick.resident, .split_temporary = CG_NONE };
}

void
cg_heap_recorder_init (CgHeapRecorder *recorder, CgHeap *heap)
{
  *recorder = (CgHeapRecorder){ .heap = heap };
  begin_tick (recorder, 0);
}

void
cg_heap_recorder_clear (CgHeapRecorder *recorder)
{
  cg_vec_clear (&recorder->tallies);
  cg_vec_clear (&recorder->touched);
}

guint32
cg_heap_recorder_add_kind (CgHeapRecorder *recorder, gint64 size, guint32 stack)
{
  cg_vec_push (&recorder->heap->kinds, (CgHeapKind){ size, stack });
  cg_vec_push (&recorder->tallies, (CgHeapTally){ .size = size });
  /* One to spare: an event writes there before it knows whether its kind is listed. */
  cg_vec_reserve (&recorder->touched, recorder->tallies.len + 1);
  return recorder->tallies.len - 1;
}

void
cg_heap_recorder_add_event (CgHeapRecorder *recorder, guint32 kind, guint is_free,
                            guint is_temporary)
{
  if (is_temporary && recorder->pulse.n_touched == 0)
    recorder->tick.split_temporary = kind;
  cg_heap_recorder_count (recorder->tallies.data, recorder->touched.data, &recorder->pulse, kind,
                          is_free, is_temporary);
}

void
cg_heap_recorder_end_tick (CgHeapRecorder *recorder, gint64 time)
{
  const CgHeapPulse *pulse = &recorder->pulse;

  for (guint32 i = 0; i < pulse->n_touched; i++)
    {
      guint32 kind = recorder->touched.data[i];
      CgHeapTally *tally = &recorder->tallies.data[kind];
      CgHeapEntry entry = {
        .kind = kind,
        .allocations = tally->counts[CG_HEAP_EVENT_ALLOCATION],
        .frees = tally->counts[CG_HEAP_EVENT_FREE] + tally->counts[CG_HEAP_EVENT_TEMPORARY],
        .temporaries = tally->counts[CG_HEAP_EVENT_TEMPORARY],
        .net_at_rise =
            tally->epoch == pulse->epoch ? tally->net_at_rise : cg_heap_tally_get_net (tally),
      };

      cg_heap_append_entry (recorder->heap, &entry);
      *tally = (CgHeapTally){ .size = tally->size };
    }
  recorder->tick.rise = pulse->rise;
  recorder->tick.change = pulse->level;
  recorder->tick.entries_end = recorder->heap->entries.len;
  cg_vec_push (&recorder->heap->ticks, recorder->tick);
  begin_tick (recorder, time);
}
