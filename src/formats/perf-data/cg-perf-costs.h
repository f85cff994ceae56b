/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What samples weigh, as metrics of the profile. */
#pragma once

#include "formats/perf-data/cg-perf-sample.h"

/* One event's share in a sample. */
typedef struct
{
  guint metric;
  gint64 value;
} CgPerfCost;

typedef struct
{
  CgReader *reader;
  const CgPerfHeader *header;
  guint samples_metric;
  CgIds metrics;              /* by event; CG_NONE until it has a sample */
  CgMap counters;             /* from a counter and its thread to an index into `counts` */
  CgNumbers counts;           /* the latest of each */
  CG_VEC (CgPerfCost) latest; /* see cg_perf_costs_weigh() */
} CgPerfCosts;

void cg_perf_costs_init (CgPerfCosts *costs, CgReader *reader, const CgPerfHeader *header);
void cg_perf_costs_clear (CgPerfCosts *costs);

/* Puts the costs of a sample in `latest`. Samples must come in order of time. */
void cg_perf_costs_weigh (CgPerfCosts *costs, CgPerfSample sample);

/* Adds one of those to the profile. As in perf's own reports, each counts as a sample. */
void cg_perf_costs_add (CgPerfCosts *costs, const CgPerfStamp *stamp, CgStackId stack,
                        CgPerfCost cost);

/* Chooses the default metric, and adds those that are sums of others. */
void cg_perf_costs_finish (CgPerfCosts *costs);
