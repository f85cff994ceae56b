/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The totals without filters, of which the filtered ones are a share. As a rule they were seen
 * before the first filter was set. After a reload, a change of side or new suppressions they were
 * not, and a job works them out. Only the main loop may use this. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "jobs/cg-job.h"

/* Zero all but the first two fields. */
typedef struct
{
  void (*on_known) (gpointer owner); /* called when a job has found them */
  gpointer owner;

  CgQuery *query;   /* the one without filters whose totals are known, or NULL */
  CgNumbers totals; /* of each real metric, for the first side */
  CgJobSlot job;
} CgWholeTotals;

/* Call this for each new aggregate. */
void cg_whole_totals_renew (CgWholeTotals *self, CgAggregate *aggregate);

/* Call this when the profile set goes. It frees all, and the totals can be renewed afterwards. */
void cg_whole_totals_forget (CgWholeTotals *self);

/* 0 while they are not known. */
gint64 cg_whole_totals_get (const CgWholeTotals *self, const CgMetrics *metrics, guint metric);
