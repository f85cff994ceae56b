/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What several rows of an outline cost together, with each stack counted once. A sum is frozen, so
 * any thread may read it. The caller frees it. */
#pragma once

#include "analysis/rows/cg-outline.h"

typedef struct
{
  CgAggregate *aggregate;
  guint32 n_rows;
  CgIds functions;      /* of the rows that are functions, each once */
  gboolean is_of_paths; /* The rows are paths in a call tree, and not whole functions. */
  gint64 *self_costs;   /* by metric, and for CG_NET */
  gint64
      *inclusive_costs; /* NULL for functions of a call graph, which cannot tell how they overlap */
} CgRowSum;

/* @items are consecutive ones of an outline, and @is_picked has a byte for each. With @is_call_tree
 * they are rows of the top-down or bottom-up tree, and otherwise functions, groups or cycles. */
CgRowSum *cg_row_sum_new (const CgOutlineItem *items, const guint8 *is_picked, gsize n_items,
                          gboolean is_call_tree, GCancellable *cancellable);
gboolean cg_row_sum_holds (const CgRowSum *sum, CgFunctionId function);
void cg_row_sum_free (CgRowSum *sum);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgRowSum, cg_row_sum_free)
