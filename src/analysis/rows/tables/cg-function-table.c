/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/tables/cg-function-table.h"

#include "analysis/aggregate/cg-call-tree.h"

typedef struct
{
  CgRowSet rows;
  guint32 *function_rows; /* the row of each function, or CG_NONE */
  CgCallStats *stats[2];  /* by side and row; NULL for a side without timed calls */
} Table;

static void
fill (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  rows->aggregate->model->add_function_costs (rows->aggregate, value, side, metric,
                                              ((Table *) rows)->function_rows, column);
}

static void
fill_sums (CgRowSet *rows, const gint64 *sums, gint64 *column)
{
  const CgCallTree *tree = rows->aggregate->call_tree;

  for (const guint32 *node = cg_call_tree_get_outermost (rows->aggregate); *node != CG_NONE; node++)
    column[((Table *) rows)->function_rows[tree->functions[*node]]] +=
        cg_call_tree_get_inclusive (tree, sums, *node);
}

static const CgCallStats *
get_stats (CgRowSet *rows, guint32 row, CgSide side)
{
  const CgCallStats *stats = ((Table *) rows)->stats[side];

  return stats != NULL ? &stats[row] : NULL;
}

static void
clear (CgRowSet *rows)
{
  Table *table = (Table *) rows;

  g_free (table->function_rows);
  g_free (table->stats[CG_AFTER]);
  g_free (table->stats[CG_BEFORE]);
}

static const CgRowSetClass table_class = { .size = sizeof (Table),
                                           .fill = fill,
                                           .fill_sums = fill_sums,
                                           .get_stats = get_stats,
                                           .clear = clear };

/* Makes a row for each function that occurs on some side. */
static Table *
table_new (CgAggregate *aggregate)
{
  gsize n_functions = aggregate->profile_set->functions.len;
  g_autofree guint8 *sides = cg_bulk_new0 (guint8, n_functions);
  guint32 n_rows = 0;
  Table *table;

  aggregate->model->mark_functions (aggregate, sides);
  for (CgFunctionId function = 0; function < n_functions; function++)
    n_rows += sides[function] != 0;
  table = cg_row_set_new (&table_class, aggregate, n_rows);
  table->function_rows = cg_bulk_new_ids (n_functions);
  for (guint32 function = 0, row = 0; function < n_functions; function++)
    {
      if (sides[function] == 0)
        continue;
      table->rows.functions[row] = function;
      table->rows.flags[row] = sides[function];
      for (CgSide side = 0; side < aggregate->n_sides; side++)
        if (aggregate->model->find_cycle (aggregate, side, function) != CG_NONE)
          table->rows.flags[row] |= CG_ROW_IN_CYCLE;
      table->function_rows[function] = row++;
    }
  return table;
}

static void
pool_stats (Table *table, CgSide side)
{
  const CgCallTree *call_tree = table->rows.aggregate->call_tree;

  if (call_tree->stats[side] == NULL)
    return;
  table->stats[side] = cg_bulk_new0 (CgCallStats, table->rows.n);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    cg_call_stats_pool (&table->stats[side][table->function_rows[call_tree->functions[node]]],
                        &call_tree->stats[side][node]);
}

CgRowSet *
cg_function_table_new (CgAggregate *aggregate, GCancellable *cancellable)
{
  Table *table = table_new (aggregate);

  for (CgSide side = 0; side < aggregate->n_sides && aggregate->has_stats; side++)
    pool_stats (table, side);
  cg_row_set_mark_changes (&table->rows, cancellable);
  return &table->rows;
}
