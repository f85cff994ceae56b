/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-row-set.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "model/cg-units.h"

#include "analysis/aggregate/cg-lifetimes.h"
#include <math.h>

/* Each metric has a slot for each of three values on three sides, one for the spans and one for
 * the changes. */
#define SLOTS_PER_METRIC 11
#define SPANS_SLOT 9
#define CHANGES_SLOT 10

gpointer
cg_row_set_new (const CgRowSetClass *class, CgAggregate *aggregate, guint32 n)
{
  CgRowSet *rows = g_atomic_rc_box_alloc0 (class->size);

  rows->class = class;
  rows->aggregate = cg_aggregate_ref (aggregate);
  rows->n = n;
  rows->functions = cg_bulk_new (CgFunctionId, n);
  rows->flags = cg_bulk_new0 (guint8, n);
  rows->has_self = TRUE;
  rows->has_calls = aggregate->has_calls;
  rows->columns = g_new0 (gint64 **, aggregate->metrics.list.len);
  return rows;
}

CgRowSet *
cg_row_set_ref (CgRowSet *rows)
{
  return g_atomic_rc_box_acquire (rows);
}

/* There are two values on two sides. */
static guint
count_run_slots (const CgRowSet *rows)
{
  return 4 * rows->aggregate->n_columns;
}

static void
rows_clear (gpointer data)
{
  CgRowSet *rows = data;

  if (rows->class->clear != NULL)
    rows->class->clear (rows);
  for (guint metric = 0; metric < rows->aggregate->metrics.list.len; metric++)
    {
      for (guint slot = 0; slot < SLOTS_PER_METRIC && rows->columns[metric] != NULL; slot++)
        g_free (rows->columns[metric][slot]);
      g_free (rows->columns[metric]);
    }
  for (guint i = 0; rows->run_columns != NULL && i < count_run_slots (rows); i++)
    g_free (rows->run_columns[i]);
  for (guint i = 0; i < 2 * CG_N_LIFE_CLOCKS; i++)
    g_free (rows->lifetimes[i % 2][i / 2]);
  g_free (rows->run_columns);
  g_free (rows->columns);
  g_free (rows->functions);
  g_free (rows->flags);
  g_free (rows->lines);
  g_clear_pointer (&rows->texts, g_ptr_array_unref);
  g_clear_pointer (&rows->kept_children, cg_row_set_unref);
  g_clear_pointer (&rows->labels, g_ptr_array_unref);
  g_clear_pointer (&rows->untranslated_labels, g_ptr_array_unref);
  cg_aggregate_unref (rows->aggregate);
}

void
cg_row_set_unref (CgRowSet *rows)
{
  g_atomic_rc_box_release_full (rows, rows_clear);
}

/* Publishes @array in @slot, and returns what the slot then holds. Two threads may make the same
 * array at once. The first to finish wins, and the other's copy is freed. */
static gpointer
publish (gpointer slot, gpointer array)
{
  if (!g_atomic_pointer_compare_and_exchange ((gpointer *) slot, NULL, array))
    g_free (array);
  return g_atomic_pointer_get ((gpointer *) slot);
}

/* A metric's slots are allocated on first use, because a tree has many levels and most are asked
 * for one metric only. */
static gint64 **
get_slots (CgRowSet *rows, guint metric)
{
  return g_atomic_pointer_get (&rows->columns[metric])
             ?: publish (&rows->columns[metric], cg_bulk_new0 (gint64 *, SLOTS_PER_METRIC));
}

static gint64 **
get_slot (CgRowSet *rows, CgValue value, CgSide side, guint metric)
{
  return &get_slots (rows, metric)[value * 3 + side];
}

static const gint64 *
get_real_column (CgRowSet *rows, CgValue value, CgSide side, guint metric)
{
  gint64 **slot = get_slot (rows, value, side, metric);
  gint64 *column = g_atomic_pointer_get (slot);

  if (column != NULL)
    return column;
  column = cg_bulk_new0 (gint64, rows->n);
  if (side < rows->aggregate->n_sides
      && (value == CG_INCLUSIVE || (value == CG_SELF ? rows->has_self : rows->has_calls)))
    {
      rows->class->fill (rows, value, side, metric, column);
      for (guint32 row = 0;
           row < rows->n && cg_aggregate_is_scaled (rows->aggregate) && !rows->class->is_scaled;
           row++)
        column[row] = value == CG_CALLS
                          ? cg_aggregate_get_mean (rows->aggregate, side, column[row])
                          : cg_aggregate_scale (rows->aggregate, side, metric, column[row]);
    }
  return publish (slot, column);
}

