/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How differently the two sides of a comparison divide each function's cost, at any depth of an
 * estimated tree. A row can hold still while cost moves beneath it, and there are far too many
 * paths to look for that row by row.
 *
 * A drift is a share of the row's cost: 0 if both sides divide it alike, and 2 if all of it leaves
 * one place and arrives in another. It errs on the high side, so that no change is overlooked.
 *
 * A CgDrift is frozen once it is made, so any thread may read it. */
#pragma once

#include "analysis/call-graph/cg-cost-flow.h"
#include "analysis/rows/cg-row-set.h"

#define CG_DRIFT_MAX 2.0

/* Both arrays have one number for each real metric of a unit or function. The units are those of
 * the CG_AFTER side. */
typedef struct
{
  double *of_units;
  double *of_functions; /* each member's part of its unit's drift */
} CgDrift;

/* @cost_flow is an array with the flows of both sides. The caller clears @drift. */
void cg_drift_init (CgDrift *drift, const CgCostFlow *cost_flow, CgDirection direction);
void cg_drift_clear (CgDrift *drift);
