/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-histogram.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-call-walk.h"
#include "analysis/aggregate/cg-heap-replay.h"
#include "analysis/findings/cg-attribution.h"
#include "analysis/rows/cg-row-set-builder.h"

#define MAX_BARS 64

typedef struct
{
  CgHistogram *histogram;
  CgSide side;
  CgBar bars[MAX_BARS];
  CgCosts amounts[2]; /* by side, real metric and bar */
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

static guint
find_bar (const Counter *self, gint64 value)
{
  guint bar = self->first_bars[value > 0 ? 64 - __builtin_clzll (value) : 0];

  while (value > self->bars[bar].most)
    bar++;
  return bar;
}

/* Returns the function's row. */
static guint32
add_cost (Counter *self, guint bar, CgFunctionId function, guint metric, gint64 cost)
{
  guint32 row = cg_row_set_builder_row (&self->builders[bar], function, function, self->side);

  cg_costs_add (&self->amounts[self->side], metric, bar, cost);
  cg_row_set_builder_add (&self->builders[bar], row, CG_INCLUSIVE, self->side, metric, cost);
  return row;
}

static void
count_call (const CgShownCall *call, gpointer data)
{
  Counter *self = data;
  guint bar = find_bar (self, call->duration);
  guint32 row = add_cost (self, bar, self->histogram->aggregate->call_tree->functions[call->node],
                          self->histogram->metric, call->self);

  self->bars[bar].counts[self->side]++;
  cg_row_set_builder_add (&self->builders[bar], row, CG_CALLS, self->side, 0, 1);
}

/* @costs are by kind. A stack whose leaks are suppressed has none among the side's costs. */
static void
count_kinds (Counter *self, const CgHeap *heap, const gint64 *costs, guint metric,
             const CgOwner *owners)
{
  const CgAggregate *aggregate = self->histogram->aggregate;
  const CgAggregateSide *side_data = &aggregate->sides[self->side];
  const CgCallTree *tree = aggregate->call_tree;

  for (gsize i = 0; i < heap->kinds.len; i++)
    {
      CgStackId stack = heap->kinds.data[i].stack;

      if (costs[i] != 0 && side_data->stack_costs.is_used[stack]
          && cg_costs_get (&side_data->stack_costs.costs, side_data->columns[metric], stack) != 0)
        add_cost (self, find_bar (self, heap->kinds.data[i].size),
                  owners[tree->first_leaves[tree->stack_nodes[self->side][stack]]].function, metric,
                  costs[i]);
    }
}

static void
count_heap (Counter *self, const CgHeap *heap, const CgOwner *owners, GCancellable *cancellable)
{
  const CgAggregate *aggregate = self->histogram->aggregate;
  const CgAggregateSide *side_data = &aggregate->sides[self->side];
  CgHeapCosts costs = cg_heap_replay (side_data, heap, TRUE, cancellable);

  for (CgHeapMetric which = 0; which < CG_HEAP_N_METRICS; which++)
    {
      for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, self->histogram->metric);
           term->weight != 0; term++)
        if (side_data->columns[term->real] == heap->metrics[which])
          count_kinds (self, heap, costs.columns[which], term->real, owners);
      g_free (costs.columns[which]);
    }
}

CgHistogram *
cg_histogram_new (CgAggregate *aggregate, guint metric, GCancellable *cancellable)
{
  CgHistogram *histogram = g_new0 (CgHistogram, 1);
  g_autofree Counter *self = g_new0 (Counter, 1);
  g_autofree CgOwner *owners =
      aggregate->has_stats ? NULL : cg_attribution_find_for_leaves (aggregate);
  guint first = 0;
  guint end = MAX_BARS;

  histogram->aggregate = cg_aggregate_ref (aggregate);
  histogram->is_durations = aggregate->has_stats;
  histogram->metric = histogram->is_durations
                          ? cg_metrics_find_role (&aggregate->metrics, CG_ROLE_DURATION)
                          : metric;
  self->histogram = histogram;
  set_limits (self);

  for (; self->side < aggregate->n_sides && histogram->metric != CG_NONE; self->side++)
    {
      const CgAggregateSide *side_data = &aggregate->sides[self->side];

      if (owners == NULL)
        cg_call_walk (aggregate, self->side, aggregate->call_tree, count_call, self, cancellable);
      for (guint i = 0; owners != NULL && i < side_data->heaps->len; i++)
        count_heap (self, side_data->heaps->pdata[i], owners, cancellable);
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
        {
          done->amounts[side] =
              (gint64) cg_aggregate_weigh (aggregate, side, histogram->metric, real,
                                           cg_costs_get (&self->amounts[side], real, bar));
          done->counts[side] = cg_aggregate_get_mean (aggregate, side, done->counts[side]);
        }
      done->functions = cg_row_set_builder_finish (&self->builders[bar], FALSE, TRUE);
      done->functions->shows_self_time = histogram->is_durations;
      cg_vec_push (&histogram->bars, self->bars[bar]);
    }
  cg_costs_clear (&self->amounts[CG_AFTER]);
  cg_costs_clear (&self->amounts[CG_BEFORE]);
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
