/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The lines of all functions at once, for the exports. Unlike in cg-lines.h, the two sides of a
 * comparison are joined by file and number alone. It is frozen, and the caller frees it. */
#pragma once

#include "analysis/code/cg-line-tree.h"

typedef struct
{
  CG_VEC (CgLocation) locations;
  CgCosts self_costs[2]; /* by side, metric and location; scaled */
  guint32 *hottest;      /* by function: its costliest location that has a line, or CG_NONE */
} CgLineTable;

/* The hottest lines are those of @metric on the newer side. @aggregate must outlive the table. */
CgLineTable *cg_line_table_new (CgAggregate *aggregate, guint metric, GCancellable *cancellable);
void cg_line_table_free (CgLineTable *table);

/* "file:line" for a function's hottest line, or NULL. The caller frees it. */
char *cg_line_table_dup_place (const CgLineTable *table, CgFunctionId function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgLineTable, cg_line_table_free)
