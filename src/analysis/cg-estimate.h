/* Trees worked out from a call graph, one level at a time. */
#pragma once

#include "analysis/cg-trees.h"

/* A graph has exponentially many paths, so a walk of the whole tree leaves out what lies below
 * this share of the total, except roots. The rows themselves have no cut-off. */
#define CG_ESTIMATE_CUT_OFF 0.0001

CgRows *cg_estimate_new (CgMerged *merged, CgDirection direction);
