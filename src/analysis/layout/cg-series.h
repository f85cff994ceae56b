/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs over the whole time of a recording, whatever the range, in equal steps. Any thread may
 * call these. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

#define CG_SERIES_POINTS 600

typedef struct
{
  double points[CG_SERIES_POINTS];
} CgSeries;

/* How long a profile's timeline is, in its own clock; 0 if it has none. */
gint64 cg_series_get_length (const CgProfile *profile);

/* Whether a metric is drawn as a level. A level shows what is held at a moment, and takes the
 * highest value in each step so that spikes survive. A flow shows what was added in each step. A
 * formula with a level in it is a level, and its flow terms count as their running totals. */
gboolean cg_series_is_level (const CgMetrics *metrics, guint metric);

/* Returns @n_classes + 1 series over the time from 0 to @length, which the caller frees.
 * @classes gives the series that each of the side's stacks counts in, or CG_NONE to leave it
 * out. The levels of all classes are taken at the same moments, so they can be stacked. The last
 * series is the memory of snapshots that do not say which stacks hold it. */
CgSeries *cg_series_new (const CgAggregate *aggregate, CgSide side, guint metric, gint64 length,
                         const guint32 *classes, guint n_classes, GCancellable *cancellable);

/* Sets @series to the resident size of a heap recording. Returns FALSE unless the profile has
 * exactly one heap, and that records the size. */
gboolean cg_series_get_resident (const CgProfile *profile, gint64 length, CgSeries *series);

void cg_series_add (CgSeries *sum, const CgSeries *series);
double cg_series_get_max (const CgSeries *series);
