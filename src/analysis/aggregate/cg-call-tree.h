/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stacks of all sides, merged by function into one forest.
 *
 * Nodes are numbered depth first, so a node's subtree is the run from it to its `end`. The nodes
 * where a stack ends, inner ones too, are the leaves, numbered in the same order. Each metric is
 * one column of running sums over the leaves, from which a subtraction gives any node's self or
 * inclusive cost. The numbering is also the recursion guard: a node lies within an earlier one
 * exactly if it comes before that one's end.
 *
 * The aggregate owns its call tree, which is frozen once the aggregate is built, so any thread
 * may read it. The `const` arrays that are returned belong to the tree. */
#pragma once

#include "analysis/aggregate/cg-call-stats.h"
#include "analysis/aggregate/cg-site-merge.h"
#include "analysis/query/cg-block-filter.h"

/* Flags for a comparison. A leaf's marks describe only the stacks that end there, and a node's
 * describe its whole subtree. */
typedef enum
{
  CG_MARK_AFTER = 1 << CG_AFTER, /* it occurs on that side */
  CG_MARK_BEFORE = 1 << CG_BEFORE,
  CG_MARK_CHANGED = 1 << 2,
} CgMarks;

typedef struct _CgLifetimeSums CgLifetimeSums;

struct _CgCallTree
{
  guint32 n_nodes;
  guint32 *parents; /* CG_NONE at a root */
  CgFunctionId *functions;
  guint32 *ends;
  guint32 *first_leaves; /* the number of leaves before each node; one more entry holds n_leaves */

  guint32 n_leaves;
  guint32 *leaf_nodes;
  guint n_metrics;
  gint64 **sums[2]; /* by side and cost column; n_leaves + 1 each, starting with 0 */
  gint64 **spans;   /* see cg_call_tree_get_spans() */

  guint32 *stack_nodes[2]; /* by side: the node of each of its stacks, or CG_NONE */
  gboolean borrows_shape;  /* see cg-kept-shape.h */
  guint32 *outermost;      /* see cg_call_tree_get_outermost() */

  CgLifetimeSums *lifetimes[2][CG_N_LIFE_CLOCKS]; /* by side; see cg-lifetimes.h */

  guint8 *node_marks; /* NULL without a comparison */
  guint8 *leaf_marks;
  CgCallStats *stats[2]; /* by side and node; NULL for a side without timed calls */
};

/* The sides of @aggregate must have their stack costs. Returns NULL if a sum overflows 64 bits.
 * The caller frees the tree. */
CgCallTree *cg_call_tree_new (const CgAggregate *aggregate, CgSiteMerge *merge,
                              GCancellable *cancellable, GError **error);

/* Adds CG_MARK_CHANGED to the marks of a comparison, whose totals must be known. */
void cg_call_tree_mark_changes (CgCallTree *call_tree, const CgAggregate *aggregate);
void cg_call_tree_free (CgCallTree *call_tree);

/* In this function and the next, @sums is any column of running sums over the leaves, such as
 * one of the tree's `sums`. */
static inline gint64
cg_call_tree_get_inclusive (const CgCallTree *call_tree, const gint64 *sums, guint32 node)
{
  return sums[call_tree->first_leaves[call_tree->ends[node]]] - sums[call_tree->first_leaves[node]];
}

static inline gint64
cg_call_tree_get_self (const CgCallTree *call_tree, const gint64 *sums, guint32 node)
{
  return sums[call_tree->first_leaves[node + 1]] - sums[call_tree->first_leaves[node]];
}

static inline gint64
cg_call_tree_get_calls (const CgCallTree *call_tree, CgSide side, guint32 node)
{
  return call_tree->stats[side] != NULL ? call_tree->stats[side][node].count : 0;
}

static inline guint
cg_call_tree_get_marks (const CgCallTree *call_tree, guint32 node)
{
  return call_tree->node_marks != NULL ? call_tree->node_marks[node] : CG_MARK_AFTER;
}

/* Returns one leaf's scaled cost. @metric may be derived, and @side may be CG_NET. */
gint64 cg_call_tree_get_leaf_cost (const CgAggregate *aggregate, CgSide side, guint metric,
                                   guint32 leaf);

/* Returns running sums over the leaves of how wide each is drawn, which is the absolute value of
 * its cost on the side where that is larger. @metric may be derived. They are made on first use. */
const gint64 *cg_call_tree_get_spans (const CgAggregate *aggregate, guint metric);

/* As cg_call_tree_get_spans(), but sums the absolute value of each leaf's change. */
const gint64 *cg_call_tree_get_changes (const CgAggregate *aggregate, guint metric);

/* Returns the nodes that have no ancestor with the same function, followed by CG_NONE. They are
 * found on first use. */
const guint32 *cg_call_tree_get_outermost (const CgAggregate *aggregate);

/* The depth of each node, which is 0 at a root. The caller frees it. */
guint32 *cg_call_tree_find_depths (const CgCallTree *call_tree);

/* Replaces the contents of @path with the functions from a root down to @node, or empties it if
 * @node is CG_NONE. */
void cg_call_tree_get_path (const CgCallTree *call_tree, guint32 node, CgIds *path);

/* The node at the end of @path, which starts at a root; or CG_NONE. */
guint32 cg_call_tree_find_node (const CgCallTree *call_tree, const CgIds *path);
