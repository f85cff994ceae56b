/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-line-table.h"

#include "model/cg-units.h"

typedef struct
{
  CgAggregate *aggregate;
  guint metric;
  CgLineTable *table;
  CgIndex index;
  CgStrings files; /* The two sides have their own copies of a path, and this makes them one. */
  CG_VEC (const char *) paths;
  CgNumbers weights; /* by location: all that passes through it */
} Maker;

static guint32
find_location (Maker *self, CgLocation location)
{
  CgStringId file = cg_strings_intern (&self->files, location.line > 0 ? location.file : NULL, -1);
  guint32 row;

  cg_vec_extend (&self->paths, (gsize) file + 1, 0);
  if (file != CG_NO_STRING && self->paths.data[file] == NULL)
    self->paths.data[file] = location.file;
  location.file = self->paths.data[file];
  row = cg_index_intern_record (&self->index, &self->table->locations, &location, sizeof location);
  cg_vec_extend (&self->weights, (gsize) row + 1, 0);
  return row;
}

static void
add_stacks (Maker *self, CgSide side, GCancellable *cancellable)
{
  g_auto (CgLineTree) tree = { 0 };
  g_auto (CgIds) rows = { 0 };
  g_autofree guint64 *below = NULL;

  cg_line_tree_init (&tree, self->aggregate);
  cg_line_tree_add_recorded (&tree, side, cancellable);
  for (gsize i = 0; i < tree.locations.len; i++)
    cg_vec_push (&rows, find_location (self, tree.locations.data[i]));
  below = cg_bulk_new0 (guint64, tree.trie.nodes.len);
  for (guint32 node = tree.trie.nodes.len; node-- > 0 && rows.len > 0;)
    {
      const CgTrieNode *links = &tree.trie.nodes.data[node];

      for (guint metric = 0; metric < self->aggregate->metrics.list.len; metric++)
        cg_costs_add (&self->table->self_costs[side], metric, rows.data[links->key],
                      cg_line_tree_get_cost (&tree, side, metric, node));
      below[node] += cg_magnitude (cg_line_tree_get_cost (&tree, CG_AFTER, self->metric, node));
      self->weights.data[rows.data[links->key]] += below[node];
      if (links->parent != CG_NONE)
        below[links->parent] += below[node];
    }
}

static void
add_graph (Maker *self, CgSide side)
{
  const CgAggregate *aggregate = self->aggregate;
  const CgGraphLines *lines = &aggregate->graphs[side]->lines;
  g_auto (CgCosts) sums = { 0 };

  for (gsize i = 0; i < cg_graph_lines_count (lines); i++)
    {
      CgLineCost line = cg_graph_lines_get (lines, i);
      guint32 row;

      if (!cg_graph_lines_has (lines, i))
        continue;
      row = find_location (
          self, (CgLocation){ line.function, line.line,
                              cg_profile_string (aggregate->sides[side].profile, line.file) });
      for (guint metric = 0; metric < aggregate->metrics.n_real && line.callee == CG_NONE; metric++)
        cg_costs_add (&sums, metric, row, cg_graph_lines_get_cost (lines, i, metric));
      if (side == CG_AFTER)
        self->weights.data[row] += cg_magnitude (cg_aggregate_weigh (
            aggregate, side, self->metric, real, cg_graph_lines_get_cost (lines, i, real)));
    }
  for (guint32 row = 0; row < self->table->locations.len; row++)
    for (guint metric = 0; metric < aggregate->metrics.list.len; metric++)
      cg_costs_add (
          &self->table->self_costs[side], metric, row,
          cg_aggregate_weigh (aggregate, side, metric, real, cg_costs_get (&sums, real, row)));
}

CgLineTable *
cg_line_table_new (CgAggregate *aggregate, guint metric, GCancellable *cancellable)
{
  CgLineTable *table = g_new0 (CgLineTable, 1);
  Maker self = { aggregate, metric, table };

  cg_strings_init (&self.files);
  for (CgSide side = 0; side < aggregate->n_sides && aggregate->sides[0].profile->has_lines; side++)
    if (aggregate->sides[side].profile->evidence == CG_EVIDENCE_CALL_GRAPH)
      add_graph (&self, side);
    else
      add_stacks (&self, side, cancellable);

  table->hottest = cg_bulk_new_ids (aggregate->profile_set->functions.len);
  for (guint32 row = 0; row < self.weights.len; row++)
    {
      guint32 *hottest = &table->hottest[table->locations.data[row].function];

      if (table->locations.data[row].file != NULL
          && (*hottest == CG_NONE
              || (guint64) self.weights.data[row] > (guint64) self.weights.data[*hottest]))
        *hottest = row;
    }
  cg_index_clear (&self.index);
  cg_strings_clear (&self.files);
  cg_vec_clear (&self.paths);
  cg_vec_clear (&self.weights);
  return table;
}

void
cg_line_table_free (CgLineTable *table)
{
  cg_vec_clear (&table->locations);
  cg_costs_clear (&table->self_costs[CG_AFTER]);
  cg_costs_clear (&table->self_costs[CG_BEFORE]);
  g_free (table->hottest);
  g_free (table);
}

char *
cg_line_table_dup_place (const CgLineTable *table, CgFunctionId function)
{
  guint32 row = table->hottest[function];

  return row != CG_NONE ? g_strdup_printf ("%s:%u", table->locations.data[row].file,
                                           table->locations.data[row].line)
                        : NULL;
}
