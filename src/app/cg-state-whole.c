/* The totals without filters, of which the filtered ones are a share. As a rule they were seen
 * before the first filter was set. After a reload, a change of side or new suppressions they were
 * not, and a job works them out. */

#include "app/cg-request.h"
#include "app/cg-state-private.h"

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
take_totals (CgState *self, const CgMerged *merged)
{
  cg_state_forget_whole (self);
  self->whole_query = strip_query (merged->query);
  for (guint metric = 0; metric < merged->metrics.n_real; metric++)
    cg_vec_push (&self->whole_totals, merged->sides[0].totals[metric]);
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgMerged *merged = ((CgRequest *) data)->merged;
  g_autoptr (CgQuery) whole = strip_query (merged->query);

  return cg_merged_new (merged->subject, whole, cancellable, error);
}

/* If the job failed, the share is simply not shown. */
static void
deliver (gpointer owner, gpointer merged, const GError *error)
{
  if (merged == NULL)
    return;
  take_totals (owner, merged);
  cg_job_discard (merged, (GDestroyNotify) cg_merged_unref);
  cg_state_notify (owner, CG_CHANGE_STATUS);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_merged_unref, deliver };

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
  g_autoptr (CgQuery) whole = strip_query (self->merged->query);

  if (!cg_query_is_partial (self->merged->query))
    take_totals (self, self->merged);
  else if (self->whole_query == NULL || !cg_query_equal (self->whole_query, whole))
    {
      cg_state_forget_whole (self);
      /* A difference shows no share. */
      if (!cg_merged_is_comparison (self->merged))
        cg_request_start (&self->whole_job, &job, self, self, NULL);
    }
}

gint64
cg_state_get_whole_total (const CgState *self)
{
  return cg_metrics_weigh (&self->merged->metrics, self->metric, real,
                           real < self->whole_totals.len ? self->whole_totals.data[real] : 0);
}
