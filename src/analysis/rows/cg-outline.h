/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A tree as the flat list of its visible rows. One thread owns it at a time. An outline holds
 * references to the row sets that it shows, and the caller frees it. */
#pragma once

#include "analysis/rows/cg-column.h"
#include "analysis/rows/cg-search.h"
#include "base/containers/cg-trie.h"

typedef struct
{
  CgRowSet *rows; /* the outline keeps it alive */
  guint32 row;
  guint32 depth : 30;
  guint32 is_open : 1;
  guint32 is_within_hit : 1; /* it or a row above it matches the search */
} CgOutlineItem;

/* Whether a row is a function, and not a group, a cycle or a source line. */
static inline gboolean
cg_row_is_function (const CgOutlineItem *row)
{
  return row->rows->labels == NULL && row->rows->lines == NULL;
}

/* For a cycle this is its heaviest member, and for a group or a source line it is CG_NONE. */
static inline CgFunctionId
cg_row_get_function (const CgOutlineItem *row)
{
  return row->rows->functions[row->row];
}

typedef struct
{
  CG_VEC (CgOutlineItem) items;
  GPtrArray *levels;
  guint32 revealed; /* the item at the end of the plan's path, or CG_NONE */
} CgOutline;

/* Which rows show, in which order, and which are open. It owns all that it holds. */
typedef struct
{
  CgOrder order;
  /* If this is set, only its hits and the rows that lead to them show, with the hits first. */
  CgSearch *search;
  CgTrie open;             /* paths of rows to open; see cg_outline_note_open() */
  CgIds path;              /* a path from a root; the rows above its last function are opened */
  gboolean opens_heaviest; /* open the heaviest path */
} CgOutlinePlan;

void cg_outline_plan_clear (CgOutlinePlan *plan);

/* Lists the rows of the tree of @roots as @plan says. The plan stays the caller's. */
CgOutline *cg_outline_new (CgRowSet *roots, CgOutlinePlan *plan, GCancellable *cancellable);

/* Builds the levels and columns that a tree first shows, which lie along its heaviest path in
 * @metric, and has @roots keep them. Call this only while no other thread has @roots. */
void cg_outline_prepare_heaviest (CgRowSet *roots, guint metric, GCancellable *cancellable);

/* Returns the items that opening @item adds. A row that is an only child is opened too, and so
 * on down. @item must have children. */
CgOutline *cg_outline_new_below (const CgOutlineItem *item, CgOutlinePlan *plan,
                                 GCancellable *cancellable);

void cg_outline_free (CgOutline *outline);

/* The number of visible items below one. */
guint32 cg_outline_count_below (const CgOutline *outline, guint32 position);

/* Opens an item by moving into @outline the items that cg_outline_new_below() made for it. The
 * caller still frees @below, which is left empty. */
void cg_outline_open (CgOutline *outline, guint32 position, CgOutline *below);
void cg_outline_close (CgOutline *outline, guint32 position);

/* Returns new references to the row sets that the items point to, for whoever keeps copies of the
 * items. */
GPtrArray *cg_outline_ref_levels (const CgOutline *outline);

/* These return a position in the outline, or CG_NONE if there is none. */
guint32 cg_outline_find_path (const CgOutline *outline, const CgIds *path);
guint32 cg_outline_get_parent (const CgOutline *outline, guint32 position);

/* Replaces the contents of @path with the functions from a root down to an item, leaving out
 * groups, cycles and lines. */
void cg_outline_get_path (const CgOutline *outline, guint32 position, CgIds *path);

/* Adds the paths of the open rows to @open. As a plan's `open`, that opens the same rows again
 * in any tree of the same profile set. */
void cg_outline_note_open (const CgOutline *outline, CgTrie *open);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgOutline, cg_outline_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgOutlinePlan, cg_outline_plan_clear)
