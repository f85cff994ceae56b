/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-aggregate.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-recursion-fold.h"
#include "analysis/aggregate/cg-runs.h"
#include "analysis/aggregate/cg-side-graph.h"
#include "analysis/aggregate/cg-stack-costs.h"
#include "analysis/query/cg-block-filter.h"
#include "analysis/query/cg-snapshots.h"
#include "analysis/query/cg-suppressions.h"
#include "analysis/query/cg-tracks.h"
#include "model/cg-metric-join.h"
#include "model/cg-units.h"

/* For this many cost columns, the margin of the memory watch covers what is made from them. */
#define COLUMNS_WITHIN_MARGIN 8

static gboolean
check_range (const CgAggregateSide *side_data, GError **error)
{
  const CgProfile *profile = side_data->profile;

  if (!cg_range_is_whole (side_data->range) && profile->untimed_path != CG_NO_STRING)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("%s holds no times, so a range of the sum would leave out its costs"),
                    cg_profile_string (profile, profile->untimed_path));
  if (!cg_range_is_whole (side_data->range) && !cg_profile_has_times (profile))
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("This %s profile holds no times, so there is no range to choose"),
                    profile->format_title);
  if (side_data->range.from >= side_data->range.until)
    return cg_fail (error, CG_ERROR_USAGE, _ ("The time range ends before it begins"));
  return TRUE;
}

static gboolean
choose_snapshot (CgAggregateSide *side_data, guint32 number, GError **error)
{
  const CgProfile *profile = side_data->profile;

  if (!cg_snapshots_check (profile, number, error))
    return FALSE;
  if (number != CG_NONE && profile->dumps.len > 0)
    side_data->range.until = MIN (side_data->range.until, profile->dumps.data[number - 1].time + 1);
  else
    side_data->snapshot = number;
  return TRUE;
}

static guint
count_runs (const CgProfileSet *profile_set, CgSide side)
{
  return profile_set->are_runs && profile_set->profiles[side] != NULL
             ? profile_set->profiles[side]->paths->len
             : 1;
}

static guint
count_columns (const CgProfileSet *profile_set, guint n_real)
{
  guint n_runs = MAX (count_runs (profile_set, CG_AFTER), count_runs (profile_set, CG_BEFORE));

  return n_real * (profile_set->are_runs ? 1 + n_runs : 1);
}

static void
add_side (CgAggregate *aggregate, CgSide source)
{
  const CgProfile *profile = aggregate->profile_set->profiles[source];
  guint n_real = aggregate->metrics.n_real;
  CgAggregateSide *side_data = &aggregate->sides[aggregate->n_sides++];

  *side_data = (CgAggregateSide){
    .profile = profile,
    .joined = aggregate->profile_set->joined[source],
    .columns = g_new (guint, n_real),
    .range = aggregate->query->ranges[source],
    .snapshot = CG_NONE,
    .counts_held =
        aggregate->query->counts_held && !cg_range_is_whole (aggregate->query->ranges[source]),
    .n_runs = count_runs (aggregate->profile_set, source),
    .chosen_tracks = cg_tracks_choose (profile, aggregate->query),
    .totals = g_new0 (gint64, aggregate->n_columns),
    .magnitudes = g_new0 (guint64, aggregate->n_columns),
  };
  for (guint i = 0; i < n_real; i++)
    side_data->columns[i] = cg_profile_find_metric (profile, aggregate->metrics.list.data[i].name);
}

G_GNUC_PRINTF (2, 3)
static void
warn_once (CgAggregate *aggregate, const char *format, ...)
{
  g_autofree char *warning = NULL;
  va_list args;

  va_start (args, format);
  warning = g_strdup_vprintf (format, args);
  va_end (args);
  if (!g_ptr_array_find_with_equal_func (aggregate->warnings, warning, g_str_equal, NULL))
    g_ptr_array_add (aggregate->warnings, g_steal_pointer (&warning));
}

