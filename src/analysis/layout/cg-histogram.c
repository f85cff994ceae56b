/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-histogram.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-call-walk.h"
#include "analysis/findings/cg-attribution.h"
#include "analysis/rows/cg-row-set-builder.h"
#include "base/cg-cancel.h"

#define MAX_BARS 64

typedef struct
{
  CgHistogram *histogram;
  CgSide side;
  CgBar bars[MAX_BARS];
  gint64 amounts[MAX_BARS][2]; /* These are parts of a total, so they cannot overflow. */
  CgRowSetBuilder builders[MAX_BARS];
  guint8 first_bars[65]; /* by a value's number of bits: the bar at which to start looking */
} Counter;

gboolean
cg_histogram_is_possible (const CgAggregate *aggregate)
{
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    if (aggregate->sides[side].profile->heaps->len == 0)
      return aggregate->has_stats;
  return TRUE;
}

/* Sizes double from 8 bytes; durations go 10, 30, 100 and so on. */
static void
set_limits (Counter *self)
{
  gint64 most = self->histogram->is_durations ? 10 : 8;

  for (guint bar = 0; bar < MAX_BARS; bar++)
    {
      self->bars[bar].most = most;
      self->builders[bar].aggregate = self->histogram->aggregate;
      most = most > G_MAXINT64 / 10           ? G_MAXINT64
             : !self->histogram->is_durations ? most * 2
             : bar % 2 == 0                   ? most * 3
                                              : most / 3 * 10;
    }
  for (guint bits = 1; bits < 64; bits++)
    for (self->first_bars[bits] = 0;
         self->bars[self->first_bars[bits]].most < (gint64) 1 << (bits - 1);)
      self->first_bars[bits]++;
}

static void
count (Counter *self, gint64 value, CgFunctionId function, gint64 n, gint64 amount)
{
  const CgHistogram *histogram = self->histogram;
  guint bar = self->first_bars[value > 0 ? 64 - __builtin_clzll (value) : 0];
  guint32 row;

  while (value > self->bars[bar].most)
    bar++;
  self->bars[bar].counts[self->side] += n;
  self->amounts[bar][self->side] += amount;
  row = cg_row_set_builder_row (&self->builders[bar], function, function, self->side);
  cg_row_set_builder_add (&self->builders[bar], row, CG_INCLUSIVE, self->side,
                          histogram->amount_metric, amount);
  cg_row_set_builder_add (&self->builders[bar], row,
                          histogram->is_durations ? CG_CALLS : CG_INCLUSIVE, self->side,
                          histogram->is_durations ? 0 : histogram->count_metric, n);
}

static void
count_call (const CgShownCall *call, gpointer data)
{
  Counter *self = data;

  count (self, call->duration, self->histogram->aggregate->call_tree->functions[call->node], 1,
         call->self);
}

static void
count_heap (Counter *self, const CgHeap *heap, const guint32 *owners, GCancellable *cancellable)
{
  const CgAggregate *aggregate = self->histogram->aggregate;
  const CgAggregateSide *side_data = &aggregate->sides[self->side];
  g_autofree gint64 *counts = cg_bulk_new0 (gint64, heap->kinds.len);
  CgHeapCursor cursor;
  CgHeapEntry entry;
  gsize first, end;

  cg_heap_find_ticks (heap, side_data->range.from, side_data->range.until, &first, &end);
  cursor = cg_heap_get_entries (heap, first, end);
  for (gsize step = 0;
       cg_heap_next_entry (&cursor, &entry) && !cg_is_cancelled_at (cancellable, step); step++)
    counts[entry.kind] += entry.allocations;
  for (gsize i = 0; i < heap->kinds.len; i++)
    {
      const CgHeapKind *kind = &heap->kinds.data[i];

      if (counts[i] > 0 && side_data->kept_stacks[kind->stack])
        count (self, kind->size,
               aggregate->call_tree
                   ->functions[owners[aggregate->call_tree->stack_nodes[self->side][kind->stack]]],
               counts[i], counts[i] * kind->size);
    }
}

CgHistogram *
cg_histogram_new (CgAggregate *aggregate, GCancellable *cancellable)
{
  CgHistogram *histogram = g_new0 (CgHistogram, 1);
  g_autofree Counter *self = g_new0 (Counter, 1);
  g_autofree guint32 *owners = aggregate->has_stats ? NULL : cg_attribution_find_nodes (aggregate);
  guint first = 0;
  guint end = MAX_BARS;

  histogram->aggregate = cg_aggregate_ref (aggregate);
  histogram->is_durations = aggregate->has_stats;
  histogram->count_metric =
      histogram->is_durations
          ? CG_NONE
          : cg_metrics_find_role (&aggregate->metrics, CG_ROLE_ALLOCATION_COUNT);
  histogram->amount_metric = cg_metrics_find_role (
      &aggregate->metrics, histogram->is_durations ? CG_ROLE_DURATION : CG_ROLE_ALLOCATED_BYTES);
  self->histogram = histogram;
  set_limits (self);

  for (; self->side < aggregate->n_sides && histogram->amount_metric < aggregate->metrics.n_real;
       self->side++)
    {
      const CgAggregateSide *side_data = &aggregate->sides[self->side];

      if (owners == NULL)
        cg_call_walk (aggregate, self->side, aggregate->call_tree, count_call, self, cancellable);
      for (guint i = 0; owners != NULL && i < side_data->profile->heaps->len; i++)
        count_heap (self, side_data->profile->heaps->pdata[i], owners, cancellable);
    }

  while (end > 0 && self->builders[end - 1].functions.len == 0)
    end--;
  while (first < end && self->builders[first].functions.len == 0)
    first++;
  histogram->least = first > 0 ? self->bars[first - 1].most + 1 : 0;
  for (guint bar = first; bar < end; bar++)
    {
      CgBar *done = &self->bars[bar];

      for (CgSide side = 0; side < aggregate->n_sides; side++)
        done->amounts[side] = cg_aggregate_scale (aggregate, side, histogram->amount_metric,
                                                  self->amounts[bar][side]);
      if (cg_aggregate_is_comparison (aggregate) && !histogram->is_durations)
        done->counts[CG_BEFORE] = cg_aggregate_scale (aggregate, CG_BEFORE, histogram->count_metric,
                                                      done->counts[CG_BEFORE]);
      else if (cg_aggregate_is_comparison (aggregate))
        done->counts[CG_BEFORE] =
            cg_aggregate_get_mean (aggregate, CG_BEFORE, done->counts[CG_BEFORE]);
      done->counts[CG_AFTER] = cg_aggregate_get_mean (aggregate, CG_AFTER, done->counts[CG_AFTER]);
      done->functions = cg_row_set_builder_finish (&self->builders[bar], FALSE, TRUE);
      cg_vec_push (&histogram->bars, self->bars[bar]);
    }
  return histogram;
}

void
cg_histogram_free (CgHistogram *histogram)
{
  for (gsize i = 0; i < histogram->bars.len; i++)
    cg_row_set_unref (histogram->bars.data[i].functions);
  cg_vec_clear (&histogram->bars);
  cg_aggregate_unref (histogram->aggregate);
  g_free (histogram);
}
