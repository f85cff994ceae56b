/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The call tree is merged by function and knows no places, so these costs come from the profile's
 * own sites, or from the lines of its call graph. */

#include "analysis/code/cg-place-costs.h"

#include "analysis/aggregate/cg-stack-costs.h"
#include "analysis/rows/cg-row-set-builder.h"
#include "base/cg-cancel.h"
#include "base/containers/cg-buckets.h"
#include "base/containers/cg-trie.h"

/* A place, or one of the functions that it calls. */
typedef struct
{
  guint32 line;
  CgFunctionId callee;
} Item;

struct _CgPlaceCosts
{
  CgAggregate *aggregate;
  CgFunctionId function;
  GCancellable *cancellable;
  CgRowSetBuilder builder;
  CG_VEC (CgLine) lines;
  CG_VEC (CgRowSetBuilder) callees; /* of each row */
  CgMap item_numbers;
  CG_VEC (Item) items;
  CgFramePlaceFunc get_frame_row;
  gpointer data;
};

CgPlaceCosts *
cg_place_costs_new (CgAggregate *aggregate, CgFunctionId function, GCancellable *cancellable)
{
  CgPlaceCosts self = { aggregate, function, cancellable, { aggregate } };

  return g_memdup2 (&self, sizeof self);
}

guint32
cg_place_costs_get_row (CgPlaceCosts *self, guint64 key, CgLine place, CgSide side)
{
  guint32 row = cg_row_set_builder_row (&self->builder, key, CG_NONE, side);

  if (row == self->lines.len)
    {
      cg_vec_push (&self->lines, place);
      cg_vec_push (&self->callees, (CgRowSetBuilder){ self->aggregate });
    }
  if (side == CG_BEFORE)
    {
      self->lines.data[row].before_file = place.file;
      self->lines.data[row].before_line = place.line;
    }
  return row;
}

void
cg_place_costs_add_graph (CgPlaceCosts *self, CgSide side, const CgGraphLines *lines,
                          CgGraphPlaceFunc get_row, gpointer data)
{
  const CgCallGraph *graph = self->aggregate->graphs[side];

  for (gsize i = 0; i < cg_graph_lines_count (lines) && !cg_is_cancelled_at (self->cancellable, i);
       i++)
    {
      CgLineCost row = cg_graph_lines_get (lines, i);
      CgRowSetBuilder *callees = NULL;
      guint32 line, call = 0;

      if (row.function != self->function || !cg_graph_lines_has (lines, i))
        continue;
      line = get_row (data, side, &row, i);
      if (row.callee != CG_NONE)
        {
          CgFunctionId callee = row.callee;

          callees = &self->callees.data[line];
          call = cg_row_set_builder_row (callees, callee, callee, side);
          cg_row_set_builder_add (callees, call, CG_CALLS, side, 0,
                                  cg_graph_lines_get_calls (lines, i));
          if (graph->units[callee] == graph->units[self->function])
            {
              callees->flags.data[call] |= CG_ROW_NO_TOTAL;
              continue;
            }
        }

      for (guint metric = 0; metric < self->aggregate->n_columns; metric++)
        {
          gint64 cost = cg_graph_lines_get_cost (lines, i, metric);

          cg_row_set_builder_add (&self->builder, line, CG_INCLUSIVE, side, metric, cost);
          if (callees != NULL)
            cg_row_set_builder_add (callees, call, CG_INCLUSIVE, side, metric, cost);
          else
            cg_row_set_builder_add (&self->builder, line, CG_SELF, side, metric, cost);
        }
    }
}

/* For stacks, a small trie holds the items that each stack passes, in order. Each site maps to a
 * node of it. The site's innermost shown frame is the function itself exactly if that node's
 * item has no callee. */

static guint32
enter_item (CgPlaceCosts *self, CgTrie *tree, guint32 node, Item item)
{
  guint32 number =
      cg_map_intern (&self->item_numbers, cg_pair (item.line, item.callee), self->items.len);

  if (number == self->items.len)
    cg_vec_push (&self->items, item);
  return cg_trie_child (tree, node, number);
}

static guint32
enter_frame (CgPlaceCosts *self, CgSide side, CgTrie *tree, guint32 node, const CgFrame *frame)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];

  CG_FOR_EACH_SYMBOL (symbol, side_data->profile, frame)
    {
      CgFunctionId function = side_data->joined[symbol->function];

      if (symbol->flags & CG_SYMBOL_ROOT)
        node = CG_NONE;
      if (!cg_symbol_is_shown (self->aggregate, side_data, symbol))
        continue;
      g_assert (node == CG_NONE || (tree->nodes.data != NULL && self->items.data != NULL));
      if (node != CG_NONE && self->items.data[tree->nodes.data[node].key].callee == CG_NONE)
        node = enter_item (self, tree, node,
                           (Item){ self->items.data[tree->nodes.data[node].key].line, function });
      if (function == self->function)
        node =
            enter_item (self, tree, node,
                        (Item){ self->get_frame_row (self->data, side, frame, symbol), CG_NONE });
    }
  return node;
}

