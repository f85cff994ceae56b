/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whether a row's change is real. Any thread may call these. @value is CG_SELF or CG_INCLUSIVE. */
#pragma once

#include "analysis/aggregate/cg-runs.h"
#include "analysis/rows/cg-row-set.h"

/* The rows' aggregate must have runs. The caller clears the result. */
CgRunValues cg_row_collect_runs (CgRowSet *rows, guint32 row, CgValue value, guint metric);

/* See cg_runs_judge(). Outside a comparison the verdict is CG_VERDICT_NONE. */
CgJudgement cg_row_judge (CgRowSet *rows, guint32 row, CgValue value, guint metric);

/* Whether a change is not to be pointed out, since it may be noise or is too small to matter. */
static inline gboolean
cg_verdict_is_quiet (CgVerdict verdict)
{
  return verdict == CG_VERDICT_UNCHANGED || verdict == CG_VERDICT_UNCLEAR;
}

static inline gboolean
cg_row_is_quiet (CgRowSet *rows, guint32 row, CgValue value, guint metric)
{
  return cg_verdict_is_quiet (cg_row_judge (rows, row, value, metric).verdict);
}

/* CG_ROW_AFTER for a row that is new, CG_ROW_BEFORE for one that is gone, and otherwise 0. A sample
 * that one side happened not to take makes a row neither. */
guint cg_row_get_only_side (CgRowSet *rows, guint32 row, guint metric);
