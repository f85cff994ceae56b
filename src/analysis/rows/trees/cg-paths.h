/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the heaviest paths to a function. Each call replaces the contents of the caller's @path,
 * which is left empty if there is no path. Any thread may call these. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Finds the functions from a root to the heaviest row of @function. If @function is itself a
 * root, the path is that root alone, whatever it weighs. */
void cg_paths_find_in_tree (CgRowSet *roots, CgFunctionId function, guint metric, CgIds *path,
                            GCancellable *cancellable);

/* Finds the heaviest whole stack that holds @function, outermost first. If @within is not empty,
 * a stack that begins with that path is preferred. For a call graph the stack is an estimate,
 * made from @top_down. */
void cg_paths_find_stack (CgRowSet *top_down, CgFunctionId function, const CgIds *within,
                          guint metric, CgIds *path, GCancellable *cancellable);
