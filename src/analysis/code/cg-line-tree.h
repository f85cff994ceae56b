/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stacks as a forest whose frames may have source lines, for the exports. The call tree does not
 * serve them, because it is merged by function and has no lines, and because a call graph has no
 * call tree. One thread uses a tree, and clears it when it is done. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "base/containers/cg-trie.h"

typedef struct
{
  CgFunctionId function;
  guint32 line;     /* 0 if unknown */
  const char *file; /* of the line; NULL without one */
} CgLocation;

typedef struct
{
  CgAggregate *aggregate;
  CG_VEC (CgLocation) locations;
  CgIndex location_index;
  CgTrie trie;      /* a node's key is its location */
  CgNumbers *costs; /* see cg_line_tree_get_column() */
} CgLineTree;

/* The tree borrows @aggregate, which must outlive it. */
void cg_line_tree_init (CgLineTree *tree, CgAggregate *aggregate);
void cg_line_tree_clear (CgLineTree *tree);

/* Adds the stacks of every side in every metric. They are the recorded stacks that pass the
 * filters, or estimated ones if the aggregate has no stacks. */
void cg_line_tree_add_all (CgLineTree *tree, GCancellable *cancellable);

/* Adds the recorded stacks of one side, which must have them, in every metric. */
void cg_line_tree_add_recorded (CgLineTree *tree, CgSide side, GCancellable *cancellable);

/* Adds stacks that are estimated from one side's call graph, in the metrics from @first to
 * before @end. Summed over these stacks, each function, line and call costs what it does in the
 * graph. The aggregate must already have that graph. */
void cg_line_tree_add_estimated (CgLineTree *tree, CgSide side, guint first, guint end,
                                 gboolean has_lines, GCancellable *cancellable);

/* Returns the node for a frame under @parent, and adds it if it is new. @parent is CG_NONE for
 * an outermost frame. @file must outlive the tree. */
guint32 cg_line_tree_enter (CgLineTree *tree, guint32 parent, CgFunctionId function,
                            const char *file, guint32 line);

void cg_line_tree_add_cost (CgLineTree *tree, CgSide side, guint metric, guint32 node, gint64 cost);

/* The cost of the stack that ends at each node. The column may end before the last node. */
static inline CgNumbers *
cg_line_tree_get_column (const CgLineTree *tree, CgSide side, guint metric)
{
  return &tree->costs[side * tree->aggregate->metrics.list.len + metric];
}

static inline gint64
cg_line_tree_get_cost (const CgLineTree *tree, CgSide side, guint metric, guint32 node)
{
  const CgNumbers *column = cg_line_tree_get_column (tree, side, metric);

  return node < column->len ? column->data[node] : 0;
}

static inline const CgLocation *
cg_line_tree_get_location (const CgLineTree *tree, guint32 node)
{
  return &tree->locations.data[tree->trie.nodes.data[node].key];
}

/* Whether any stack of either side has a negative cost. */
gboolean cg_line_tree_has_negatives (const CgLineTree *tree, guint metric);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgLineTree, cg_line_tree_clear)
