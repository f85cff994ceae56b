#include "analysis/cg-histogram.h"

#include "analysis/cg-call-walk.h"
#include "analysis/cg-owners.h"
#include "analysis/cg-rows-builder.h"
#include "analysis/cg-stacks.h"

#define MAX_BARS 64

typedef struct
{
  CgHistogram *histogram;
  CgSide side;
  CgBar bars[MAX_BARS];
  gint64 amounts[MAX_BARS][2]; /* parts of a total, so they fit */
  CgRowsBuilder builders[MAX_BARS];
  guint8 first_bars[65]; /* by the number of bits of a value: no earlier bar takes it */
} Counter;

gboolean
cg_histogram_is_possible (const CgMerged *merged)
{
  for (CgSide side = 0; side < merged->n_sides; side++)
    if (merged->sides[side].profile->heaps->len == 0)
      return merged->has_stats;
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
      self->builders[bar].merged = self->histogram->merged;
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
  row = cg_rows_builder_row (&self->builders[bar], function, function, self->side);
  cg_rows_builder_add (&self->builders[bar], row, CG_INCLUSIVE, self->side,
                       histogram->amount_metric, amount);
  cg_rows_builder_add (&self->builders[bar], row, histogram->is_durations ? CG_CALLS : CG_INCLUSIVE,
                       self->side, histogram->is_durations ? 0 : histogram->count_metric, n);
}

static void
count_call (const CgShownCall *call, gpointer data)
{
  Counter *self = data;

  count (self, call->duration, self->histogram->merged->stacks->functions[call->node], 1,
         call->self);
}

static void
count_heap (Counter *self, const CgHeap *heap, const guint32 *owners)
{
  const CgMerged *merged = self->histogram->merged;
  const CgPart *part = &merged->sides[self->side];
  g_autofree gint64 *counts = cg_bulk_new0 (gint64, heap->kinds.len);
  CgHeapCursor cursor;
  CgHeapEntry entry;
  gsize first, end;

  cg_heap_find_ticks (heap, part->range.from, part->range.until, &first, &end);
  for (cursor = cg_heap_get_entries (heap, first, end); cg_heap_next_entry (&cursor, &entry);)
    counts[entry.kind] += entry.allocations;
  for (gsize i = 0; i < heap->kinds.len; i++)
    {
      const CgHeapKind *kind = &heap->kinds.data[i];

      if (counts[i] > 0 && part->kept_stacks[kind->stack])
        count (self, kind->size, merged->stacks->functions[owners[part->stack_nodes[kind->stack]]],
               counts[i], counts[i] * kind->size);
    }
}

CgHistogram *
cg_histogram_new (CgMerged *merged)
{
  CgHistogram *histogram = g_new0 (CgHistogram, 1);
  g_autofree Counter *self = g_new0 (Counter, 1);
  g_autofree guint32 *owners = merged->has_stats ? NULL : cg_owners_find_nodes (merged);
  guint first = 0;
  guint end = MAX_BARS;

  histogram->merged = cg_merged_ref (merged);
  histogram->is_durations = merged->has_stats;
  histogram->count_metric =
      histogram->is_durations ? CG_NONE : cg_metrics_find (&merged->metrics, "allocations");
  histogram->amount_metric =
      cg_metrics_find (&merged->metrics, histogram->is_durations ? "duration" : "allocated");
  self->histogram = histogram;
  set_limits (self);

  for (; self->side < merged->n_sides && histogram->amount_metric < merged->metrics.n_real;
       self->side++)
    {
      const CgPart *part = &merged->sides[self->side];

      if (owners == NULL)
        cg_call_walk (part, merged->stacks, count_call, self);
      for (guint i = 0; owners != NULL && i < part->profile->heaps->len; i++)
        count_heap (self, part->profile->heaps->pdata[i], owners);
    }

  while (end > 0 && self->builders[end - 1].functions.len == 0)
    end--;
  while (first < end && self->builders[first].functions.len == 0)
    first++;
  histogram->least = first > 0 ? self->bars[first - 1].most + 1 : 0;
  for (guint bar = first; bar < end; bar++)
    {
      CgBar *done = &self->bars[bar];

      for (CgSide side = 0; side < merged->n_sides; side++)
        done->amounts[side] =
            cg_merged_scale (merged, side, histogram->amount_metric, self->amounts[bar][side]);
      if (cg_merged_is_comparison (merged) && !histogram->is_durations)
        done->counts[CG_BEFORE] =
            cg_merged_scale (merged, CG_BEFORE, histogram->count_metric, done->counts[CG_BEFORE]);
      done->functions = cg_rows_builder_finish (&self->builders[bar], FALSE, TRUE);
      cg_vec_push (&histogram->bars, self->bars[bar]);
    }
  return histogram;
}

void
cg_histogram_free (CgHistogram *histogram)
{
  for (gsize i = 0; i < histogram->bars.len; i++)
    cg_rows_unref (histogram->bars.data[i].functions);
  cg_vec_clear (&histogram->bars);
  cg_merged_unref (histogram->merged);
  g_free (histogram);
}
