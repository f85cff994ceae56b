/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-models.h"

CgModels *
cg_models_new (void)
{
  CgModels *models = g_rc_box_new (CgModels);

  models->document = cg_document_new ();
  models->navigation = cg_navigation_new (models->document);
  models->search = cg_search_model_new (models->document);
  models->notebook = cg_notebook_new (models->document);
  models->follower = cg_follower_new (models->document, models->navigation);
  return models;
}

CgModels *
cg_models_ref (CgModels *models)
{
  return g_rc_box_acquire (models);
}

static void
models_clear (gpointer data)
{
  CgModels *models = data;

  g_object_unref (models->follower);
  g_object_unref (models->notebook);
  g_object_unref (models->search);
  g_object_unref (models->navigation);
  g_object_unref (models->document);
}

void
cg_models_unref (CgModels *models)
{
  g_rc_box_release_full (models, models_clear);
}

void
cg_models_close (CgModels *models)
{
  g_object_run_dispose (G_OBJECT (models->follower));
  g_object_run_dispose (G_OBJECT (models->search));
  g_object_run_dispose (G_OBJECT (models->navigation));
  g_object_run_dispose (G_OBJECT (models->document));
}

void
cg_models_observe (CgModels *models, GCallback on_changed, gpointer observer)
{
  g_signal_connect_object (models->document, "changed", on_changed, observer, G_CONNECT_SWAPPED);
  g_signal_connect_object (models->navigation, "changed", on_changed, observer, G_CONNECT_SWAPPED);
  g_signal_connect_object (models->search, "changed", on_changed, observer, G_CONNECT_SWAPPED);
  g_signal_connect_object (models->notebook, "changed", on_changed, observer, G_CONNECT_SWAPPED);
  g_signal_connect_object (models->follower, "changed", on_changed, observer, G_CONNECT_SWAPPED);
}

void
cg_models_stop_observing (CgModels *models, gpointer observer)
{
  g_signal_handlers_disconnect_by_data (models->document, observer);
  g_signal_handlers_disconnect_by_data (models->navigation, observer);
  g_signal_handlers_disconnect_by_data (models->search, observer);
  g_signal_handlers_disconnect_by_data (models->notebook, observer);
  g_signal_handlers_disconnect_by_data (models->follower, observer);
}

CgRequest
cg_models_new_request (const CgModels *models, CgRowSet *rows)
{
  return (CgRequest){ cg_aggregate_ref (cg_document_get_aggregate (models->document)),
                      rows != NULL ? cg_row_set_ref (rows) : NULL,
                      cg_navigation_get_selection (models->navigation)->function,
                      cg_navigation_get_metric (models->navigation) };
}

void
cg_models_start_job (const CgModels *models, CgJobSlot *slot, const CgJobKind *kind, gpointer owner,
                     CgRowSet *rows)
{
  CgRequest request = cg_models_new_request (models, rows);

  cg_job_start (slot, kind, owner, &request);
}
