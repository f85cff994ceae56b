/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that is shown about one selected function. The details are frozen, so any thread may read
 * them. The caller frees them. */
#pragma once

#include "analysis/code/cg-durations.h"
#include "analysis/rows/cg-row-set.h"
#include "analysis/rows/cg-row-verdict.h"
#include "analysis/rows/trees/cg-paths.h"
#include "analysis/source/cg-code-search.h"

typedef struct
{
  CgFunctionId function;
  CgRowSet *rows; /* a level of the top-down tree if a path was given, else the function table */
  guint32 row;    /* CG_NONE if the function is not there */
  gboolean is_path;
  CgIds stack; /* one of the stacks that hold it, outermost first */
  CgStackChoice stack_choice;
  gint64 stack_cost;
  gboolean is_stack_truncated;
  CgLine *stack_lines; /* of each of those functions */
  CgRowSet *lines;
  CgLine line;        /* its hottest line, or only its file if it has none */
  gboolean has_lines; /* on either side */

  guint metric;
  gint64 inclusive_cost; /* on all paths */

  /* The next two are of the inclusive cost of `row`. */
  CgRunValues run_values; /* zeroed without runs */
  CgJudgement judgement;
  CgDurations durations; /* zeroed unless timed calls are compared; on all paths */
} CgDetails;

/* @functions is the function table and @top_down the roots of the top-down tree. @path leads
 * from a root to @function, and may be empty. For @stack_rank see cg_paths_find_stack(), and for
 * @search cg_lines_new(). */
CgDetails *cg_details_new (CgRowSet *functions, CgRowSet *top_down, CgFunctionId function,
                           const CgIds *path, guint32 stack_rank, guint metric,
                           const CgCodeSearch *search, GCancellable *cancellable);
void cg_details_free (CgDetails *details);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgDetails, cg_details_free)
