/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the boxes of a flame graph go. A layout is frozen, so any thread may read it. The caller
 * frees it. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* A bottom-up tree repeats a deep stack below each of its ends, so a small file could ask for
 * any number of boxes. The levels beyond this limit appear when the user zooms in. */
#define CG_FLAME_MAX_BOXES 500000

typedef struct
{
  double left; /* from 0 to 1 */
  double right;
  CgRowSet *rows; /* NULL for a run of boxes that are too narrow to tell apart */
  guint32 row;    /* for such a run, the number of boxes in it */
  guint32 parent; /* a box; CG_NONE in the top row */
  guint32 depth;
} CgFlameBox;

typedef struct
{
  CgAggregate *aggregate;
  guint metric;
  CG_VEC (CgFlameBox) boxes; /* by depth, then from the left */
  CgIds depth_starts;        /* the first box of each depth, and the end */
  guint32 n_ancestors;       /* the boxes above the zoomed one, which are drawn at full width */
  gboolean is_shortened;     /* CG_FLAME_MAX_BOXES was reached. */
  GPtrArray *levels;
} CgFlame;

/* Lays out the tree of @roots with the heaviest boxes on the left, and keeps references to the
 * rows that it shows. @zoom is the path to the box that gets the full width. It may be empty,
 * and is followed as far as it exists. Rows narrower than @min_width, a fraction of the full
 * width, are joined into a run. */
CgFlame *cg_flame_new (CgRowSet *roots, guint metric, const CgIds *zoom, double min_width,
                       GCancellable *cancellable);
void cg_flame_free (CgFlame *flame);

static inline guint32
cg_flame_count_depths (const CgFlame *flame)
{
  return flame->depth_starts.len - 1;
}

static inline CgFunctionId
cg_flame_box_get_function (const CgFlameBox *box)
{
  return box->rows != NULL ? box->rows->functions[box->row] : CG_NONE;
}

/* These return a box, or CG_NONE. */
guint32 cg_flame_find_at (const CgFlame *flame, guint32 depth, double x);
guint32 cg_flame_find_path (const CgFlame *flame, const CgIds *path);
guint32 cg_flame_find_widest (const CgFlame *flame, CgFunctionId function);

/* Replaces the contents of @path with the functions from the top row down to @box. */
void cg_flame_get_path (const CgFlame *flame, guint32 box, CgIds *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgFlame, cg_flame_free)
