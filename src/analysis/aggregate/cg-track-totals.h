/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The threads, processes, heaps, parts or labels that a profile offers, with what each costs. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

typedef struct
{
  char *key; /* the text of the filter that chooses it */
  char *title;
  CgTrackId track; /* the first that it holds */
  gint64 *totals;  /* by real metric, over the range, whether it is chosen or not */
} CgTrackGroup;

/* Of the first side: an array of CgTrackGroup for each kind of filter by track. Each may be empty.
 */
typedef struct
{
  GArray *lists[CG_FILTER_LABEL + 1];
} CgTrackTotals;

CgTrackTotals *cg_track_totals_new (const CgAggregate *aggregate);
void cg_track_totals_free (CgTrackTotals *totals_by_kind);

gint64 cg_track_group_get_total (const CgTrackGroup *group, const CgMetrics *metrics, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgTrackTotals, cg_track_totals_free)