/* Says why a metric of one side is not among the aggregate's. */
static void
warn_of_left_out_metric (CgAggregate *aggregate, CgSide side, const CgMetric *metric)
{
  const CgProfile *other =
      aggregate->profile_set->profiles[side == CG_AFTER ? CG_BEFORE : CG_AFTER];

  if (metric->formula != NULL)
    warn_once (aggregate, _ ("The formula of “%s” cannot be read, so that metric is left out"),
               metric->name);
  else if (cg_metric_join (metric, other) == CG_JOIN_OTHER_UNIT)
    warn_once (
        aggregate,
        _ ("The profiles measure “%s” in units that do not convert, so that metric is left out"),
        metric->name);
  else
    warn_once (aggregate, _ ("Only one of the profiles has “%s”, so that metric is left out"),
               metric->name);
}

static void
collect_warnings (CgAggregate *aggregate)
{
  const CgProfile *after = aggregate->profile_set->profiles[CG_AFTER];
  const CgProfile *before = aggregate->profile_set->profiles[CG_BEFORE];

  for (CgSide side = CG_AFTER; side <= (before != NULL && before != after ? CG_BEFORE : CG_AFTER);
       side++)
    {
      const CgProfile *profile = aggregate->profile_set->profiles[side];

      g_ptr_array_extend (aggregate->warnings, profile->warnings, cg_copy_string, NULL);
      for (guint i = 0; i < profile->metrics.len; i++)
        {
          const CgMetric *metric = &profile->metrics.data[i];

          if (cg_metrics_find (&aggregate->metrics, metric->name) == CG_NONE
              && (metric->formula == NULL || side == CG_AFTER))
            warn_of_left_out_metric (aggregate, side, metric);
        }
    }
}

/* No row's cost can exceed the sides' `magnitudes`, so if every metric's weighted sum of those
 * fits in 64 bits, all other sums do too. */
static gboolean
fits_64_bits (const CgAggregate *aggregate)
{
  for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
    {
      unsigned __int128 bound = 0;

      for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric);
           term->weight != 0; term++)
        {
          guint real = term->real;
          unsigned __int128 largest = 0;
          unsigned __int128 both = 0;
          gboolean has_negatives = FALSE;

          for (CgSide side = 0; side < aggregate->n_sides; side++)
            {
              const CgAggregateSide *side_data = &aggregate->sides[side];

              largest = MAX (largest, side_data->magnitudes[real]);
              both += side_data->magnitudes[real];
              has_negatives |= side_data->magnitudes[real] != (guint64) side_data->totals[real];
            }
          bound += cg_magnitude (term->weight) * (has_negatives ? both : largest);
          if (bound > G_MAXINT64)
            return FALSE;
        }
    }
  return TRUE;
}

static void
add_magnitude (guint32 place, CgFunctionId function, gint64 cost, gpointer sum)
{
  *(guint64 *) sum += cg_magnitude (cost);
}

static guint64
measure_whole (const CgAggregate *aggregate, CgSide side, guint metric)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  gboolean has_negatives = FALSE;
  guint64 sum = 0;

  if (metric < aggregate->metrics.n_real)
    return cg_magnitude (
        cg_aggregate_scale (aggregate, side, metric, side_data->magnitudes[metric]));
  for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric); term->weight != 0;
       term++)
    has_negatives |=
        term->weight < 0
        || side_data->magnitudes[term->real] != (guint64) side_data->totals[term->real];
  if (!has_negatives)
    return cg_magnitude (cg_aggregate_get_total (aggregate, side, metric));

  /* The terms of a formula can cancel within one cost, so their magnitudes do not add up to the
   * formula's. Each cost has to be visited. */
  aggregate->model->each_own_cost (aggregate, side, metric, add_magnitude, &sum);
  return sum;
}

static gboolean
is_call_graph (const CgAggregate *aggregate, CgSide side)
{
  return aggregate->sides[side].profile->evidence == CG_EVIDENCE_CALL_GRAPH;
}

