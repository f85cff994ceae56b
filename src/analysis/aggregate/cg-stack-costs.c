/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-stack-costs.h"

#include "analysis/aggregate/cg-heap-replay.h"
#include "analysis/aggregate/cg-kept-costs.h"
#include "analysis/query/cg-suppressions.h"
#include "base/cg-cancel.h"
#include "model/cg-units.h"

/* Adds a column of costs by stack to @metric, and takes ownership of the column. */
static void
take_column (CgStackCosts *stack_costs, guint metric, gint64 *column, gsize n_stacks)
{
  cg_vec_extend (&stack_costs->costs.columns, metric + 1, 0);
  CG_ASSUME (stack_costs->costs.columns.data != NULL);
  if (stack_costs->costs.columns.data[metric].data == NULL)
    {
      stack_costs->costs.columns.data[metric] = (CgNumbers){ column, n_stacks, n_stacks };
      return;
    }
  for (gsize i = 0; i < n_stacks; i++)
    cg_costs_add (&stack_costs->costs, metric, i, column[i]);
  g_free (column);
}

/* Whether a range's edge at @time falls inside one of the steps into which a long recording's
 * ticks were joined. */
static gboolean
is_within_step (const CgAggregateSide *side_data, const CgHeap *heap, gint64 time)
{
  return heap->step > 0 && time < side_data->profile->duration && time % heap->step != 0;
}

static void
warn_of_rounding (CgStackCosts *stack_costs, const CgAggregateSide *side_data, const CgHeap *heap)
{
  g_autofree char *step = NULL;

  if (!is_within_step (side_data, heap, side_data->range.from)
      && !is_within_step (side_data, heap, side_data->range.until))
    return;
  step = cg_units_format (&cg_time_metric, heap->step, CG_STYLE_PLAIN);
  g_ptr_array_add (stack_costs->warnings,
                   g_strdup_printf (_ ("A recording this long is kept in steps of %s, so the time "
                                       "range may begin and end up to one step late"),
                                    step));
}

static void
add_heap (CgStackCosts *stack_costs, const CgAggregate *aggregate, const CgAggregateSide *side_data,
          const CgHeap *heap, GCancellable *cancellable)
{
  gsize n_stacks = side_data->profile->stacks.len;
  const CgMetric *leaked = &side_data->profile->metrics.data[heap->metrics[CG_HEAP_LEAKED]];
  g_autoptr (CgSuppressor) suppressor =
      cg_suppressor_new (side_data->profile, aggregate->query, heap->suppressions,
                         stack_costs->suppressions, stack_costs->warnings);
  CgHeapCosts costs = cg_heap_replay (side_data, heap, FALSE, cancellable);

  if (side_data->heaps->len == 1)
    stack_costs->peak_time = costs.peak_time;
  warn_of_rounding (stack_costs, side_data, heap);
  stack_costs->costs.has_overflowed |=
      costs.has_overflowed
      || !cg_suppressor_apply (suppressor, leaked,
                               (CgNumbers){ costs.columns[CG_HEAP_LEAKED], n_stacks });
  for (guint i = 0; i < CG_HEAP_N_METRICS; i++)
    take_column (stack_costs, heap->metrics[i], costs.columns[i], n_stacks);
}

/* The part of @cost that arises in the first @elapsed of an interval. Differences of these add up
 * exactly, however the interval is cut. */
static gint64
get_cost_until (gint64 cost, gint64 elapsed, gint64 length)
{
  return (__int128) cost * CLAMP (elapsed, 0, length) / length;
}

