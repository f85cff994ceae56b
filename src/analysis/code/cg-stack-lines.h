/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The source lines of a stack of functions. Any thread may call this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

/* Returns a line for each function of @path, which starts at a root; one that is unknown is zeroed.
 * Of the recorded stacks that have just these functions, the costliest counts. In a call graph each
 * line is that of the costliest call to the next function. The caller frees the array. */
CgLine *cg_stack_lines_find (const CgAggregate *aggregate, const CgIds *path, guint metric);
