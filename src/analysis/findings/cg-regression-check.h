/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Checks a comparison against one limit of the regression gate. Any thread may call these. A
 * check owns its lists, and the caller clears it. */
#pragma once

#include "analysis/findings/cg-ranking.h"

/* By how much a cost may grow. */
typedef struct
{
  gboolean is_relative;
  gint64 amount; /* in the metric's raw units or, if relative, in millionths of a percent */
} CgLimit;

/* Reads "5%", or an amount in the metric's unit such as "2MB". Fails if @text is neither. */
gboolean cg_limit_parse (CgLimit *limit, const CgMetric *metric, const char *text, GError **error);

/* Returns the largest increase that passes. A relative limit allows none if @before is 0. */
gint64 cg_limit_get_allowed (CgLimit limit, gint64 before);

static inline gboolean
cg_limit_is_kept (CgLimit limit, gint64 before, gint64 after)
{
  return (__int128) after - before <= cg_limit_get_allowed (limit, before);
}

typedef struct
{
  guint metric;
  CgFunctionId function; /* CG_NONE for the total */
  CgLimit limit;
  gint64 costs[2]; /* by side; a function's are inclusive */
  gboolean has_passed;
  gboolean is_decided_by_fractions; /* the rounded `costs` alone would give the other verdict */

  /* These matter only with runs. */
  CgJudgement judgement;
  gboolean is_undecided; /* It is beyond its limit, but the runs cannot tell that from noise. */
  guint n_runs_needed;   /* a side, to decide it; 0 if there is no telling */

  /* The functions and stacks that grew most, which explain a failure. */
  GArray *functions; /* of CgRank; empty if it passed */
  GArray *lines;     /* of CgLine: for each of those, where it grew most */
  CgIds stacks;      /* leaves of the call tree */
} CgRegressionCheck;

/* @functions is the function table of a comparison, and @row one of its rows, or CG_NONE to limit
 * the total. */
void cg_regression_check_init (CgRegressionCheck *check, CgRowSet *functions, guint32 row,
                               guint metric, CgLimit limit);
void cg_regression_check_clear (CgRegressionCheck *check);
