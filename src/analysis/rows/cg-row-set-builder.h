/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Makes rows whose costs are all summed beforehand: the short lists of callers, lines and
 * cycles. One thread uses a builder. The caller owns a reference to each row set that is
 * returned. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "base/containers/cg-map.h"

typedef struct
{
  CgAggregate *aggregate;
  CgMap rows; /* by key */
  CgIds functions;
  CgIds flags;
  CgCosts costs[3][2]; /* by value and side; calls are metric 0 */
  GPtrArray *children;
} CgRowSetBuilder;

/* Returns the row with this key, which is added if it is new, and notes that it occurs on @side.
 * Initialise a builder as { aggregate } before the first call. */
guint32 cg_row_set_builder_row (CgRowSetBuilder *builder, guint64 key, CgFunctionId function,
                                CgSide side);

static inline void
cg_row_set_builder_add (CgRowSetBuilder *builder, guint32 row, CgValue value, CgSide side,
                        guint metric, gint64 cost)
{
  cg_costs_add (&builder->costs[value][side], metric, row, cost);
}

/* Adds the count of @part to a row's calls, and its costs to the row's inclusive costs. */
void cg_row_set_builder_add_calls (CgRowSetBuilder *builder, guint32 row, const CgCallPart *part);

/* Takes over the caller's reference to @children. */
void cg_row_set_builder_set_children (CgRowSetBuilder *builder, guint32 row, CgRowSet *children);

/* Returns the rows, and leaves the builder empty. Inclusive costs of a call graph are capped at
 * the total. */
CgRowSet *cg_row_set_builder_finish (CgRowSetBuilder *builder, gboolean has_self,
                                     gboolean has_calls);

/* Returns the @chosen rows of @rows, with all their values but without their children. */
CgRowSet *cg_row_set_new_subset (CgRowSet *rows, const guint32 *chosen, guint32 n_chosen);