static guint32 *
find_site_nodes (CgPlaceCosts *self, CgSide side, CgTrie *tree)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  const CgSite *sites = profile->sites.data;
  g_autofree guint8 *is_needed = cg_stack_costs_find_sites (side_data);
  g_autofree guint8 *matters = cg_bulk_new0 (guint8, profile->frames.len);
  guint32 *nodes = cg_bulk_new_ids (profile->sites.len);

  for (CgFrameId i = 0; i < profile->frames.len; i++)
    CG_FOR_EACH_SYMBOL (symbol, profile, &profile->frames.data[i])
      matters[i] |=
          side_data->joined[symbol->function] == self->function || (symbol->flags & CG_SYMBOL_ROOT);

  for (CgSiteId site = 0;
       site < profile->sites.len && !cg_is_cancelled_at (self->cancellable, site); site++)
    {
      guint32 node = sites[site].parent != CG_NONE ? nodes[sites[site].parent] : CG_NONE;

      if (is_needed[site]
          && (matters[sites[site].frame]
              || (node != CG_NONE
                  && self->items.data[tree->nodes.data[node].key].callee == CG_NONE)))
        node = enter_frame (self, side, tree, node, &profile->frames.data[sites[site].frame]);
      nodes[site] = node;
    }
  return nodes;
}

/* For each node, whether no node above it has its item. */
static guint8 *
find_outermost (const CgPlaceCosts *self, const CgTrie *tree)
{
  guint32 n_nodes = tree->nodes.len;
  guint8 *is_outermost = cg_bulk_new (guint8, n_nodes);
  g_autofree guint32 *n_open = cg_bulk_new0 (guint32, self->items.len);
  g_autofree guint32 *parents = cg_bulk_new (guint32, n_nodes);
  g_autofree guint32 *starts = NULL;
  g_autofree guint32 *children = NULL;
  g_autofree guint32 *next = NULL;

  if (n_nodes == 0)
    return is_outermost;
  /* An extra node, numbered n_nodes, stands in as the parent of the roots. */
  for (guint32 node = 0; node < n_nodes; node++)
    parents[node] = MIN (tree->nodes.data[node].parent, n_nodes);
  children = cg_buckets_sort (parents, n_nodes, n_nodes + 1, &starts);
  next = g_memdup2 (starts, (n_nodes + 1) * sizeof *starts);

  for (guint32 node = n_nodes; node < n_nodes || next[node] < starts[node + 1];)
    if (next[node] < starts[node + 1])
      {
        node = children[next[node]++];
        is_outermost[node] = n_open[tree->nodes.data[node].key]++ == 0;
      }
    else
      {
        n_open[tree->nodes.data[node].key]--;
        node = parents[node];
      }
  return is_outermost;
}

static void
add_tree_costs (CgPlaceCosts *self, CgSide side, guint metric, const CgTrie *tree,
                const guint8 *is_outermost, gint64 *costs)
{
  for (guint32 node = 0; node < tree->nodes.len; node++)
    if (self->items.data[tree->nodes.data[node].key].callee == CG_NONE)
      cg_row_set_builder_add (&self->builder, self->items.data[tree->nodes.data[node].key].line,
                              CG_SELF, side, metric, costs[node]);

  for (guint32 node = tree->nodes.len; node-- > 0;)
    {
      Item item = self->items.data[tree->nodes.data[node].key];
      CgRowSetBuilder *builder =
          item.callee != CG_NONE ? &self->callees.data[item.line] : &self->builder;

      if (tree->nodes.data[node].parent != CG_NONE)
        costs[tree->nodes.data[node].parent] += costs[node];
      if (is_outermost[node])
        cg_row_set_builder_add (builder,
                                item.callee != CG_NONE ? cg_row_set_builder_row (
                                    builder, item.callee, item.callee, side)
                                                       : item.line,
                                CG_INCLUSIVE, side, metric, costs[node]);
    }
}

void
cg_place_costs_add_stacks (CgPlaceCosts *self, CgSide side, CgFramePlaceFunc get_row, gpointer data)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  g_auto (CgTrie) tree = { 0 };
  const CgStackCosts *stack_costs = &side_data->stack_costs;
  const CgStack *stacks = cg_aggregate_side_get_shown (side_data)->stacks.data;
  g_autofree guint32 *site_nodes = NULL;
  g_autofree guint8 *is_outermost = NULL;
  guint n_real = self->aggregate->metrics.n_real;

  self->get_frame_row = get_row;
  self->data = data;
  site_nodes = find_site_nodes (self, side, &tree);
  is_outermost = find_outermost (self, &tree);
  for (guint metric = 0; metric < self->aggregate->n_columns; metric++)
    {
      CgNumbers column =
          cg_costs_get_column (&stack_costs->costs, side_data->columns[metric % n_real]);
      g_autofree gint64 *costs = cg_bulk_new0 (gint64, tree.nodes.len);

      for (gsize i = 0; i < column.len; i++)
        if (stack_costs->is_used[i] && site_nodes[stacks[i].site] != CG_NONE
            && (metric < n_real
                || cg_profile_get_stack_run (side_data->profile, i) == metric / n_real - 1))
          costs[site_nodes[stacks[i].site]] += column.data[i];
      add_tree_costs (self, side, metric, &tree, is_outermost, costs);
    }
}

CgRowSet *
cg_place_costs_finish (CgPlaceCosts *self)
{
  CgRowSet *rows;

  for (guint32 line = 0; line < self->lines.len; line++)
    if (self->callees.data[line].functions.len > 0)
      cg_row_set_builder_set_children (
          &self->builder, line,
          cg_row_set_builder_finish (&self->callees.data[line], FALSE,
                                     !cg_aggregate_has_stacks (self->aggregate)));
  rows = cg_row_set_builder_finish (&self->builder, TRUE, FALSE);
  cg_vec_reserve (&self->lines, 1);
  rows->lines = self->lines.data;

  cg_vec_clear (&self->callees);
  cg_vec_clear (&self->items);
  cg_map_clear (&self->item_numbers);
  g_free (self);
  return rows;
}
