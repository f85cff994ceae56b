/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs over the whole time of a recording, whatever the range, in equal steps. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

#define CG_SERIES_POINTS 600

typedef struct
{
  double points[CG_SERIES_POINTS];
} CgSeries;

/* How long a profile's timeline is, in its own clock; 0 if it has none. */
gint64 cg_series_get_length (const CgProfile *profile);

/* A level is what is held at a moment, the highest in each step so that spikes survive. Any other
 * metric gives what was added in each step. A formula with a level in it is a level, and its other
 * terms count all that they have added so far. */
gboolean cg_series_is_level (const CgMetrics *metrics, guint metric);

/* One series for each class of a side's stacks, over the time from 0 to @length. A stack of class
 * CG_NONE counts nowhere. Levels of all classes are taken at the same moments, so they stack.
 *
 * One more series follows those: the memory of snapshots that do not say which stacks hold it. */
CgSeries *cg_series_new (const CgAggregate *aggregate, CgSide side, guint metric, gint64 length,
                         const guint32 *classes, guint n_classes, GCancellable *cancellable);

/* The resident size of a heap recording. FALSE if it has none. */
gboolean cg_series_get_resident (const CgProfile *profile, gint64 length, CgSeries *series);

void cg_series_add (CgSeries *sum, const CgSeries *series);
double cg_series_get_max (const CgSeries *series);
