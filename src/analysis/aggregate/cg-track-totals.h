/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The threads, processes, heaps, parts or labels that a profile offers, with what each costs.
 * Any thread may make the totals, and the caller frees them. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

typedef struct
{
  char *key; /* the text of the filter that chooses it */
  char *title;
  CgTrackId track; /* the first track in the group */
  gint64 *totals;  /* by real metric, over the range, whether it is chosen or not */
} CgTrackGroup;

/* For each kind of filter by track, an array of the first side's CgTrackGroup. An array may be
 * empty, and is NULL for the other kinds of filter. */
typedef struct
{
  GArray *lists[CG_FILTER_LABEL + 1];
} CgTrackTotals;

CgTrackTotals *cg_track_totals_new (const CgAggregate *aggregate);
void cg_track_totals_free (CgTrackTotals *totals_by_kind);

/* Returns the group's total in @metric, which may be derived. */
gint64 cg_track_group_get_total (const CgTrackGroup *group, const CgMetrics *metrics, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgTrackTotals, cg_track_totals_free)
