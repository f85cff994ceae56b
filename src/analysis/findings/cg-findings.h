/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What deserves attention in a profile. docs/findings.md states the rule for each kind. Findings
 * are frozen, so any thread may read them. The caller frees them. */
#pragma once

#include "analysis/rows/cg-row-set.h"

#define CG_MAX_FINDINGS_PER_KIND 10

typedef enum
{
  CG_FINDING_LEAK,
  CG_FINDING_GROWTH,
  CG_FINDING_PEAK,
  CG_FINDING_CHURN,
  CG_FINDING_REGROWTH,
  CG_FINDING_UNUSED,
  CG_FINDING_HOT,
  CG_FINDING_WAIT,
  CG_N_FINDING_KINDS
} CgFindingKind;

/* What has become of a finding in a comparison. */
typedef enum
{
  CG_FINDING_STAYS,
  CG_FINDING_NEW,
  CG_FINDING_GONE,
} CgFindingStatus;

/* All but `amounts` is of the newer side, unless the finding is gone. */
typedef struct
{
  CgFindingKind kind;
  CgFindingStatus status;
  CgFunctionId function; /* the owner of the cost; see cg-attribution.h */
  CgFunctionId via;      /* what that calls on the costliest stack, or CG_NONE */
  CgLine line;           /* where most of the amount arises */

  guint metric;
  gint64 amounts[2]; /* by side */
  gint64 whole;      /* what the amount is a share of */
  /* What the rule has measured besides, or NaN:
   *   growth    the gain for each second
   *   churn     the mean lifetime: in heap events, or else on the profile's `lifetime_clock`
   *   regrowth  the number of blocks that were outgrown
   *   unused    the bytes that were read or written */
  double figure;
  gint64 time; /* of growth on a heap: when it has got furthest; otherwise 0 */
  double importance;
} CgFinding;

typedef struct
{
  CgAggregate *aggregate;
  CG_VEC (CgFinding) list; /* the most important first */
} CgFindings;

/* The findings keep a reference to @aggregate. */
CgFindings *cg_findings_new (CgAggregate *aggregate, GCancellable *cancellable);
void cg_findings_free (CgFindings *findings);

/* Returns the indices of at most @n findings that say different things, in their order. The caller
 * clears the list. */
CgIds cg_findings_choose (const CgFindings *findings, guint n);

/* The name of a kind in JSON. */
const char *cg_finding_kind_get_name (CgFindingKind kind);

static inline CgSide
cg_finding_get_side (const CgFinding *finding)
{
  return finding->status == CG_FINDING_GONE ? CG_BEFORE : CG_AFTER;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgFindings, cg_findings_free)