const gint64 *
cg_row_set_get_run_column (CgRowSet *rows, CgValue value, CgSide side, guint column)
{
  gint64 **slots = g_atomic_pointer_get (&rows->run_columns)
                       ?: publish (&rows->run_columns, g_new0 (gint64 *, count_run_slots (rows)));
  gint64 **slot = &slots[(value * 2 + side) * rows->aggregate->n_columns + column];
  gint64 *costs = g_atomic_pointer_get (slot);

  if (costs != NULL)
    return costs;
  costs = cg_bulk_new0 (gint64, rows->n);
  if (value == CG_INCLUSIVE || rows->has_self)
    rows->class->fill (rows, value, side, column, costs);
  return publish (slot, costs);
}

static void
add_side (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 sign, gint64 *column)
{
  for (const CgTerm *term = cg_metrics_get_terms (&rows->aggregate->metrics, metric);
       term->weight != 0; term++)
    {
      guint64 weight = (guint64) sign * term->weight;
      const gint64 *costs = get_real_column (rows, value, side, term->real);

      for (guint32 row = 0; row < rows->n; row++)
        column[row] += weight * costs[row];
    }
}

const gint64 *
cg_row_set_get_column (CgRowSet *rows, CgValue value, CgSide side, guint metric)
{
  gint64 **slot;
  gint64 *column;

  if (value == CG_CALLS)
    metric = 0;
  if (side == CG_NET && !cg_aggregate_is_comparison (rows->aggregate))
    side = CG_AFTER;
  if (side != CG_NET && metric < rows->aggregate->metrics.n_real)
    return get_real_column (rows, value, side, metric);

  slot = get_slot (rows, value, side, metric);
  column = g_atomic_pointer_get (slot);
  if (column != NULL)
    return column;
  column = cg_bulk_new0 (gint64, rows->n);
  add_side (rows, value, side == CG_NET ? CG_AFTER : side, metric, 1, column);
  if (side == CG_NET)
    add_side (rows, value, CG_BEFORE, metric, -1, column);
  return publish (slot, column);
}

static gboolean
is_tree_of_stacks (const CgRowSet *rows)
{
  return rows->class->fill_sums != NULL && rows->class->expand != NULL;
}

const gint64 *
cg_row_set_get_spans (CgRowSet *rows, guint metric)
{
  gint64 **slot = &get_slots (rows, metric)[SPANS_SLOT];
  gint64 *column = g_atomic_pointer_get (slot);

  if (column != NULL)
    return column;
  column = cg_bulk_new0 (gint64, rows->n);
  if (is_tree_of_stacks (rows))
    rows->class->fill_sums (rows, cg_call_tree_get_spans (rows->aggregate, metric), column);
  else
    for (CgSide side = 0; side < rows->aggregate->n_sides; side++)
      {
        const gint64 *costs = cg_row_set_get_column (rows, CG_INCLUSIVE, side, metric);

        for (guint32 row = 0; row < rows->n; row++)
          column[row] = MAX (column[row], (gint64) cg_magnitude (costs[row]));
      }
  return publish (slot, column);
}

static void
add_moved (CgRowSet *rows, guint metric, gint64 *column)
{
  for (const CgTerm *term = cg_metrics_get_terms (&rows->aggregate->metrics, metric);
       term->weight != 0; term++)
    for (guint32 row = 0; row < rows->n; row++)
      {
        double moved = cg_magnitude (term->weight) * rows->class->get_moved (rows, row, term->real);

        if (__builtin_add_overflow (column[row], (gint64) MIN (moved, 9.2e18), &column[row]))
          column[row] = G_MAXINT64;
      }
}

const gint64 *
cg_row_set_get_changes (CgRowSet *rows, guint metric)
{
  gint64 **slot = &get_slots (rows, metric)[CHANGES_SLOT];
  gint64 *column = g_atomic_pointer_get (slot);

  if (!cg_aggregate_is_comparison (rows->aggregate))
    return cg_row_set_get_spans (rows, metric);
  if (column != NULL)
    return column;
  column = cg_bulk_new0 (gint64, rows->n);
  if (is_tree_of_stacks (rows))
    rows->class->fill_sums (rows, cg_call_tree_get_changes (rows->aggregate, metric), column);
  else
    {
      const gint64 *costs = cg_row_set_get_column (rows, CG_INCLUSIVE, CG_NET, metric);

      for (guint32 row = 0; row < rows->n; row++)
        column[row] = cg_magnitude (costs[row]);
      if (rows->class->get_moved != NULL)
        add_moved (rows, metric, column);
    }
  return publish (slot, column);
}