static void
add_samples (CgStackCosts *stack_costs, const CgAggregateSide *side_data, GCancellable *cancellable)
{
  const CgProfile *profile = side_data->profile;
  CgRange range = side_data->range;

  for (guint metric = 0; metric < profile->sample_costs.columns.len; metric++)
    {
      CgNumbers column = cg_costs_get_column (&profile->sample_costs, metric);
      gboolean is_time = profile->metrics.data[metric].unit == CG_UNIT_NANOSECONDS;

      for (gsize i = 0; i < column.len && !cg_is_cancelled_at (cancellable, i); i++)
        {
          CgSample sample = profile->samples.data[i];
          gint64 length = is_time ? cg_profile_get_sample_length (profile, i) : 0;
          gint64 cost = column.data[i];

          if (length > 0)
            cost = get_cost_until (cost, range.until - sample.time, length)
                   - get_cost_until (cost, MAX (range.from, 0) - sample.time, length);
          else if (sample.time < range.from || sample.time >= range.until)
            continue;
          cg_costs_add (&stack_costs->costs, metric, sample.stack, cost);
        }
    }
}

static void
add_untimed_costs (CgStackCosts *stack_costs, const CgAggregateSide *side_data)
{
  const CgCosts *costs = &side_data->profile->stack_costs;

  if (!cg_range_is_whole (side_data->range) && costs->columns.len > 0)
    g_ptr_array_add (
        stack_costs->warnings,
        g_strdup (_ ("Some costs were recorded without a time, so no time range holds them")));
  for (guint metric = 0; metric < costs->columns.len && cg_range_is_whole (side_data->range);
       metric++)
    {
      CgNumbers column = cg_costs_get_column (costs, metric);

      if (column.len > 0)
        take_column (stack_costs, metric, g_memdup2 (column.data, column.len * sizeof (gint64)),
                     column.len);
    }
}

static void
add_snapshot (CgStackCosts *stack_costs, const CgProfile *profile, guint32 snapshot)
{
  for (gsize i = snapshot > 0 ? profile->snapshots.data[snapshot - 1].shares_end : 0;
       i < profile->snapshots.data[snapshot].shares_end; i++)
    cg_costs_add (&stack_costs->costs, profile->default_metric,
                  profile->snapshot_shares.data[i].stack, profile->snapshot_shares.data[i].bytes);
}

/* Dumps only tell how much each stack holds. What it has gained in the range was allocated there.
 */
static void
keep_gains (CgStackCosts *stack_costs, const CgProfile *profile)
{
  for (guint metric = 0; metric < profile->metrics.len; metric++)
    {
      CgNumbers column = cg_costs_get_column (&stack_costs->costs, metric);
      CgMetricRole role = profile->metrics.data[metric].role;

      for (gsize i = 0;
           i < column.len && (role == CG_ROLE_LEAKED_BYTES || role == CG_ROLE_LEAKED_COUNT); i++)
        column.data[i] = MAX (column.data[i], 0);
    }
}

/* Suppresses the leaks of formats that give them as plain costs. add_heap() does that for a
 * heap, which may bring rules of its own. */
static void
suppress_leaks (CgStackCosts *stack_costs, const CgAggregate *aggregate, const CgProfile *profile)
{
  g_autoptr (CgSuppressor) suppressor = NULL;

  for (guint i = 0; i < profile->metrics.len; i++)
    {
      CgNumbers column = cg_costs_get_column (&stack_costs->costs, i);

      if (!cg_suppressions_act_on (&profile->metrics.data[i]) || column.len == 0)
        continue;
      if (suppressor == NULL)
        suppressor = cg_suppressor_new (profile, aggregate->query, NULL, stack_costs->suppressions,
                                        stack_costs->warnings);
      stack_costs->costs.has_overflowed |=
          !cg_suppressor_apply (suppressor, &profile->metrics.data[i], column);
    }
}