/* Works out what one side's stacks or call graph cost under the query. */
static gboolean
apply_query (CgAggregate *aggregate, CgSide side, GCancellable *cancellable, GError **error)
{
  CgAggregateSide *side_data = &aggregate->sides[side];

  if (!choose_snapshot (
          side_data, aggregate->query->snapshots[cg_aggregate_get_source (aggregate, side)], error)
      || !check_range (side_data, error)
      || !cg_block_filter_check (&aggregate->query->blocks, side_data->profile, error))
    return FALSE;
  side_data->kept_stacks = cg_function_marks_keep_stacks (
      &aggregate->function_marks, side_data->profile, side_data->joined, side_data->chosen_tracks);
  side_data->heaps = cg_block_filter_apply (&aggregate->query->blocks, side_data->profile,
                                            side_data->kept_stacks, cancellable);
  side_data->stack_costs = cg_stack_costs_sum (aggregate, side, cancellable);
  if (side_data->stack_costs.costs.has_overflowed)
    return cg_fail_overflow (error);
  g_ptr_array_extend (aggregate->warnings, side_data->stack_costs.warnings, cg_copy_string, NULL);
  for (guint i = 0; i < side_data->stack_costs.suppressions->len; i++)
    {
      CgSuppression *rule = &g_array_index (side_data->stack_costs.suppressions, CgSuppression, i);

      rule->bytes = cg_aggregate_get_mean (aggregate, side, rule->bytes);
    }

  if (is_call_graph (aggregate, side))
    {
      aggregate->graphs[side] = cg_side_graph_from_lines (aggregate, side, cancellable, error);
      return aggregate->graphs[side] != NULL;
    }
  if (aggregate->query->collapses_recursion)
    side_data->folded = cg_recursion_fold (aggregate, side, cancellable);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static void
sum_totals (CgAggregate *aggregate, CgSide side)
{
  CgAggregateSide *side_data = &aggregate->sides[side];

  for (guint metric = 0; metric < aggregate->n_columns; metric++)
    {
      const CgCallGraph *graph = is_call_graph (aggregate, side) ? aggregate->graphs[side] : NULL;
      const gint64 *costs =
          graph != NULL ? graph->self[metric] : aggregate->call_tree->sums[side][metric];
      guint32 n_costs = graph != NULL ? graph->n_functions : aggregate->call_tree->n_leaves;

      for (guint32 i = 0; i < n_costs; i++)
        {
          gint64 cost = graph != NULL ? costs[i] : costs[i + 1] - costs[i];

          side_data->totals[metric] += cost;
          side_data->magnitudes[metric] += cg_magnitude (cost);
        }
    }
}

static void
note_calls_and_estimates (CgAggregate *aggregate, CgSide side)
{
  if (cg_aggregate_has_stacks (aggregate))
    {
      aggregate->has_stats |= aggregate->sides[side].profile->calls.len > 0;
      aggregate->has_calls |= aggregate->has_stats;
      return;
    }
  aggregate->has_calls |= cg_aggregate_get_graph (aggregate, side)->has_calls;
  aggregate->has_estimated_costs |= aggregate->graphs[side]->is_estimated;
  if (aggregate->has_estimated_costs)
    warn_once (aggregate, _ ("The filtered costs are estimates, as the profile holds callers and "
                             "callees but no stacks"));
}

/* Tables, and the call graph of stacks, are made on first use and cannot be refused then. With many
 * cost columns they can be far larger than the aggregate, so this asks for their room now. */
static gboolean
check_room_for_tables (const CgAggregate *aggregate, GError **error)
{
  gsize n_functions = aggregate->profile_set->functions.len;
  gsize n_rows = 0;

  if (aggregate->n_columns <= COLUMNS_WITHIN_MARGIN)
    return TRUE;
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      gsize n_edges = is_call_graph (aggregate, side) ? aggregate->graphs[side]->n_edges
                                                      : cg_side_graph_count_edges (aggregate, side);

      /* The table has two costs of each function. The graph, and the lines that an export writes,
       * have one of each function and of each edge. */
      n_rows += 2 * n_functions + 2 * (n_functions + n_edges);
    }
  return cg_columns_can_take (aggregate->n_columns, n_rows, error);
}

