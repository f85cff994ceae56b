/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run from files, or from a profile set that is already read, to the three main results.
 *
 * A task reads the files, makes the aggregate and builds the roots of the bottom-up tree. From
 * its thread it starts the top-down tree and the caller/callee table side by side. Each result
 * goes to the main loop as soon as it is ready.
 *
 * Call these only from the main loop's thread. They need no GTK, so a load can begin before GTK
 * starts. The caller owns a pipeline until it calls cg_pipeline_end(). */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "jobs/cg-sources.h"

typedef enum
{
  CG_STAGE_BOTTOM_UP, /* always arrives first */
  CG_STAGE_TOP_DOWN,
  CG_STAGE_FUNCTIONS,
  CG_N_STAGES
} CgStage;

typedef struct _CgPipeline CgPipeline;

/* Receives one stage's result. If the run failed, it is called only for the first stage, with
 * NULL @rows. @rows and @error are only lent. It may call cg_pipeline_end(). */
typedef void (*CgPipelineFunc) (gpointer owner, CgStage stage, CgRowSet *rows, const GError *error);

/* Starts a run from files, and copies both arguments. Any part of @query that does not suit the
 * files is left out, with a warning. */
CgPipeline *cg_pipeline_load (const CgSources *sources, const CgQuery *query);

/* Starts a run that skips the read. It copies @query, and fails if that does not suit
 * @profile_set. */
CgPipeline *cg_pipeline_requery (CgProfileSet *profile_set, const CgQuery *query);

/* Sets the function that receives the results. Any that have arrived already are delivered
 * before this returns. */
void cg_pipeline_listen (CgPipeline *pipeline, CgPipelineFunc deliver, gpointer owner);

/* Cancels what is left and releases @pipeline. Nothing is delivered after this. */
void cg_pipeline_end (CgPipeline *pipeline);

/* These two return what the pipeline owns. After cg_pipeline_requery() the sources are empty. */
CgProgress *cg_pipeline_get_progress (CgPipeline *pipeline);
const CgSources *cg_pipeline_get_sources (const CgPipeline *pipeline);
