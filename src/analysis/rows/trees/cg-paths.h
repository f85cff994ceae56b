/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the heaviest paths to a function. Each call replaces the contents of the caller's @path,
 * which is left empty if there is no path. Any thread may call these. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Finds the functions from a root to the heaviest row of @function. If @function is itself a
 * root, the path is that root alone, whatever it weighs. Returns FALSE if an estimated tree was too
 * large to search, and the path may therefore lead to a lighter row. */
gboolean cg_paths_find_in_tree (CgRowSet *roots, CgFunctionId function, guint metric, CgIds *path,
                                GCancellable *cancellable);

/* The same for the heaviest row of any hit. */
gboolean cg_paths_find_hit (CgRowSet *roots, const CgSearch *search, guint metric, CgIds *path,
                            GCancellable *cancellable);

typedef struct
{
  guint32 leaf;     /* of the call tree, or CG_NONE */
  guint32 rank;     /* 0 for the heaviest */
  guint32 n_stacks; /* that have a cost and could have been chosen */
} CgStackChoice;

/* Finds a whole stack that holds @function, outermost first: the one of this @rank by cost, or the
 * lightest if there are not so many. If @within is not empty, the stacks that begin with that path
 * are preferred. For a call graph there is just one estimate, made from @top_down. */
CgStackChoice cg_paths_find_stack (CgRowSet *top_down, CgFunctionId function, const CgIds *within,
                                   guint32 rank, guint metric, CgIds *path,
                                   GCancellable *cancellable);
