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

/* The items that were last needed for a symbol, which spare most look-ups. */
typedef struct
{
  guint32 as_place;
  CgFrameId frame; /* of that place; frames at several addresses may share a symbol */
  guint32 as_callee;
} SymbolItems;

static guint32
intern_item (CgPlaceCosts *self, Item item)
{
  guint32 number =
      cg_map_intern (&self->item_numbers, cg_pair (item.line, item.callee), self->items.len);

  if (number == self->items.len)
    cg_vec_push (&self->items, item);
  return number;
}

static guint32
enter_frame (CgPlaceCosts *self, CgSide side, CgTrie *tree, guint32 node, CgFrameId frame_id,
             SymbolItems *symbol_items)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgFrame *frame = &cg_aggregate_side_get_shown (side_data)->frames.data[frame_id];

  CG_FOR_EACH_SYMBOL (symbol, side_data->profile, frame)
    {
      CgFunctionId function = side_data->joined[symbol->function];
      SymbolItems *known = &symbol_items[symbol - side_data->profile->symbols.data];

      if (symbol->flags & CG_SYMBOL_ROOT)
        node = CG_NONE;
      if (!cg_symbol_is_shown (self->aggregate, side_data, symbol))
        continue;
      g_assert (node == CG_NONE || (tree->nodes.data != NULL && self->items.data != NULL));
      if (node != CG_NONE && self->items.data[tree->nodes.data[node].key].callee == CG_NONE)
        {
          guint32 line = self->items.data[tree->nodes.data[node].key].line;

          if (known->as_callee == CG_NONE || self->items.data[known->as_callee].line != line)
            known->as_callee = intern_item (self, (Item){ line, function });
          node = cg_trie_child (tree, node, known->as_callee);
        }
      if (function != self->function)
        continue;
      if (known->frame != frame_id)
        known->as_place = intern_item (
            self, (Item){ self->get_frame_row (self->data, side, frame, symbol), CG_NONE });
      known->frame = frame_id;
      node = cg_trie_child (tree, node, known->as_place);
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
  g_autofree SymbolItems *symbol_items =
      cg_bulk_filled (side_data->profile->symbols.len, sizeof (SymbolItems), 0xff);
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
        node = enter_frame (self, side, tree, node, sites[site].frame, symbol_items);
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

/* The items that a tree holds. Those of the other side are numbered among them. */
static CgIds
list_items (const CgPlaceCosts *self, const CgTrie *tree, const guint8 *is_outermost)
{
  g_autofree guint8 *is_listed = cg_bulk_new0 (guint8, self->items.len);
  CgIds listed = { 0 };

  for (guint32 node = tree->nodes.len; node-- > 0;)
    if (is_outermost[node] && !is_listed[tree->nodes.data[node].key])
      {
        is_listed[tree->nodes.data[node].key] = TRUE;
        cg_vec_push (&listed, tree->nodes.data[node].key);
      }
  return listed;
}

typedef struct
{
  gint64 self;
  gint64 inclusive;
} ItemCost;

/* A recursive function has far more nodes than items, so rows are looked up only for these sums.
 * @costs has each node's own, and is used up. */
static ItemCost *
sum_by_item (const CgPlaceCosts *self, const CgTrie *tree, const guint8 *is_outermost,
             gint64 *costs)
{
  const CgTrieNode *nodes = tree->nodes.data;
  ItemCost *sums = cg_bulk_new0 (ItemCost, self->items.len);

  for (guint32 node = 0; node < tree->nodes.len; node++)
    sums[nodes[node].key].self += costs[node];
  for (guint32 node = tree->nodes.len; node-- > 0;)
    {
      if (nodes[node].parent != CG_NONE)
        costs[nodes[node].parent] += costs[node];
      sums[nodes[node].key].inclusive += is_outermost[node] ? costs[node] : 0;
    }
  return sums;
}

static void
add_item_cost (CgPlaceCosts *self, CgSide side, guint metric, Item item, ItemCost cost)
{
  CgRowSetBuilder *callees = &self->callees.data[item.line];

  if (item.callee != CG_NONE)
    {
      cg_row_set_builder_add (callees,
                              cg_row_set_builder_row (callees, item.callee, item.callee, side),
                              CG_INCLUSIVE, side, metric, cost.inclusive);
      return;
    }
  cg_row_set_builder_add (&self->builder, item.line, CG_SELF, side, metric, cost.self);
  cg_row_set_builder_add (&self->builder, item.line, CG_INCLUSIVE, side, metric, cost.inclusive);
}

/* The node of each stack, or CG_NONE if it is not used or does not pass the function. */
static guint32 *
find_stack_nodes (CgPlaceCosts *self, CgSide side, CgTrie *tree)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  const CgProfile *profile = cg_aggregate_side_get_shown (side_data);
  g_autofree guint32 *site_nodes = find_site_nodes (self, side, tree);
  guint32 *nodes = cg_bulk_new (guint32, profile->stacks.len);

  for (CgStackId i = 0; i < profile->stacks.len; i++)
    nodes[i] =
        side_data->stack_costs.is_used[i] ? site_nodes[profile->stacks.data[i].site] : CG_NONE;
  return nodes;
}

void
cg_place_costs_add_stacks (CgPlaceCosts *self, CgSide side, CgFramePlaceFunc get_row, gpointer data)
{
  const CgAggregateSide *side_data = &self->aggregate->sides[side];
  g_auto (CgTrie) tree = { 0 };
  g_auto (CgIds) items = { 0 };
  g_autofree guint32 *stack_nodes = NULL;
  g_autofree guint8 *is_outermost = NULL;
  guint n_real = self->aggregate->metrics.n_real;

  self->get_frame_row = get_row;
  self->data = data;
  stack_nodes = find_stack_nodes (self, side, &tree);
  is_outermost = find_outermost (self, &tree);
  items = list_items (self, &tree, is_outermost);
  for (guint metric = 0;
       metric < self->aggregate->n_columns && !g_cancellable_is_cancelled (self->cancellable);
       metric++)
    {
      CgNumbers column =
          cg_costs_get_column (&side_data->stack_costs.costs, side_data->columns[metric % n_real]);
      g_autofree gint64 *costs = cg_bulk_new0 (gint64, tree.nodes.len);
      g_autofree ItemCost *sums = NULL;

      for (gsize i = 0; i < column.len; i++)
        if (stack_nodes[i] != CG_NONE
            && (metric < n_real
                || cg_profile_get_stack_run (side_data->profile, i) == metric / n_real - 1))
          costs[stack_nodes[i]] += column.data[i];
      sums = sum_by_item (self, &tree, is_outermost, costs);
      for (gsize i = 0; i < items.len; i++)
        add_item_cost (self, side, metric, self->items.data[items.data[i]], sums[items.data[i]]);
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
