/* SPDX-License-Identifier: GPL-3.0-or-later */

/* When each thread ran and when it waited, over a span of the recording. Any thread may make and
 * read this. */
#pragma once

#include "analysis/aggregate/cg-series.h"

#define CG_ACTIVITY_MAX_LANES 64

/* Each point is a share of its step, so a thread that runs throughout has 1. */
typedef struct
{
  char *title;
  guint
      position; /* in the natural order of the titles, where "worker 2" comes before "worker 10" */
  CgSeries running;
  CgSeries waiting;
} CgLane;

typedef struct
{
  CgSeries busy; /* how many threads ran at once, of all that pass the filters */

  CG_VEC (CgLane) lanes; /* The thread that ran longest comes first. */
  gsize n_threads;       /* with those that got no lane */
} CgActivity;

/* Returns NULL unless @metric is a time, and the newer profile tells when its threads ran and
 * waited. @span is that of the timeline. */
CgActivity *cg_activity_new (const CgAggregate *aggregate, guint metric, CgRange span,
                             GCancellable *cancellable);
void cg_activity_free (CgActivity *activity);
