#include "analysis/cg-graph.h"
#include "analysis/cg-stacks.h"
#include "analysis/cg-tables.h"

typedef struct
{
  CgRows rows;
  guint32 *function_rows;
  CgIds outermost; /* the nodes that have no call of their function above them */
  CgCallStats *stats[2];
} Table;

static void
fill_from_stacks (CgRows *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const Table *table = (Table *) rows;
  const CgStacks *stacks = rows->merged->stacks;
  const gint64 *sums = stacks->sums[side][metric];

  for (guint32 leaf = 0; leaf < stacks->n_leaves && value == CG_SELF; leaf++)
    column[table->function_rows[stacks->functions[stacks->leaf_nodes[leaf]]]] +=
        sums[leaf + 1] - sums[leaf];
  for (gsize i = 0; i < table->outermost.len && value == CG_INCLUSIVE; i++)
    column[table->function_rows[stacks->functions[table->outermost.data[i]]]] +=
        cg_stacks_get_inclusive (stacks, sums, table->outermost.data[i]);
  for (guint32 row = 0; row < rows->n && value == CG_CALLS && table->stats[side] != NULL; row++)
    column[row] = table->stats[side][row].count;
}

static void
fill_from_graph (CgRows *rows, CgValue value, CgSide side, guint metric, gint64 *column)
{
  const CgGraph *graph = rows->merged->graphs[side];

  for (guint32 row = 0; row < rows->n; row++)
    {
      CgFunctionId function = rows->functions[row];

      if (value == CG_SELF)
        column[row] = graph->self[metric][function];
      else if (value == CG_INCLUSIVE)
        column[row] =
            cg_graph_cap (graph, metric, cg_graph_sum_inclusive (graph, metric, function));
      else
        for (guint32 i = graph->first_in[function]; i < graph->first_in[function + 1]; i++)
          column[row] += graph->counts[graph->in_edges[i]];
    }
}

static const CgCallStats *
get_stats (CgRows *rows, guint32 row, CgSide side)
{
  const CgCallStats *stats = ((Table *) rows)->stats[side];

  return stats != NULL ? &stats[row] : NULL;
}

static void
clear (CgRows *rows)
{
  Table *table = (Table *) rows;

  g_free (table->function_rows);
  g_free (table->stats[CG_AFTER]);
  g_free (table->stats[CG_BEFORE]);
  cg_vec_clear (&table->outermost);
}

static const CgRowsClass stacks_class = {
  .size = sizeof (Table), .fill = fill_from_stacks, .get_stats = get_stats, .clear = clear
};
static const CgRowsClass graph_class = { .size = sizeof (Table),
                                         .fill = fill_from_graph,
                                         .clear = clear };

/* Makes a row for each function that has flags. */
static Table *
table_new (const CgRowsClass *class, CgMerged *merged, const guint8 *flags)
{
  gsize n_functions = merged->subject->functions.len;
  guint32 n_rows = 0;
  Table *table;

  for (CgFunctionId function = 0; function < n_functions; function++)
    n_rows += flags[function] != 0;
  table = cg_rows_new (class, merged, n_rows);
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
tabulate_stacks (CgMerged *merged, guint8 *flags)
{
  const CgStacks *stacks = merged->stacks;
  g_autofree guint32 *open_until = cg_bulk_new0 (guint32, merged->subject->functions.len);
  CgIds outermost = { 0 };
  Table *table;

  cg_vec_reserve (&outermost, stacks->n_nodes);
  for (guint32 node = 0; node < stacks->n_nodes; node++)
    {
      CgFunctionId function = stacks->functions[node];

      if (node < open_until[function])
        continue;
      open_until[function] = stacks->ends[node];
      outermost.data[outermost.len++] = node;
      flags[function] |= cg_stacks_get_marks (stacks, node) & ~CG_MARK_CHANGED;
    }

  table = table_new (&stacks_class, merged, flags);
  table->outermost = outermost;
  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      if (stacks->stats[side] == NULL)
        continue;
      table->stats[side] = cg_bulk_new0 (CgCallStats, table->rows.n);
      for (guint32 node = 0; node < stacks->n_nodes; node++)
        cg_call_stats_pool (&table->stats[side][table->function_rows[stacks->functions[node]]],
                            &stacks->stats[side][node]);
    }
  return table;
}

static Table *
tabulate_graphs (CgMerged *merged, guint8 *flags)
{
  for (CgSide side = 0; side < merged->n_sides; side++)
    {
      const CgGraph *graph = merged->graphs[side];

      for (CgFunctionId function = 0; function < graph->n_functions; function++)
        if (graph->is_present[function])
          flags[function] |=
              1 << side | (cg_graph_is_in_cycle (graph, function) ? CG_ROW_IN_CYCLE : 0);
    }
  return table_new (&graph_class, merged, flags);
}

CgRows *
cg_function_table_new (CgMerged *merged)
{
  g_autofree guint8 *flags = cg_bulk_new0 (guint8, merged->subject->functions.len);
  Table *table =
      merged->is_graph ? tabulate_graphs (merged, flags) : tabulate_stacks (merged, flags);

  cg_rows_mark_changes (&table->rows);
  return &table->rows;
}
