/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One run from files, or from a profile set that is already read, to the three main results.
 *
 * A task reads, merges and builds the bottom-up tree. From its thread it starts the top-down tree
 * and the caller/callee table side by side. Each result goes to the main loop as soon as it is
 * ready. The calls here belong to the main loop, and need no GTK, so a load can begin before that
 * starts. */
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

/* @rows is NULL if the run failed. Both are only lent. It may end the pipeline. */
typedef void (*CgPipelineFunc) (gpointer owner, CgStage stage, CgRowSet *rows, const GError *error);

/* What of @query does not suit the files is left out, with a warning. */
CgPipeline *cg_pipeline_load (const CgSources *sources, const CgQuery *query);

/* Re-enters after the read. */
CgPipeline *cg_pipeline_requery (CgProfileSet *profile_set, const CgQuery *query);

/* Results that came sooner wait for this. */
void cg_pipeline_listen (CgPipeline *pipeline, CgPipelineFunc deliver, gpointer owner);

/* Cancels what is left; nothing is delivered after this. */
void cg_pipeline_end (CgPipeline *pipeline);

CgProgress *cg_pipeline_get_progress (CgPipeline *pipeline);
const CgSources *cg_pipeline_get_sources (const CgPipeline *pipeline);