static gboolean
fill (CgAggregate *aggregate, GCancellable *cancellable, GError **error)
{
  g_autoptr (CgSiteMerge) merge = NULL;
  guint n_graphs = 0;

  if (!cg_function_marks_init (&aggregate->function_marks, aggregate->profile_set, aggregate->query,
                               aggregate->warnings, error))
    return FALSE;
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    n_graphs += is_call_graph (aggregate, side);
  if (n_graphs < aggregate->n_sides)
    merge = cg_site_merge_start (aggregate, cancellable);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    if (!apply_query (aggregate, side, cancellable, error))
      return FALSE;
  aggregate->model = n_graphs == 0 ? &cg_stack_model : &cg_graph_model;
  if (merge != NULL)
    {
      aggregate->call_tree = cg_call_tree_new (aggregate, merge, cancellable, error);
      if (aggregate->call_tree == NULL)
        return FALSE;
    }
  if (!check_room_for_tables (aggregate, error))
    return FALSE;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      sum_totals (aggregate, side);
      note_calls_and_estimates (aggregate, side);
    }
  if (!fits_64_bits (aggregate))
    return cg_fail_overflow (error);
  /* What has changed depends on how the base is scaled, and so on the totals. */
  if (aggregate->call_tree != NULL && cg_aggregate_is_comparison (aggregate))
    cg_call_tree_mark_changes (aggregate->call_tree, aggregate);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      aggregate->wholes[side] = g_new (guint64, aggregate->metrics.list.len);
      for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
        aggregate->wholes[side][metric] = measure_whole (aggregate, side, metric);
    }
  cg_runs_prepare (aggregate);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

CgAggregate *
cg_aggregate_new (CgProfileSet *profile_set, const CgQuery *query, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (CgAggregate) aggregate = g_atomic_rc_box_new0 (CgAggregate);
  const CgProfile *after = profile_set->profiles[CG_AFTER];
  const CgProfile *before = profile_set->profiles[CG_BEFORE];
  CgMemoryWatch watch;
  gboolean is_filled;

  aggregate->profile_set = cg_profile_set_ref (profile_set);
  aggregate->query = cg_query_copy (query);
  aggregate->warnings = g_ptr_array_new_with_free_func (g_free);
  if (!cg_metrics_init (&aggregate->metrics, after, before, query, error)
      || !cg_tracks_check (after, before, query, error))
    return NULL;
  aggregate->n_columns = count_columns (profile_set, aggregate->metrics.n_real);
  collect_warnings (aggregate);
  g_ptr_array_extend (aggregate->warnings, aggregate->metrics.warnings, cg_copy_string, NULL);

  if (before == NULL || query->side != CG_BEFORE)
    add_side (aggregate, CG_AFTER);
  if (before != NULL && query->side != CG_AFTER)
    add_side (aggregate, CG_BEFORE);

  /* Inline chains can make the call tree far larger than the file. */
  cg_memory_watch_begin (&watch, CG_MARGIN_TO_USE, cancellable);
  is_filled = fill (aggregate, watch.cancellable, error);
  return cg_memory_watch_end (&watch, error) && is_filled ? g_steal_pointer (&aggregate) : NULL;
}

CgAggregate *
cg_aggregate_ref (CgAggregate *aggregate)
{
  return g_atomic_rc_box_acquire (aggregate);
}

static void
aggregate_clear (gpointer data)
{
  CgAggregate *aggregate = data;

  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      CgAggregateSide *side_data = &aggregate->sides[side];

      g_free (aggregate->wholes[side]);
      g_free (aggregate->owner_symbols[side]);
      g_free (side_data->columns);
      g_free (side_data->chosen_tracks);
      g_free (side_data->totals);
      g_free (side_data->magnitudes);
      g_clear_pointer (&side_data->folded, cg_recursion_fold_free);
      g_free (side_data->kept_stacks);
      g_clear_pointer (&side_data->heaps, g_ptr_array_unref);
      cg_stack_costs_clear (&side_data->stack_costs);
      if (aggregate->cost_flows != NULL)
        cg_cost_flow_clear (&aggregate->cost_flows[side]);
      g_clear_pointer (&aggregate->graphs[side], cg_call_graph_free);
      g_clear_pointer (&aggregate->cycle_graphs[side], cg_call_graph_free);
    }
  g_clear_pointer (&aggregate->call_tree, cg_call_tree_free);
  g_free (aggregate->cost_flows);
  g_free (aggregate->claims);
  cg_runs_clear (aggregate);
  cg_function_marks_clear (&aggregate->function_marks);
  g_ptr_array_unref (aggregate->warnings);
  cg_metrics_clear (&aggregate->metrics);
  cg_query_free (aggregate->query);
  cg_profile_set_unref (aggregate->profile_set);
}

void
cg_aggregate_unref (CgAggregate *aggregate)
{
  g_atomic_rc_box_release_full (aggregate, aggregate_clear);
}

