/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps the totals without filters, so that the filtered totals can be shown as a share of them.
 * Usually they are taken from the last aggregate that had no filter. After a reload, a change of
 * side or new suppressions there may be no such aggregate, and a job then works them out. Only the
 * main loop may use it. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "jobs/cg-job.h"

/* The owner embeds this struct, sets its first two fields and zeroes the rest. */
typedef struct
{
  void (*on_known) (gpointer owner); /* called when a job has found them */
  gpointer owner;

  CgQuery *query;   /* the query that `totals` belong to, or NULL */
  CgNumbers totals; /* of each real metric, for the first side */
  CgJobSlot job;
} CgWholeTotals;

/* Call this for each new aggregate. */
void cg_whole_totals_renew (CgWholeTotals *self, CgAggregate *aggregate);

/* Call this when the profile set is closed. It cancels the job and frees all that the struct holds.
 * The totals can be renewed afterwards. */
void cg_whole_totals_forget (CgWholeTotals *self);

/* Returns 0 while the totals are not known. */
gint64 cg_whole_totals_get (const CgWholeTotals *self, const CgMetrics *metrics, guint metric);
