/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/heap/cg-heap-recorder.h"

/* Ticks are joined once the index exceeds both of these limits. Half of MAX_TICKS is still nearly
 * enough to fill a timeline. */
#define MAX_INDEX_SIZE (16 << 20)
#define MAX_TICKS 1100
/* The step is doubled as needed, and from this start it reaches whole seconds. */
#define FIRST_STEP (G_GINT64_CONSTANT (1000000000) / 64)

static void
begin_tick (CgHeapRecorder *recorder, gint64 time)
{
  recorder->pulse = (CgHeapPulse){ .epoch = 1,
                                   .n_events = recorder->pulse.n_events,
                                   .has_overflowed = recorder->pulse.has_overflowed };
  recorder->tick = (CgHeapTick){ .time = time, .split_temporary = CG_NONE };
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
  cg_vec_clear (&recorder->recent_kinds);
}

gboolean
cg_heap_recorder_was_freed (const CgHeapRecorder *recorder, guint32 kind)
{
  const CgHeapTotals *totals = &recorder->tallies.data[kind];

  return totals->was_freed || totals->counts[CG_HEAP_EVENT_FREE] > 0
         || totals->counts[CG_HEAP_EVENT_TEMPORARY] > 0;
}

/* The last kind says nothing yet, since a container frees its old block only once it has the new.
 */
static void
note_replacement (CgHeapRecorder *recorder, gint64 size, guint32 stack)
{
  const CgHeapTotals *tallies = recorder->tallies.data;
  CgRecentKinds *recent;

  cg_vec_extend (&recorder->recent_kinds, (gsize) stack + 1, 0xff);
  recent = &recorder->recent_kinds.data[stack];
  cg_vec_push (&recorder->heap->replacements,
               recent->before_last != CG_NONE
                   && tallies[recent->before_last].size < tallies[recent->last].size
                   && tallies[recent->last].size < size
                   && cg_heap_recorder_was_freed (recorder, recent->before_last));
  *recent = (CgRecentKinds){ recorder->tallies.len, recent->last };
}

static guint32
append_kind (CgHeapRecorder *recorder, gint64 size, guint32 stack)
{
  recorder->largest_size = MAX (recorder->largest_size, size);
  cg_vec_push (&recorder->heap->kinds, (CgHeapKind){ size, stack });
  cg_vec_push (&recorder->tallies, (CgHeapTotals){ .size = size });
  /* The list has one spare slot, because touching writes the kind at its end before it knows
   * whether the kind is listed already. */
  cg_vec_reserve (&recorder->touched, recorder->tallies.len + 1);
  return recorder->tallies.len - 1;
}

guint32
cg_heap_recorder_add_kind (CgHeapRecorder *recorder, gint64 size, guint32 stack)
{
  note_replacement (recorder, size, stack);
  return append_kind (recorder, size, stack);
}

guint32
cg_heap_recorder_add_twin (CgHeapRecorder *recorder, guint32 kind)
{
  CgHeapKind first = recorder->heap->kinds.data[kind];

  cg_vec_push (&recorder->heap->replacements, FALSE);
  return append_kind (recorder, first.size, first.stack);
}

void
cg_heap_recorder_add_event (CgHeapRecorder *recorder, guint32 kind, CgHeapEvent event)
{
  CgHeapPulse *pulse = &recorder->pulse;
  gint64 sign = event == CG_HEAP_EVENT_ALLOCATION ? 1 : -1;
  CgHeapTotals *totals;

  if (event == CG_HEAP_EVENT_TEMPORARY && pulse->n_touched == 0)
    recorder->tick.split_temporary = kind;
  totals = cg_heap_recorder_touch (recorder, kind);
  totals->age -= sign * pulse->n_events++;
  totals->counts[event]++;
  pulse->has_overflowed |=
      __builtin_add_overflow (pulse->level, sign * totals->size, &pulse->level);
  pulse->epoch += pulse->level > pulse->rise;
  pulse->rise = MAX (pulse->rise, pulse->level);
}

/* With @is_repeat, the events have been in another tick before. */
static void
write_tick (CgHeapRecorder *recorder, gboolean is_repeat)
{
  const CgHeapPulse *pulse = &recorder->pulse;

  for (guint32 i = 0; i < pulse->n_touched; i++)
    {
      guint32 kind = recorder->touched.data[i];
      CgHeapTotals *totals = &recorder->tallies.data[kind];
      CgHeapEntry entry = {
        .kind = kind,
        .allocations = totals->counts[CG_HEAP_EVENT_ALLOCATION],
        .frees = totals->counts[CG_HEAP_EVENT_FREE] + totals->counts[CG_HEAP_EVENT_TEMPORARY],
        .temporaries = totals->counts[CG_HEAP_EVENT_TEMPORARY],
        .net_at_rise =
            totals->epoch == pulse->epoch ? totals->net_at_rise : cg_heap_totals_get_net (totals),
      };

      cg_heap_append_entry (recorder->heap, &entry);
      recorder->tick.n_events += entry.allocations + entry.frees;
      *totals = (CgHeapTotals){
        totals->size, totals->age,
        (gint32) (totals->live + (guint32) (is_repeat ? 0 : cg_heap_totals_get_net (totals))),
        totals->was_freed || entry.frees > 0
      };
    }
  recorder->tick.change = pulse->level;
  recorder->tick.entries_end = recorder->heap->entries.len;
  cg_vec_push (&recorder->heap->ticks, recorder->tick);
}

/* Records in the tick the highest level and the resident size of the interval that began at
 * @time. */
