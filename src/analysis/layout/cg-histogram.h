/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Allocations by size, or timed calls by duration. A histogram is frozen, so any thread may read
 * it. The caller frees it. */
#pragma once

#include "analysis/rows/cg-row-set.h"

typedef struct
{
  gint64 most;       /* the largest size or duration that falls into this bar */
  gint64 counts[2];  /* of calls, by side; 0 for sizes */
  double amounts[2]; /* in the histogram's metric */
  /* The functions behind the bar. For sizes they are the owners of the blocks (see
   * cg-attribution.h). For durations they are the called functions, with their self time as the
   * cost. */
  CgRowSet *functions;
} CgBar;

typedef struct
{
  CgAggregate *aggregate;
  gboolean is_durations;
  guint metric;        /* the one that was asked for, or for durations that of self time */
  gint64 least;        /* the smallest value that falls into the first bar */
  CG_VEC (CgBar) bars; /* from the first that holds anything to the last */
} CgHistogram;

gboolean cg_histogram_is_possible (const CgAggregate *aggregate);

/* cg_histogram_is_possible() must hold. The histogram keeps a reference to @aggregate. */
CgHistogram *cg_histogram_new (CgAggregate *aggregate, guint metric, GCancellable *cancellable);
void cg_histogram_free (CgHistogram *histogram);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgHistogram, cg_histogram_free)
