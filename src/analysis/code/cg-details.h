/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that is shown about one selected function. The details are frozen, so any thread may read
 * them. The caller frees them. */
#pragma once

#include "analysis/code/cg-durations.h"
#include "analysis/rows/cg-row-set.h"
#include "analysis/rows/cg-row-verdict.h"

typedef struct
{
  CgFunctionId function;
  CgRowSet *rows; /* a level of the top-down tree if a path was given, else the function table */
  guint32 row;    /* CG_NONE if the function is not there */
  gboolean is_path;
  CgIds stack; /* the heaviest stack that holds it, outermost first */
  CgRowSet *lines;
  CgLine line; /* its hottest line, or only its file if it has none */

  /* The next two are of its inclusive cost in `metric`. */
  guint metric;
  CgRunValues run_values; /* zeroed without runs */
  CgJudgement judgement;
  CgDurations durations; /* zeroed unless timed calls are compared; on all paths */
} CgDetails;

/* @functions is the function table and @top_down the roots of the top-down tree. @path leads
 * from a root to @function, and may be empty. */
CgDetails *cg_details_new (CgRowSet *functions, CgRowSet *top_down, CgFunctionId function,
                           const CgIds *path, guint metric, GCancellable *cancellable);
void cg_details_free (CgDetails *details);

/* Returns the row of @lines with the largest absolute cost on the first side, or CG_NONE if no
 * row has both a file and a line number. */
guint32 cg_lines_find_hottest (CgRowSet *lines, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgDetails, cg_details_free)
