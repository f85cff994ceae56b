/* The two call trees. Each is returned as its roots; see cg_rows_expand(). */
#pragma once

#include "analysis/cg-rows.h"

typedef enum
{
  CG_TOP_DOWN,
  CG_BOTTOM_UP,
} CgDirection;

/* Roots are the outermost functions, and children their callees. */
CgRows *cg_top_down_new (CgMerged *merged);

/* Roots are the functions that have a cost of their own, and children their callers. Only a root
 * has a self cost. A node exceeds the sum of its children by the stacks that begin with it. */
CgRows *cg_bottom_up_new (CgMerged *merged);
