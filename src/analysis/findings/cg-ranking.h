/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The few functions that answer "where does it go?" or "what changed?". For stacks that measure
 * memory or are compared, a cost counts for its owner (see cg-attribution.h). Otherwise it
 * counts for the function whose self cost it is. One thread uses a ranker at a time, and the
 * caller frees all that is returned. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "analysis/statistics/cg-verdict.h"

/* Why a function's cost changed, where the format counts calls. */
typedef enum
{
  CG_CAUSE_UNKNOWN,
  CG_CAUSE_CALL_COUNT,
  CG_CAUSE_CALL_COST,
  CG_CAUSE_BOTH,
} CgCause;

typedef struct
{
  CgFunctionId function;
  CgFunctionId via; /* the system function through which most of the cost came, or CG_NONE */
  gint64 costs[3];  /* by side */
  CgJudgement judgement;
  CgCause cause;
} CgRank;

typedef enum
{
  CG_RANK_LARGEST, /* by size, whatever the sign */
  CG_RANK_INCREASES,
  CG_RANK_DECREASES,
} CgRankKind;

typedef struct _CgRanker CgRanker;

/* @functions is the function table, to which the ranker keeps a reference. */
CgRanker *cg_ranker_new (CgRowSet *functions);
void cg_ranker_free (CgRanker *ranker);

/* Makes every cost count for its owner, where there are stacks. */
void cg_ranker_count_for_owners (CgRanker *ranker);

/* Makes it list changes that may be noise too. */
void cg_ranker_list_all (CgRanker *ranker);

/* Returns an array of at most @n CgRank, the highest ranked first. If @within is not CG_NONE,
 * only the stacks that hold that function count. A comparison leaves out changes that may be noise.
 */
GArray *cg_ranker_rank (CgRanker *ranker, guint metric, CgRankKind kind, CgFunctionId within,
                        guint n);

/* Returns the at most @n leaves of the call tree that grew most, with @within as above. The list
 * is empty for a call graph. */
CgIds cg_ranker_rank_stacks (CgRanker *ranker, guint metric, CgFunctionId within, guint n);

/* A module with code that has no symbols. */
typedef struct
{
  const char *module;             /* may be NULL */
  guint64 cost;                   /* the self cost of that code */
  const CgMissingBinary *missing; /* NULL unless the cause is that its binary was not at hand */
} CgUnnamed;

/* An array of CgUnnamed, the costliest first. A module that has no self cost is listed only if its
 * binary is missing. */
GArray *cg_ranking_list_unnamed (CgRowSet *functions, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgRanker, cg_ranker_free)
