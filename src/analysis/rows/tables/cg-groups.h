/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The functions of a table, grouped by module, file or class. Any thread may call this. */
#pragma once

#include "analysis/rows/cg-row-set.h"

typedef enum
{
  CG_GROUP_NONE,
  CG_GROUP_MODULE,
  CG_GROUP_FILE,
  CG_GROUP_CLASS,
} CgGrouping;

/* Returns a new reference to the groups of a function table, whose children are its functions.
 * @grouping must not be CG_GROUP_NONE. A call graph cannot tell a group's inclusive cost, so its
 * groups have CG_ROW_NO_TOTAL. */
CgRowSet *cg_groups_new (CgRowSet *functions, CgGrouping grouping, GCancellable *cancellable);
