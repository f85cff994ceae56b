/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The models of one window, which it hands to its views together. The set is reference
 * counted, and only the main loop may use it. */
#pragma once

#include "app/state/cg-document.h"
#include "app/state/cg-follower.h"
#include "app/state/cg-navigation.h"
#include "app/state/cg-notebook.h"
#include "app/state/cg-request.h"
#include "app/state/cg-search-model.h"
#include "jobs/cg-job.h"

typedef struct
{
  CgDocument *document;
  CgNavigation *navigation;
  CgSearchModel *search;
  CgNotebook *notebook;
  CgFollower *follower;
} CgModels;

CgModels *cg_models_new (void);
CgModels *cg_models_ref (CgModels *models);
void cg_models_unref (CgModels *models);

/* Ends all jobs and frees all results, although a view or an export may still hold the models. */
void cg_models_close (CgModels *models);

/* Calls @on_changed with @observer and the CgChanges of any of them, while @observer lives. */
void cg_models_observe (CgModels *models, GCallback on_changed, gpointer observer);

/* Disconnects every handler that has @observer as its data. */
void cg_models_stop_observing (CgModels *models, gpointer observer);

/* Returns the arguments for a job about the current aggregate, selection and metric. The document
 * must have an aggregate, and @rows may be NULL. The request holds references, which cg_job_start()
 * takes over. */
CgRequest cg_models_new_request (const CgModels *models, CgRowSet *rows);

/* Starts a job whose only arguments are those of cg_models_new_request(). */
void cg_models_start_job (const CgModels *models, CgJobSlot *slot, const CgJobKind *kind,
                          gpointer owner, CgRowSet *rows);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgModels, cg_models_unref)
