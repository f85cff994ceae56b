/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-pipeline.h"

#include "analysis/aggregate/cg-carry-over.h"
#include "analysis/rows/cg-outline.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "analysis/rows/trees/cg-bottom-up.h"
#include "analysis/rows/trees/cg-top-down.h"
#include "jobs/cg-job.h"

/* Reference counted: the owner holds it, and so does each task. */
struct _CgPipeline
{
  CgSources sources;
  CgProfileSet *profile_set;
  CgQuery *query;
  CgProgress progress;
  GCancellable *cancellable;

  /* A worker writes its stage's result before its task returns. */
  CgRowSet *results[CG_N_STAGES];
  GError *error;

  /* Only the main loop uses these. */
  CgPipelineFunc deliver;
  gpointer owner;
  gboolean has_arrived[CG_N_STAGES];
  gboolean is_delivered[CG_N_STAGES];
};

static void
pipeline_clear (gpointer data)
{
  CgPipeline *pipeline = data;

  for (CgStage stage = 0; stage < CG_N_STAGES; stage++)
    g_clear_pointer (&pipeline->results[stage], cg_row_set_unref);
  g_clear_pointer (&pipeline->profile_set, cg_profile_set_unref);
  g_clear_error (&pipeline->error);
  cg_sources_clear (&pipeline->sources);
  cg_query_free (pipeline->query);
  g_object_unref (pipeline->cancellable);
}

static void
pipeline_unref (gpointer pipeline)
{
  g_atomic_rc_box_release_full (pipeline, pipeline_clear);
}

static void
discard_pipeline (gpointer pipeline)
{
  cg_job_discard (pipeline, pipeline_unref);
}

static void
deliver_arrived (CgPipeline *pipeline)
{
  g_atomic_rc_box_acquire (pipeline);
  for (CgStage stage = 0; stage < CG_N_STAGES && pipeline->has_arrived[CG_STAGE_BOTTOM_UP]
                          && pipeline->deliver != NULL;
       stage++)
    if (pipeline->has_arrived[stage] && !pipeline->is_delivered[stage])
      {
        pipeline->is_delivered[stage] = TRUE;
        pipeline->deliver (pipeline->owner, stage, pipeline->results[stage], pipeline->error);
      }
  discard_pipeline (pipeline);
}

static void
stage_done (GObject *source, GAsyncResult *task, gpointer stage)
{
  CgPipeline *pipeline = g_task_get_task_data (G_TASK (task));

  pipeline->has_arrived[GPOINTER_TO_UINT (stage)] = g_task_propagate_boolean (G_TASK (task), NULL);
  deliver_arrived (pipeline);
}

static void
start_stage (CgPipeline *pipeline, CgStage stage, GTaskThreadFunc run)
{
  g_autoptr (GTask) task =
      g_task_new (NULL, pipeline->cancellable, stage_done, GUINT_TO_POINTER (stage));

  cg_jobs_count_task (task);
  g_task_set_task_data (task, g_atomic_rc_box_acquire (pipeline), discard_pipeline);
  g_task_run_in_thread (task, run);
}

/* The roots, and the heaviest path that the Top-Down tab opens with. */
static void
top_down_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  CgPipeline *pipeline = data;
  CgAggregate *aggregate = pipeline->results[CG_STAGE_BOTTOM_UP]->aggregate;

  pipeline->results[CG_STAGE_TOP_DOWN] = cg_top_down_new (aggregate, cancellable);
  cg_outline_prepare_heaviest (pipeline->results[CG_STAGE_TOP_DOWN], aggregate->metrics.preferred,
                               cancellable);
  g_task_return_boolean (task, TRUE);
}

/* The table of functions, with the columns that the Caller/Callee tab opens with. */
static void
functions_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  CgPipeline *pipeline = data;
  CgAggregate *aggregate = pipeline->results[CG_STAGE_BOTTOM_UP]->aggregate;
  CgRowSet *functions = cg_function_table_new (aggregate, cancellable);

  for (CgValue value = CG_SELF; value <= CG_INCLUSIVE && !g_cancellable_is_cancelled (cancellable);
       value++)
    cg_row_set_get_column (functions, value, CG_NET, aggregate->metrics.preferred);
  pipeline->results[CG_STAGE_FUNCTIONS] = functions;
  g_task_return_boolean (task, TRUE);
}

static CgAggregate *
read_and_aggregate (CgPipeline *pipeline, GCancellable *cancellable, GError **error)
{
  if (pipeline->profile_set != NULL)
    return cg_aggregate_new (pipeline->profile_set, pipeline->query, cancellable, error);
  pipeline->profile_set =
      cg_sources_load (&pipeline->sources, &pipeline->progress, cancellable, error);
  return pipeline->profile_set != NULL
             ? cg_carry_over (pipeline->profile_set, pipeline->query, cancellable, error)
             : NULL;
}

static void
load_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  CgPipeline *pipeline = data;
  g_autoptr (CgAggregate) aggregate = read_and_aggregate (pipeline, cancellable, &pipeline->error);

  if (aggregate != NULL && !g_cancellable_is_cancelled (cancellable))
    {
      pipeline->results[CG_STAGE_BOTTOM_UP] = cg_bottom_up_new (aggregate, cancellable);
      start_stage (pipeline, CG_STAGE_TOP_DOWN, top_down_job);
      start_stage (pipeline, CG_STAGE_FUNCTIONS, functions_job);
    }
  g_task_return_boolean (task, TRUE);
}

static CgPipeline *
pipeline_new (const CgQuery *query)
{
  CgPipeline *pipeline = g_atomic_rc_box_new0 (CgPipeline);

  pipeline->query = cg_query_copy (query);
  pipeline->cancellable = g_cancellable_new ();
  return pipeline;
}

CgPipeline *
cg_pipeline_load (const CgSources *sources, const CgQuery *query)
{
  CgPipeline *pipeline = pipeline_new (query);

  cg_sources_copy (&pipeline->sources, sources);
  if (sources->bookmark != NULL)
    pipeline->sources.bookmark = cg_bookmark_ref (sources->bookmark);
  start_stage (pipeline, CG_STAGE_BOTTOM_UP, load_job);
  return pipeline;
}

CgPipeline *
cg_pipeline_requery (CgProfileSet *profile_set, const CgQuery *query)
{
  CgPipeline *pipeline = pipeline_new (query);

  pipeline->profile_set = cg_profile_set_ref (profile_set);
  start_stage (pipeline, CG_STAGE_BOTTOM_UP, load_job);
  return pipeline;
}

void
cg_pipeline_listen (CgPipeline *pipeline, CgPipelineFunc deliver, gpointer owner)
{
  pipeline->deliver = deliver;
  pipeline->owner = owner;
  deliver_arrived (pipeline);
}

void
cg_pipeline_end (CgPipeline *pipeline)
{
  pipeline->deliver = NULL;
  g_cancellable_cancel (pipeline->cancellable);
  discard_pipeline (pipeline);
}

CgProgress *
cg_pipeline_get_progress (CgPipeline *pipeline)
{
  return &pipeline->progress;
}

const CgSources *
cg_pipeline_get_sources (const CgPipeline *pipeline)
{
  return &pipeline->sources;
}
