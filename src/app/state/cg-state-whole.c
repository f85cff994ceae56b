/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The totals without filters, of which the filtered ones are a share. As a rule they were seen
 * before the first filter was set. After a reload, a change of side or new suppressions they were
 * not, and a job works them out. */

#include "app/state/cg-request.h"
#include "app/state/cg-state-private.h"

/* Formulas add no real metric, so they do not count as a difference either. */
static CgQuery *
strip_query (const CgQuery *query)
{
  CgQuery *whole = cg_query_copy (query);

  cg_query_clear_filters (whole);
  g_ptr_array_set_size (whole->formulas, 0);
  return whole;
}

static void
take_totals (CgState *self, const CgAggregate *aggregate)
{
  cg_state_forget_whole (self);
  self->whole_query = strip_query (aggregate->query);
  for (guint metric = 0; metric < aggregate->metrics.n_real; metric++)
    cg_vec_push (&self->whole_totals, aggregate->sides[0].totals[metric]);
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
  if (aggregate == NULL)
    return;
  take_totals (owner, aggregate);
  cg_job_discard (aggregate, (GDestroyNotify) cg_aggregate_unref);
  cg_state_notify (owner, CG_CHANGE_STATUS);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_aggregate_unref,
                               deliver };

void
cg_state_forget_whole (CgState *self)
{
  cg_job_cancel (&self->whole_job);
  g_clear_pointer (&self->whole_query, cg_query_free);
  self->whole_totals.len = 0;
}

void
cg_state_renew_whole (CgState *self)
{
  g_autoptr (CgQuery) whole = strip_query (self->aggregate->query);

  if (!cg_query_is_partial (self->aggregate->query))
    take_totals (self, self->aggregate);
  else if (self->whole_query == NULL || !cg_query_equal (self->whole_query, whole))
    {
      cg_state_forget_whole (self);
      /* A difference shows no share. */
      if (!cg_aggregate_is_comparison (self->aggregate))
        cg_request_start (&self->whole_job, &job, self, self, NULL);
    }
}

gint64
cg_state_get_whole_total (const CgState *self)
{
  return cg_metrics_weigh (&self->aggregate->metrics, self->metric, real,
                           real < self->whole_totals.len ? self->whole_totals.data[real] : 0);
}
