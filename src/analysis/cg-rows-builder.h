/* Makes rows whose costs are all summed beforehand: the short lists of callers, lines and cycles.
 */
#pragma once

#include "analysis/cg-rows.h"
#include "base/cg-map.h"

typedef struct
{
  CgMerged *merged;
  CgMap rows; /* by key */
  CgIds functions;
  CgIds flags;
  CgCosts costs[3][2]; /* by value and side; calls are metric 0 */
  GPtrArray *children;
} CgRowsBuilder;

/* A builder begins as { merged }. Returns the row with this key, which is added if it is new, and
 * notes that it occurs on @side. */
guint32 cg_rows_builder_row (CgRowsBuilder *builder, guint64 key, CgFunctionId function,
                             CgSide side);

static inline void
cg_rows_builder_add (CgRowsBuilder *builder, guint32 row, CgValue value, CgSide side, guint metric,
                     gint64 cost)
{
  cg_costs_add (&builder->costs[value][side], metric, row, cost);
}

/* Takes @children. */
void cg_rows_builder_set_children (CgRowsBuilder *builder, guint32 row, CgRows *children);

/* Leaves the builder cleared. Inclusive costs of a call graph are capped at the total. */
CgRows *cg_rows_builder_finish (CgRowsBuilder *builder, gboolean has_self, gboolean has_calls);

/* Some of @rows, with all their values. */
CgRows *cg_rows_new_subset (CgRows *rows, const guint32 *chosen, guint32 n_chosen);