static gint64
divide_rounded (__int128 dividend, __int128 divisor)
{
  __int128 quotient =
      (dividend + ((dividend < 0) == (divisor < 0) ? divisor : -divisor) / 2) / divisor;

  return CLAMP (quotient, -G_MAXINT64, G_MAXINT64);
}

gint64
cg_aggregate_get_mean (const CgAggregate *aggregate, CgSide side, gint64 sum)
{
  return aggregate->sides[side].n_runs > 1 ? divide_rounded (sum, aggregate->sides[side].n_runs)
                                           : sum;
}

gint64
cg_aggregate_scale (const CgAggregate *aggregate, CgSide side, guint metric, gint64 cost)
{
  const CgAggregateSide *sides = aggregate->sides;

  if (side != CG_BEFORE || !aggregate->query->normalizes || sides[CG_BEFORE].totals[metric] == 0)
    return cg_aggregate_get_mean (aggregate, side, cost);
  return divide_rounded ((__int128) cost * sides[CG_AFTER].totals[metric],
                         (__int128) sides[CG_BEFORE].totals[metric] * sides[CG_AFTER].n_runs);
}

static guint64
sum_side (const CgAggregate *aggregate, CgSide side, guint metric)
{
  return cg_aggregate_weigh (aggregate, side, metric, real, aggregate->sides[side].totals[real]);
}

gint64
cg_aggregate_get_total (const CgAggregate *aggregate, CgSide side, guint metric)
{
  if (side != CG_NET)
    return sum_side (aggregate, side, metric);
  return sum_side (aggregate, CG_AFTER, metric) - sum_side (aggregate, CG_BEFORE, metric);
}

gint64
cg_aggregate_get_whole (const CgAggregate *aggregate, CgSide side, guint metric)
{
  guint64 after = side != CG_BEFORE ? aggregate->wholes[CG_AFTER][metric] : 0;
  guint64 before = side != CG_AFTER && cg_aggregate_is_comparison (aggregate)
                       ? aggregate->wholes[CG_BEFORE][metric]
                       : 0;

  return MAX (after, before);
}

gboolean
cg_aggregate_is_empty (const CgAggregate *aggregate)
{
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    if (is_call_graph (aggregate, side) && aggregate->graphs[side]->n_present > 0)
      return FALSE;
  return aggregate->call_tree == NULL || aggregate->call_tree->n_nodes == 0;
}

gboolean
cg_aggregate_has_estimated_trees (const CgAggregate *aggregate)
{
  for (CgSide side = 0; side < aggregate->n_sides && !cg_aggregate_has_stacks (aggregate); side++)
    if (aggregate->graphs[side]->n_edges > 0)
      return TRUE;
  return FALSE;
}

const CgCallGraph *
cg_aggregate_get_graph (CgAggregate *aggregate, CgSide side)
{
  if (g_once_init_enter (&aggregate->graphs[side]))
    g_once_init_leave (&aggregate->graphs[side],
                       cg_side_graph_from_call_tree (aggregate, side, FALSE));
  return aggregate->graphs[side];
}

const CgCallGraph *
cg_aggregate_get_cycle_graph (CgAggregate *aggregate, CgSide side)
{
  if (aggregate->call_tree == NULL
      || aggregate->sides[side].profile->evidence == CG_EVIDENCE_CALL_GRAPH)
    return cg_aggregate_get_graph (aggregate, side);
  if (g_once_init_enter (&aggregate->cycle_graphs[side]))
    g_once_init_leave (&aggregate->cycle_graphs[side],
                       cg_side_graph_from_call_tree (aggregate, side, TRUE));
  return aggregate->cycle_graphs[side];
}

const CgCostFlow *
cg_aggregate_get_cost_flows (CgAggregate *aggregate)
{
  if (g_once_init_enter (&aggregate->cost_flows))
    {
      CgCostFlow *cost_flows = g_new (CgCostFlow, aggregate->n_sides);

      for (CgSide side = 0; side < aggregate->n_sides; side++)
        cg_cost_flow_init (&cost_flows[side], cg_aggregate_get_graph (aggregate, side),
                           aggregate->profile_set);
      g_once_init_leave (&aggregate->cost_flows, cost_flows);
    }
  return aggregate->cost_flows;
}
