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

/* A function table as groups, whose children are its functions. A call graph cannot tell a group's
 * inclusive cost. */
CgRowSet *cg_groups_new (CgRowSet *functions, CgGrouping grouping, GCancellable *cancellable);