gboolean
cg_row_set_has_lifetimes (const CgRowSet *rows, CgLifeClock clock)
{
  return rows->class->fill_sums != NULL && cg_lifetimes_are_known (rows->aggregate, clock);
}

static double *
measure_lifetimes (CgRowSet *rows, CgSide side, CgLifeClock clock)
{
  const CgAggregate *aggregate = rows->aggregate;
  const CgLifetimeSums *lifetimes = cg_lifetimes_get_sums (aggregate, side, clock);
  g_autofree gint64 *sums = cg_bulk_new0 (gint64, rows->n);
  g_autofree gint64 *counts = cg_bulk_new0 (gint64, rows->n);
  double *means = cg_bulk_new (double, (gsize) rows->n + 1);

  rows->class->fill_sums (rows, lifetimes->sums, sums);
  rows->class->fill_sums (
      rows,
      aggregate->call_tree
          ->sums[side][cg_metrics_find_role (&aggregate->metrics, CG_ROLE_ALLOCATION_COUNT)],
      counts);
  for (guint32 row = 0; row < rows->n; row++)
    means[row] =
        counts[row] > 0 ? (double) sums[row] * lifetimes->unit / (double) counts[row] : NAN;
  return means;
}

const double *
cg_row_set_get_lifetimes (CgRowSet *rows, CgSide side, CgLifeClock clock)
{
  double **slot = &rows->lifetimes[side][clock];
  const double *means = g_atomic_pointer_get (slot);

  if (means != NULL || side >= rows->aggregate->n_sides || !cg_row_set_has_lifetimes (rows, clock))
    return means;
  return publish (slot, measure_lifetimes (rows, side, clock));
}

CgRowSet *
cg_row_set_expand (CgRowSet *rows, guint32 row)
{
  if (rows->kept_children != NULL && rows->kept_row == row)
    return cg_row_set_ref (rows->kept_children);
  return rows->class->expand (rows, row);
}

void
cg_row_set_keep_children (CgRowSet *rows, guint32 row, CgRowSet *children)
{
  g_return_if_fail (rows->kept_children == NULL);
  rows->kept_children = cg_row_set_ref (children);
  rows->kept_row = row;
}

const CgCallStats *
cg_row_set_get_stats (CgRowSet *rows, guint32 row, CgSide side)
{
  const CgCallStats *stats = rows->class->get_stats != NULL && rows->aggregate->has_stats
                                     && side < rows->aggregate->n_sides
                                 ? rows->class->get_stats (rows, row, side)
                                 : NULL;

  return stats != NULL && stats->count > 0 ? stats : NULL;
}

guint32
cg_row_set_find (const CgRowSet *rows, CgFunctionId function)
{
  for (guint32 row = 0; row < rows->n; row++)
    if (rows->functions[row] == function)
      return row;
  return CG_NONE;
}

CgIds
cg_row_set_list (const CgRowSet *rows)
{
  CgIds listed = { 0 };

  cg_vec_reserve (&listed, rows->n);
  for (guint32 row = 0; row < rows->n; row++)
    if (cg_row_set_is_listed (rows, row))
      cg_vec_push (&listed, row);
  return listed;
}

void
cg_row_set_mark_changes (CgRowSet *rows, GCancellable *cancellable)
{
  if (!cg_aggregate_is_comparison (rows->aggregate))
    return;
  for (CgValue value = CG_SELF; value <= CG_CALLS; value++)
    for (guint metric = 0; metric < (value == CG_CALLS ? 1 : rows->aggregate->metrics.n_real)
                           && !g_cancellable_is_cancelled (cancellable);
         metric++)
      {
        const gint64 *after = get_real_column (rows, value, CG_AFTER, metric);
        const gint64 *before = get_real_column (rows, value, CG_BEFORE, metric);

        for (guint32 row = 0; row < rows->n; row++)
          if (after[row] != before[row])
            rows->flags[row] |= CG_ROW_CHANGED;
      }
}
