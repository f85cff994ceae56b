/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-details.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/code/cg-lines.h"
#include "analysis/code/cg-stack-lines.h"

static gboolean
follow_path (CgDetails *details, CgRowSet *roots, const CgIds *path)
{
  g_autoptr (CgRowSet) rows = cg_row_set_ref (roots);

  for (gsize depth = 0; depth < path->len; depth++)
    {
      guint32 row = cg_row_set_find (rows, path->data[depth]);
      CgRowSet *children;

      if (row != CG_NONE && depth + 1 == path->len)
        {
          details->rows = g_steal_pointer (&rows);
          details->row = row;
          return TRUE;
        }
      if (row == CG_NONE || !(rows->flags[row] & CG_ROW_HAS_CHILDREN))
        break;
      children = cg_row_set_expand (rows, row);
      cg_row_set_unref (rows);
      rows = children;
    }
  return FALSE;
}

static void
describe_stack (CgDetails *details, const CgAggregate *aggregate)
{
  const CgCallTree *tree = aggregate->call_tree;
  guint32 node = tree->leaf_nodes[details->stack_choice.leaf];

  details->stack_cost =
      cg_call_tree_get_leaf_cost (aggregate, CG_NET, details->metric, details->stack_choice.leaf);
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgProfile *profile = aggregate->sides[side].profile;

      for (CgStackId stack = 0; stack < profile->truncated_stacks.len; stack++)
        details->is_stack_truncated |= profile->truncated_stacks.data[stack]
                                       && aggregate->sides[side].stack_costs.is_used[stack]
                                       && tree->stack_nodes[side][stack] == node;
    }
}

CgDetails *
cg_details_new (CgRowSet *functions, CgRowSet *top_down, CgFunctionId function, const CgIds *path,
                guint32 stack_rank, guint metric, const CgCodeSearch *search,
                GCancellable *cancellable)
{
  CgDetails *details = g_new0 (CgDetails, 1);
  guint32 function_row = cg_row_set_find (functions, function);
  guint32 hottest;

  details->function = function;
  /* The rows of an estimated tree are not used, because the function table has the exact costs. */
  details->is_path = !top_down->is_estimated && follow_path (details, top_down, path);
  if (!details->is_path)
    {
      details->rows = cg_row_set_ref (functions);
      details->row = function_row;
    }
  for (guint i = 0;
       i < functions->aggregate->metrics.list.len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      cg_row_set_get_column (details->rows, CG_SELF, CG_NET, i);
      cg_row_set_get_column (details->rows, CG_INCLUSIVE, CG_NET, i);
    }

  for (CgSide side = 0; side < functions->aggregate->n_sides; side++)
    for (CgLifeClock clock = 0; clock < CG_N_LIFE_CLOCKS; clock++)
      cg_row_set_get_lifetimes (details->rows, side, clock);

  details->metric = metric;
  if (function_row != CG_NONE)
    details->inclusive_cost =
        cg_row_set_get (functions, function_row, CG_INCLUSIVE, CG_NET, metric);
  if (details->row != CG_NONE && cg_aggregate_has_runs (functions->aggregate))
    {
      details->run_values = cg_row_collect_runs (details->rows, details->row, CG_INCLUSIVE, metric);
      details->judgement = cg_row_judge (details->rows, details->row, CG_INCLUSIVE, metric);
    }
  if (functions->aggregate->has_stats && cg_aggregate_is_comparison (functions->aggregate))
    details->durations = cg_durations_measure (functions->aggregate, function, cancellable);

  details->stack_choice = cg_paths_find_stack (top_down, function, path, stack_rank, metric,
                                               &details->stack, cancellable);
  if (details->stack_choice.leaf != CG_NONE)
    describe_stack (details, functions->aggregate);
  if (g_cancellable_is_cancelled (cancellable))
    return details;
  details->stack_lines = cg_stack_lines_find (functions->aggregate, &details->stack, metric);
  details->lines = cg_lines_new (functions->aggregate, function, search, cancellable);
  hottest = cg_lines_find_hottest (details->lines, CG_AFTER, metric);
  details->has_lines = cg_lines_find_hottest (details->lines, CG_NET, metric) != CG_NONE;
  details->line =
      hottest != CG_NONE
          ? details->lines->lines[hottest]
          : (CgLine){ cg_aggregate_get_function (functions->aggregate, function)->file };
  return details;
}

void
cg_details_free (CgDetails *details)
{
  cg_row_set_unref (details->rows);
  g_clear_pointer (&details->lines, cg_row_set_unref);
  cg_vec_clear (&details->stack);
  g_free (details->stack_lines);
  cg_run_values_clear (&details->run_values);
  g_free (details);
}
