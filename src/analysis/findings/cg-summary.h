/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the summary says beyond the totals. It is frozen. */
#pragma once

#include "analysis/findings/cg-ranking.h"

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
  /* The chosen metric's first. A comparison has its increases and its decreases. */
  CgSummaryList lists[CG_SUMMARY_MAX_LISTS];
  guint n_lists;
  GArray *unnamed; /* of CgUnnamed */
  CgRowSet *cycles;
  CgIds cycle_order; /* their rows, the costliest first */
} CgSummary;

CgSummary *cg_summary_new (CgRowSet *functions, guint metric, GCancellable *cancellable);
void cg_summary_free (CgSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSummary, cg_summary_free)