static void
add_calls (CgStackCosts *stack_costs, const CgAggregateSide *side_data, GCancellable *cancellable)
{
  const CgProfile *profile = side_data->profile;
  gint64 *self_times = cg_bulk_new0 (gint64, profile->stacks.len);
  g_auto (CgIds) callers = { 0 };

  for (gsize i = 0; i < profile->calls.len && !cg_is_cancelled_at (cancellable, i); i++)
    {
      const CgCall *call = &profile->calls.data[i];
      CgRange cut;

      /* A call is left out if its caller is outside the range. */
      callers.len = MIN (callers.len, call->depth);
      if (callers.len < call->depth || !cg_call_cut (call, side_data->range, &cut))
        continue;
      stack_costs->costs.has_overflowed |= __builtin_add_overflow (
          self_times[call->stack], cut.until - cut.from, &self_times[call->stack]);
      if (call->depth > 0)
        stack_costs->costs.has_overflowed |=
            __builtin_sub_overflow (self_times[cg_vec_last (&callers)], cut.until - cut.from,
                                    &self_times[cg_vec_last (&callers)]);
      cg_vec_push (&callers, call->stack);
      stack_costs->is_used[call->stack] = TRUE;
    }
  take_column (stack_costs, profile->call_metric, self_times, profile->stacks.len);
}

static void
add_all_costs (CgStackCosts *stack_costs, const CgAggregate *aggregate, CgSide side,
               GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = side_data->profile;

  if (side_data->snapshot != CG_NONE)
    add_snapshot (stack_costs, profile, side_data->snapshot);
  else
    add_untimed_costs (stack_costs, side_data);
  add_samples (stack_costs, side_data, cancellable);
  if (side_data->counts_held)
    keep_gains (stack_costs, profile);
  suppress_leaks (stack_costs, aggregate, profile);
  for (guint i = 0; i < side_data->heaps->len; i++)
    add_heap (stack_costs, aggregate, side_data, side_data->heaps->pdata[i], cancellable);
  if (profile->calls.len > 0)
    add_calls (stack_costs, side_data, cancellable);
}

static void
mark_used (CgStackCosts *stack_costs, const CgAggregate *aggregate, CgSide side)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];

  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    {
      CgNumbers column = cg_costs_get_column (&stack_costs->costs, side_data->columns[metric]);

      for (gsize i = 0; i < column.len; i++)
        stack_costs->is_used[i] |= column.data[i] != 0;
    }
  for (CgStackId i = 0; i < side_data->profile->stacks.len; i++)
    stack_costs->is_used[i] &= side_data->kept_stacks[i];
}

CgStackCosts
cg_stack_costs_sum (const CgAggregate *aggregate, CgSide side, GCancellable *cancellable)
{
  CgStackCosts stack_costs;

  if (!cg_kept_costs_borrow (&stack_costs, aggregate, side))
    {
      stack_costs = (CgStackCosts){ .is_used = cg_bulk_new0 (
                                        guint8, aggregate->sides[side].profile->stacks.len),
                                    .peak_time = -1,
                                    .suppressions = cg_suppressions_new_report (),
                                    .warnings = g_ptr_array_new_with_free_func (g_free) };
      add_all_costs (&stack_costs, aggregate, side, cancellable);
      if (!g_cancellable_is_cancelled (cancellable))
        cg_kept_costs_offer (&stack_costs, aggregate, side);
    }
  mark_used (&stack_costs, aggregate, side);
  return stack_costs;
}

void
cg_stack_costs_clear (CgStackCosts *stack_costs)
{
  if (!stack_costs->borrows_costs)
    cg_costs_clear (&stack_costs->costs);
  g_clear_pointer (&stack_costs->is_used, g_free);
  g_clear_pointer (&stack_costs->suppressions, g_array_unref);
  g_clear_pointer (&stack_costs->warnings, g_ptr_array_unref);
}

guint8 *
cg_stack_costs_find_sites (const CgAggregateSide *side_data)
{
  const CgStackCosts *stack_costs = &side_data->stack_costs;
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  const CgSite *sites = profile->sites.data;
  guint8 *is_passed = cg_bulk_new0 (guint8, profile->sites.len);

  for (CgStackId i = 0; i < profile->stacks.len; i++)
    is_passed[profile->stacks.data[i].site] |= stack_costs->is_used[i];
  for (CgSiteId site = profile->sites.len; site-- > 0;)
    if (sites[site].parent != CG_NONE)
      is_passed[sites[site].parent] |= is_passed[site];
  return is_passed;
}
