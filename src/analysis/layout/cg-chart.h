/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A flame chart: the calls of each thread by depth and time. Consecutive samples that share a
 * frame are joined into one call. It shows the first side. A chart is frozen, so any thread may
 * read it. The caller frees it. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"

typedef struct __attribute__ ((packed, aligned (4)))
{
  gint64 start;
  gint64 end;
  guint32 node; /* in the call tree */
} CgChartCall;

typedef CG_VEC (CgChartCall) CgChartRow; /* in order of time */

typedef struct
{
  CgTrackId track;
  char *title;
  double busy_time;
  gboolean is_shortened;    /* Only its outer levels are there. */
  CG_VEC (CgChartRow) rows; /* by depth */
} CgChartLane;

typedef struct
{
  CgAggregate *aggregate;
  CgRange extent;
  CG_VEC (CgChartLane) lanes; /* the busiest first */
  CgCallArguments *arguments; /* the profile's, sorted by track and time */
} CgChart;

gboolean cg_chart_is_possible (const CgProfile *profile);

/* The aggregate must have stacks, and cg_chart_is_possible() must hold for its first profile.
 * The chart keeps a reference to it. */
CgChart *cg_chart_new (CgAggregate *aggregate, GCancellable *cancellable);
void cg_chart_free (CgChart *chart);

/* The arguments of a call as one line, which the profile owns; or NULL. */
const char *cg_chart_get_arguments (const CgChart *chart, CgTrackId track, const CgChartCall *call);

/* The first call that ends at @time or later, or the row's length. */
gsize cg_chart_row_find (const CgChartRow *row, gint64 time);

/* What to draw at one scale: a call, or a run of calls that are too short to tell apart. */
typedef struct
{
  gint64 start;
  gint64 end;
  gsize first;
  guint32 node; /* of the call; a run is drawn as the call that lies in its middle */
  gboolean is_run;
} CgChartBox;

/* Sets @box to the box that begins with the call *@next, and advances *@next past it. Calls
 * shorter than @min_length join into slices of about that length, and neighbouring slices that look
 * alike into one run. Returns FALSE at the end of the row, or if the
 * call starts after @until. The time taken depends on the number of slices, however many calls
 * they stand for. */
gboolean cg_chart_row_next_box (const CgChartRow *row, gsize *next, gint64 until, gint64 min_length,
                                CgChartBox *box);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgChart, cg_chart_free)
