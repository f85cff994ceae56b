/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A plain walk of a whole tree, with no cut-off. */
#pragma once

#include "analysis/rows/cg-column.h"

/* Says whether to go on, and whether into the row's children. */
typedef enum
{
  CG_WALK_DESCEND,
  CG_WALK_SKIP,
  CG_WALK_STOP,
} CgWalkStep;

typedef CgWalkStep (*CgWalkFunc) (CgRowSet *rows, guint32 row, guint32 depth, gpointer data);

/* Goes through a tree in order, each row before its children. Roots have depth 0. */
void cg_order_walk (const CgOrder *order, CgRowSet *roots, CgWalkFunc visit, gpointer data);
