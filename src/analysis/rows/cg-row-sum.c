/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-row-sum.h"

#include "base/cg-cancel.h"

/* Two rows of a tree share stacks only if one lies below the other, which then has them all. */
static void
add_tree_rows (CgRowSum *sum, const CgOutlineItem *items, const guint8 *is_picked, gsize n_items,
               GCancellable *cancellable)
{
  guint32 picked_depth = CG_NONE; /* of the outermost picked row above the current one */

  for (gsize i = 0; i < n_items && !cg_is_cancelled_at (cancellable, i); i++)
    {
      if (items[i].depth <= picked_depth)
        picked_depth = is_picked[i] ? items[i].depth : CG_NONE;
      for (guint metric = 0; metric < sum->aggregate->metrics.list.len && is_picked[i]; metric++)
        {
          sum->self_costs[metric] +=
              cg_row_set_get (items[i].rows, items[i].row, CG_SELF, CG_NET, metric);
          if (items[i].depth == picked_depth)
            sum->inclusive_costs[metric] +=
                cg_row_set_get (items[i].rows, items[i].row, CG_INCLUSIVE, CG_NET, metric);
        }
    }
}

static void
mark_functions (const CgOutlineItem *item, guint8 *marks)
{
  g_autoptr (CgRowSet) members = NULL;

  if (item->rows->labels == NULL)
    {
      marks[item->rows->functions[item->row]] = TRUE;
      return;
    }
  members = cg_row_set_expand (item->rows, item->row);
  for (guint32 row = 0; row < members->n; row++)
    marks[members->functions[row]] = TRUE;
}

/* @rows has 1 for each function that counts, and 0 for the others. */
static gint64
sum_self_costs (const CgAggregate *aggregate, const guint32 *rows, CgSide side, guint metric)
{
  gint64 sums[2] = { 0, 0 };

  aggregate->model->add_function_costs (aggregate, CG_SELF, side, metric, rows, sums);
  return sums[1];
}

static void
add_functions (CgRowSum *sum, const guint8 *marks, GCancellable *cancellable)
{
  const CgAggregate *aggregate = sum->aggregate;
  gsize n_functions = aggregate->profile_set->functions.len;
  g_autofree guint8 *reach =
      sum->inclusive_costs != NULL ? aggregate->model->find_reach (aggregate, marks) : NULL;
  g_autofree guint32 *rows = cg_bulk_new (guint32, n_functions);

  for (CgFunctionId function = 0; function < n_functions; function++)
    rows[function] = marks[function];
  for (guint metric = 0;
       metric < aggregate->metrics.list.len && !g_cancellable_is_cancelled (cancellable); metric++)
    for (CgSide side = 0; side < aggregate->n_sides; side++)
      {
        guint64 sign = side == CG_AFTER ? 1 : -1;

        sum->self_costs[metric] +=
            (gint64) (sign
                      * cg_aggregate_weigh (aggregate, side, metric, real,
                                            sum_self_costs (aggregate, rows, side, real)));
        if (sum->inclusive_costs != NULL)
          sum->inclusive_costs[metric] +=
              (gint64) (sign
                        * cg_aggregate_weigh (
                            aggregate, side, metric, real,
                            aggregate->model->sum_hits (aggregate, marks, reach, side, real)));
      }
}

static CgIds
list_functions (const CgOutlineItem *items, const guint8 *is_picked, gsize n_items)
{
  g_autofree guint8 *is_listed =
      cg_bulk_new0 (guint8, items[0].rows->aggregate->profile_set->functions.len);
  CgIds functions = { 0 };

  for (gsize i = 0; i < n_items; i++)
    if (is_picked[i] && cg_row_is_function (&items[i])
        && !is_listed[cg_row_get_function (&items[i])])
      {
        is_listed[cg_row_get_function (&items[i])] = TRUE;
        cg_vec_push (&functions, cg_row_get_function (&items[i]));
      }
  return functions;
}

CgRowSum *
cg_row_sum_new (const CgOutlineItem *items, const guint8 *is_picked, gsize n_items,
                gboolean is_call_tree, GCancellable *cancellable)
{
  CgAggregate *aggregate = items[0].rows->aggregate;
  g_autofree guint8 *marks = cg_bulk_new0 (guint8, aggregate->profile_set->functions.len);
  CgRowSum *sum = g_new0 (CgRowSum, 1);

  sum->aggregate = cg_aggregate_ref (aggregate);
  sum->is_of_paths = is_call_tree;
  sum->functions = list_functions (items, is_picked, n_items);
  sum->self_costs = g_new0 (gint64, aggregate->metrics.list.len);
  if (is_call_tree || cg_aggregate_has_stacks (aggregate))
    sum->inclusive_costs = g_new0 (gint64, aggregate->metrics.list.len);
  for (gsize i = 0; i < n_items; i++)
    {
      sum->n_rows += is_picked[i];
      if (is_picked[i] && !is_call_tree)
        mark_functions (&items[i], marks);
    }
  if (is_call_tree)
    add_tree_rows (sum, items, is_picked, n_items, cancellable);
  else
    add_functions (sum, marks, cancellable);
  return sum;
}

gboolean
cg_row_sum_holds (const CgRowSum *sum, CgFunctionId function)
{
  for (gsize i = 0; i < sum->functions.len; i++)
    if (sum->functions.data[i] == function)
      return TRUE;
  return FALSE;
}

void
cg_row_sum_free (CgRowSum *sum)
{
  cg_aggregate_unref (sum->aggregate);
  cg_vec_clear (&sum->functions);
  g_free (sum->self_costs);
  g_free (sum->inclusive_costs);
  g_free (sum);
}
