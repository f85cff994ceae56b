/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One limit of the regression gate, held against a comparison. */
#pragma once

#include "analysis/findings/cg-ranking.h"

/* By how much a cost may grow. */
typedef struct
{
  gboolean is_relative;
  gint64 amount; /* in the metric's steps or, if it is relative, in millionths of a percent */
} CgLimit;

/* Reads "5%", or an amount in the metric's unit such as "2MB". */
gboolean cg_limit_parse (CgLimit *limit, const CgMetric *metric, const char *text, GError **error);

/* The largest increase that passes. Any percentage of zero is zero. */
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

  /* What is behind a failure. */
  GArray *functions; /* of CgRank; empty if it passed */
  CgIds stacks;      /* leaves */
} CgRegressionCheck;

/* @functions is the function table of a comparison, and @row one of its rows, or CG_NONE to limit
 * the total. */
void cg_regression_check_init (CgRegressionCheck *check, CgRowSet *functions, guint32 row,
                               guint metric, CgLimit limit);
void cg_regression_check_clear (CgRegressionCheck *check);
