/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All that is said about one selected function. It is frozen. */
#pragma once

#include "analysis/rows/cg-row-set.h"

typedef struct
{
  CgFunctionId function;
  CgRowSet *rows; /* a level of the top-down tree if a path was given, else the function table */
  guint32 row;    /* CG_NONE if the function is not there */
  gboolean is_path;
  CgIds stack; /* its heaviest, outermost first */
  CgRowSet *lines;
  CgLine line; /* its hottest; without a file if there is none */
} CgDetails;

/* @path, a top-down one to the function, may be empty. */
CgDetails *cg_details_new (CgRowSet *functions, CgRowSet *top_down, CgFunctionId function,
                           const CgIds *path, guint metric, GCancellable *cancellable);
void cg_details_free (CgDetails *details);

/* The row of the line that weighs most on the first side, or CG_NONE. */
guint32 cg_lines_find_hottest (CgRowSet *lines, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgDetails, cg_details_free)
