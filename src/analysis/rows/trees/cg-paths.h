/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The heaviest ways to a function. Each call replaces the contents of @path, which stays empty if
 * there is no way. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* The functions from a root to the heaviest row of @function. A root of that function comes first.
 */
void cg_paths_find_in_tree (CgRowSet *roots, CgFunctionId function, guint metric, CgIds *path,
                            GCancellable *cancellable);

/* The heaviest whole stack that holds @function, outermost first. If @within is not empty, the
 * stack begins with it where it can. In a call graph it is an estimate, made from @top_down. */
void cg_paths_find_stack (CgRowSet *top_down, CgFunctionId function, const CgIds *within,
                          guint metric, CgIds *path, GCancellable *cancellable);