static void
note_interval (CgHeapRecorder *recorder, gint64 time, gint64 resident)
{
  if (recorder->pulse.rise > recorder->tick.rise)
    {
      recorder->tick.rise = recorder->pulse.rise;
      recorder->tick.rise_time = time;
    }
  recorder->tick.resident = MAX (recorder->tick.resident, resident);
}

/* Adds a finished tick to the current one, as if its events came again. */
static void
repeat_tick (CgHeapRecorder *recorder, const CgHeapTick *tick, CgHeapCursor entries)
{
  CgHeapPulse *pulse = &recorder->pulse;
  CgHeapEntry entry;
  gboolean rises;
  gint64 highest;

  pulse->has_overflowed |= __builtin_add_overflow (pulse->level, tick->rise, &highest);
  pulse->has_overflowed |= __builtin_add_overflow (pulse->level, tick->change, &pulse->level);
  rises = highest > pulse->rise;
  pulse->epoch += rises;
  pulse->rise = MAX (pulse->rise, highest);
  note_interval (recorder, tick->rise_time, tick->resident);
  if (pulse->n_touched == 0)
    recorder->tick.split_temporary = tick->split_temporary;

  while (cg_heap_next_entry (&entries, &entry))
    {
      CgHeapTotals *totals = cg_heap_recorder_touch (recorder, entry.kind);

      totals->net_at_rise += rises ? entry.net_at_rise : 0;
      totals->counts[CG_HEAP_EVENT_ALLOCATION] += entry.allocations;
      totals->counts[CG_HEAP_EVENT_FREE] += entry.frees - entry.temporaries;
      totals->counts[CG_HEAP_EVENT_TEMPORARY] += entry.temporaries;
    }
}

static gboolean
is_same_step (gint64 step, gint64 time, gint64 other)
{
  return step > 0 && time / step == other / step;
}

/* Returns the shortest step that leaves at most three quarters of the ticks, so that all joins
 * together take linear time. */
static gint64
choose_step (const CgHeap *heap)
{
  gint64 step = heap->step;
  gsize n_steps = heap->ticks.len;

  while (n_steps > heap->ticks.len * 3 / 4 && step <= G_MAXINT64 / 2)
    {
      step = MAX (step * 2, FIRST_STEP);
      n_steps = 1;
      for (gsize i = 1; i < heap->ticks.len; i++)
        n_steps += !is_same_step (step, heap->ticks.data[i - 1].time, heap->ticks.data[i].time);
    }
  return step;
}

static void
join_ticks (CgHeapRecorder *recorder)
{
  CgHeap *heap = recorder->heap;
  CgHeap fine = *heap;

  heap->step = choose_step (heap);
  heap->ticks = (typeof (heap->ticks)){ 0 };
  heap->entries = (typeof (heap->entries)){ 0 };
  for (gsize i = 0; i < fine.ticks.len; write_tick (recorder, TRUE))
    {
      guint64 n_events = 0;

      begin_tick (recorder, fine.ticks.data[i].time);
      do
        {
          n_events += fine.ticks.data[i].n_events;
          repeat_tick (recorder, &fine.ticks.data[i], cg_heap_get_entries (&fine, i, i + 1));
        }
      while (++i < fine.ticks.len
             && is_same_step (heap->step, recorder->tick.time, fine.ticks.data[i].time)
             && n_events + fine.ticks.data[i].n_events <= CG_HEAP_MAX_EVENTS_PER_TICK);
    }
  cg_vec_clear (&fine.ticks);
  cg_vec_clear (&fine.entries);
}

void
cg_heap_recorder_end_tick (CgHeapRecorder *recorder)
{
  note_interval (recorder, recorder->now, recorder->resident);
  write_tick (recorder, FALSE);
  begin_tick (recorder, recorder->now);
}

void
cg_heap_recorder_advance (CgHeapRecorder *recorder, gint64 time)
{
  const CgHeap *heap = recorder->heap;

  if (time <= recorder->now)
    return;
  note_interval (recorder, recorder->now, recorder->resident);
  recorder->now = time;
  if (is_same_step (heap->step, recorder->tick.time, time))
    return;
  write_tick (recorder, FALSE);
  if (heap->ticks.len > MAX_TICKS
      && heap->entries.len + heap->ticks.len * sizeof (CgHeapTick) > MAX_INDEX_SIZE)
    join_ticks (recorder);
  begin_tick (recorder, time);
}

/* The sum of the lifetimes does not depend on which free belongs to which allocation. */
void
cg_heap_recorder_finish (CgHeapRecorder *recorder)
{
  CgHeap *heap = recorder->heap;

  cg_heap_recorder_end_tick (recorder);
  heap->n_events = recorder->pulse.n_events;
  for (gsize kind = 0; kind < heap->kinds.len; kind++)
    {
      const CgHeapTotals *totals = &recorder->tallies.data[kind];

      heap->kinds.data[kind].events_lived =
          MAX ((gint64) (totals->age + (guint64) totals->live * heap->n_events), 0);
    }
}

void
cg_heap_recorder_unshare (CgHeapRecorder *recorder, CgHeap *heap)
{
  /* An event writes past the end of `touched`, into room that adding a kind has made. */
  recorder->touched.data =
      cg_bulk_copy (recorder->touched.data, recorder->touched.capacity, sizeof (guint32));
  recorder->heap = heap;
  cg_vec_unshare (&recorder->tallies);
  cg_vec_unshare (&recorder->recent_kinds);
}
