/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Allocations by size, or timed calls by duration. It is frozen. */
#pragma once

#include "analysis/rows/cg-row-set.h"

typedef struct
{
  gint64 most;       /* the largest size or duration that it takes */
  gint64 counts[2];  /* by side */
  double amounts[2]; /* bytes, or self time */
  /* For sizes, the owners of the blocks; for durations, the functions, with their calls and their
   * self time as the cost. */
  CgRowSet *functions;
} CgBar;

typedef struct
{
  CgAggregate *aggregate;
  gboolean is_durations;
  guint count_metric; /* CG_NONE for durations, whose rows count calls */
  guint amount_metric;
  gint64 least;        /* of the first bar */
  CG_VEC (CgBar) bars; /* from the first that holds anything to the last */
} CgHistogram;

gboolean cg_histogram_is_possible (const CgAggregate *aggregate);

CgHistogram *cg_histogram_new (CgAggregate *aggregate, GCancellable *cancellable);
void cg_histogram_free (CgHistogram *histogram);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgHistogram, cg_histogram_free)
