/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs over a span of time, whatever the range, in equal steps. Any thread may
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

/* Whether a metric is drawn as a level. A level shows what is held at a moment, and for a heap
 * takes the highest value in each step, so that spikes survive. A flow shows what was added in each
 * step. A formula with a level in it is a level, and its flow terms count as their running totals.
 */
gboolean cg_series_is_level (const CgMetrics *metrics, guint metric);

/* Returns @n_classes + 1 series over @span, which the caller frees.
 * @classes gives the series that each of the side's stacks counts in, or CG_NONE to leave it
 * out. The levels of all classes are taken at the same moments, so they can be stacked. The last
 * series is the memory of snapshots that do not say which stacks hold it. */
CgSeries *cg_series_new (const CgAggregate *aggregate, CgSide side, guint metric, CgRange span,
                         const guint32 *classes, guint n_classes, GCancellable *cancellable);

/* Estimates how large the series of each of @n_keys keys would get, well enough to choose a few for
 * cg_series_new(). @keys has one for each stack, or CG_NONE. The caller frees the result. */
double *cg_series_weigh (const CgAggregate *aggregate, CgSide side, guint metric, CgRange span,
                         const guint32 *keys, gsize n_keys, GCancellable *cancellable);

/* Returns the index of the largest weight above 0, and zeroes that weight. Returns CG_NONE if there
 * is none. */
guint32 cg_series_take_largest (double *weights, gsize n);

/* Sets @series to the resident size of a heap recording. Returns FALSE unless the profile has
 * exactly one heap, and that records the size. */
gboolean cg_series_get_resident (const CgProfile *profile, CgRange span, CgSeries *series);

void cg_series_add (CgSeries *sum, const CgSeries *series);
double cg_series_get_max (const CgSeries *series);
