/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the summary shows beyond the totals. A summary is frozen, so any thread may read it. The
 * caller frees it. */
#pragma once

#include "analysis/findings/cg-findings.h"
#include "analysis/findings/cg-ranking.h"
#include "analysis/profile-set/cg-names.h"

#define CG_SUMMARY_MAX_FINDINGS 5
#define CG_SUMMARY_MAX_LISTS 6
#define CG_SUMMARY_LIST_LENGTH 5

typedef struct
{
  guint metric;
  CgRankKind kind;
  GArray *ranks; /* of CgRank */
} CgSummaryList;

typedef struct
{
  CgRowSet *functions;
  guint metric;
  /* The first list is for the chosen metric, and the others for further metrics. A comparison
   * has just two lists: the chosen metric's increases and its decreases. */
  CgSummaryList lists[CG_SUMMARY_MAX_LISTS];
  guint n_lists;
  CgFindings *findings;
  CgIds leading_findings; /* the indices of those to lead with */
  CgNames *names;         /* of the functions of the lists and findings; NULL if it was cancelled */
} CgSummary;

/* @functions is the function table, to which the summary keeps a reference. */
CgSummary *cg_summary_new (CgRowSet *functions, guint metric, GCancellable *cancellable);
void cg_summary_free (CgSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSummary, cg_summary_free)
