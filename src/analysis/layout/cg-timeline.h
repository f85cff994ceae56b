/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the timeline draws for one metric, over a span of the recording whatever the range. A
 * timeline is frozen, so any thread may read it. The caller frees all that is returned. */
#pragma once

#include "analysis/layout/cg-activity.h"

#define CG_TIMELINE_MAX_BANDS 8
#define CG_TIMELINE_MAX_LANES 12

/* A share of the first side's total: one function's memory, or one thread's time. */
typedef struct
{
  CgFunctionId function; /* CG_NONE for a thread, and for the band of all the rest */
  char *title;           /* NULL for a function */
  CgSeries series;
  gboolean is_unknown; /* the memory of snapshots that have no stacks */
} CgBand;

typedef struct
{
  CgAggregate *aggregate;
  guint metric;
  gint64 length; /* of the whole recording */
  CgRange span;  /* the part of that which the series cover */
  CgUnit clock;  /* nanoseconds, unless the profile counts time in instructions or bytes */
  gboolean is_level;
  gboolean has_lanes; /* The bands are threads, which are drawn apart and not stacked. */
  CgSeries totals[2];
  CG_VEC (CgBand) bands; /* none if some would be negative, since those cannot be stacked */
  CgActivity *activity;  /* drawn in place of the lanes; may be NULL */
  gboolean has_resident;
  CgSeries resident;
  gint64 peak_time; /* of a level, or -1 */
} CgTimeline;

gboolean cg_timeline_is_possible (const CgAggregate *aggregate);

/* cg_timeline_is_possible() must hold. @span may be CG_WHOLE_RANGE. The timeline keeps a
 * reference to @aggregate. */
CgTimeline *cg_timeline_new (CgAggregate *aggregate, guint metric, CgRange span,
                             GCancellable *cancellable);

/* The same without bands and activity, which take most of the time. */
CgTimeline *cg_timeline_new_totals (CgAggregate *aggregate, guint metric, CgRange span,
                                    GCancellable *cancellable);
void cg_timeline_free (CgTimeline *timeline);

/* The part of the first side's total whose stacks hold @function. */
CgSeries *cg_timeline_new_share (const CgAggregate *aggregate, guint metric, CgRange span,
                                 CgFunctionId function, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgTimeline, cg_timeline_free)
