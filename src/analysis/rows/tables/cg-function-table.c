/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/tables/cg-function-table.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/call-graph/cg-call-graph.h"

typedef struct
{
  CgRowSet rows;
  guint32 *function_rows;
  CgIds outermost; /* the nodes that have no call of their function above them */
  CgCallStats *stats[2];
} Table;

static void
fill_from_stacks (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const Table *table = (Table *) rows;
  const CgCallTree *call_tree = rows->aggregate->call_tree;
  const gint64 *sums = call_tree->sums[side][metric];

  for (guint32 leaf = 0; leaf < call_tree->n_leaves && value == CG_SELF; leaf++)
    column[table->function_rows[call_tree->functions[call_tree->leaf_nodes[leaf]]]] +=
        sums[leaf + 1] - sums[leaf];
  for (gsize i = 0; i < table->outermost.len && value == CG_INCLUSIVE; i++)
    column[table->function_rows[call_tree->functions[table->outermost.data[i]]]] +=
        cg_call_tree_get_inclusive (call_tree, sums, table->outermost.data[i]);
  for (guint32 row = 0; row < rows->n && value == CG_CALLS && table->stats[side] != NULL; row++)
    column[row] = table->stats[side][row].count;
}

static void
fill_from_graph (CgRowSet *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const CgCallGraph *graph = rows->aggregate->graphs[side];

  for (guint32 row = 0; row < rows->n; row++)
    {
      CgFunctionId function = rows->functions[row];

      if (value == CG_SELF)
        column[row] = graph->self[metric][function];
      else if (value == CG_INCLUSIVE)
        column[row] = cg_call_graph_cap (graph, metric,
                                         cg_call_graph_sum_inclusive (graph, metric, function));
      else
        for (guint32 i = graph->first_in[function]; i < graph->first_in[function + 1]; i++)
          column[row] += graph->counts[graph->in_edges[i]];
    }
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
  cg_vec_clear (&table->outermost);
}

static const CgRowSetClass stacks_class = {
  .size = sizeof (Table), .fill = fill_from_stacks, .get_stats = get_stats, .clear = clear
};
static const CgRowSetClass graph_class = { .size = sizeof (Table),
                                           .fill = fill_from_graph,
                                           .clear = clear };

/* Makes a row for each function that has flags. */
static Table *
table_new (const CgRowSetClass *class, CgAggregate *aggregate, const guint8 *flags)
{
  gsize n_functions = aggregate->profile_set->functions.len;
  guint32 n_rows = 0;
  Table *table;

  for (CgFunctionId function = 0; function < n_functions; function++)
    n_rows += flags[function] != 0;
  table = cg_row_set_new (class, aggregate, n_rows);
  table->function_rows = cg_bulk_new_ids (n_functions);
  for (guint32 function = 0, row = 0; function < n_functions; function++)
    if (flags[function] != 0)
      {
        table->rows.functions[row] = function;
        table->rows.flags[row] = flags[function];
        table->function_rows[function] = row++;
      }
  return table;
}

static Table *
tabulate_stacks (CgAggregate *aggregate, guint8 *flags)
{
  const CgCallTree *call_tree = aggregate->call_tree;
  g_autofree guint32 *open_until = cg_bulk_new0 (guint32, aggregate->profile_set->functions.len);
  CgIds outermost = { 0 };
  Table *table;

  cg_vec_reserve (&outermost, call_tree->n_nodes);
  for (guint32 node = 0; node < call_tree->n_nodes; node++)
    {
      CgFunctionId function = call_tree->functions[node];

      if (node < open_until[function])
        continue;
      open_until[function] = call_tree->ends[node];
      outermost.data[outermost.len++] = node;
      flags[function] |= cg_call_tree_get_marks (call_tree, node) & ~CG_MARK_CHANGED;
    }

  table = table_new (&stacks_class, aggregate, flags);
  table->outermost = outermost;
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      if (call_tree->stats[side] == NULL)
        continue;
      table->stats[side] = cg_bulk_new0 (CgCallStats, table->rows.n);
      for (guint32 node = 0; node < call_tree->n_nodes; node++)
        cg_call_stats_pool (&table->stats[side][table->function_rows[call_tree->functions[node]]],
                            &call_tree->stats[side][node]);
    }
  return table;
}

static Table *
tabulate_graphs (CgAggregate *aggregate, guint8 *flags)
{
  for (CgSide side = 0; side < aggregate->n_sides; side++)
    {
      const CgCallGraph *graph = aggregate->graphs[side];

      for (CgFunctionId function = 0; function < graph->n_functions; function++)
        if (graph->is_present[function])
          flags[function] |=
              1 << side | (cg_call_graph_is_in_cycle (graph, function) ? CG_ROW_IN_CYCLE : 0);
    }
  return table_new (&graph_class, aggregate, flags);
}

CgRowSet *
cg_function_table_new (CgAggregate *aggregate)
{
  g_autofree guint8 *flags = cg_bulk_new0 (guint8, aggregate->profile_set->functions.len);
  Table *table =
      aggregate->is_graph ? tabulate_graphs (aggregate, flags) : tabulate_stacks (aggregate, flags);

  cg_row_set_mark_changes (&table->rows);
  return &table->rows;
}
