/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-whole-totals.h"

#include "app/state/cg-request.h"

/* Returns a copy of @query without filters. Its formulas are removed too, since they do not affect
 * the real metrics and so must not make two queries differ. */
static CgQuery *
strip_query (const CgQuery *query)
{
  CgQuery *whole = cg_query_copy (query);

  cg_query_clear_filters (whole);
  g_ptr_array_set_size (whole->formulas, 0);
  return whole;
}

static void
take_totals (CgWholeTotals *self, const CgAggregate *aggregate)
{
  cg_whole_totals_forget (self);
  self->query = strip_query (aggregate->query);
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    cg_vec_push (&self->totals, aggregate->sides[0].totals[metric]);
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgAggregate *aggregate = ((CgRequest *) data)->aggregate;
  g_autoptr (CgQuery) whole = strip_query (aggregate->query);

  return cg_aggregate_new (aggregate->profile_set, whole, cancellable, error);
}

/* If the job failed, the share is simply not shown. */
static void
deliver (gpointer owner, gpointer aggregate, const GError *error)
{
  CgWholeTotals *self = owner;

  if (aggregate == NULL)
    return;
  take_totals (self, aggregate);
  cg_job_discard (aggregate, (GDestroyNotify) cg_aggregate_unref);
  self->on_known (self->owner);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_aggregate_unref,
                               deliver };

void
cg_whole_totals_forget (CgWholeTotals *self)
{
  cg_job_cancel (&self->job);
  g_clear_pointer (&self->query, cg_query_free);
  cg_vec_clear (&self->totals);
}

void
cg_whole_totals_renew (CgWholeTotals *self, CgAggregate *aggregate)
{
  g_autoptr (CgQuery) whole = strip_query (aggregate->query);

  if (!cg_query_is_partial (aggregate->query))
    take_totals (self, aggregate);
  else if (self->query == NULL || !cg_query_equal (self->query, whole))
    {
      cg_whole_totals_forget (self);
      /* A comparison shows no share, so it needs no totals. */
      if (!cg_aggregate_is_comparison (aggregate))
        cg_job_start (&self->job, &job, self, &(CgRequest){ cg_aggregate_ref (aggregate) });
    }
}

gint64
cg_whole_totals_get (const CgWholeTotals *self, const CgMetrics *metrics, guint metric)
{
  return cg_metrics_weigh (metrics, metric, real,
                           real < self->totals.len ? self->totals.data[real] : 0);
}
