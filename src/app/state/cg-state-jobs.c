/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-request.h"
#include "app/state/cg-state-private.h"

#include <malloc.h>

/* The C library would keep what a load has freed, which can be as much as the profile itself. */
static void
return_free_memory (gpointer unused)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
}

static gpointer
run_names (gpointer data, GCancellable *cancellable, GError **error)
{
  return cg_names_new (((CgRequest *) data)->aggregate->profile_set, NULL, cancellable);
}

static void
deliver_names (gpointer owner, gpointer names, const GError *error)
{
  ((CgState *) owner)->names = names;
  cg_state_notify (owner, CG_CHANGE_LOOKS);
  /* The names end a load. This waits its turn behind what the load has replaced. */
  cg_job_discard (owner, return_free_memory);
}

typedef struct
{
  CgRequest common;
  char *text;
  gboolean is_regex;
} SearchRequest;

static void
search_request_clear (gpointer request)
{
  cg_request_clear (request);
  g_free (((SearchRequest *) request)->text);
}

static gpointer
run_search (gpointer data, GCancellable *cancellable, GError **error)
{
  const SearchRequest *request = data;

  return cg_search_new (request->common.aggregate, request->text, request->is_regex, cancellable,
                        error);
}

static void
deliver_search (gpointer owner, gpointer search, const GError *error)
{
  CgState *self = owner;

  cg_job_clear (&self->search, cg_search_unref);
  self->search = search;
  self->is_search_bad = error != NULL;
  cg_state_notify (self, CG_CHANGE_SEARCH);
}

static const CgJobKind names_job = { run_names, cg_request_clear, (GDestroyNotify) cg_names_unref,
                                     deliver_names };
static const CgJobKind search_job = { run_search, search_request_clear,
                                      (GDestroyNotify) cg_search_unref, deliver_search };

typedef struct
{
  CgRequest common;
  CgRowSet *top_down;
} DetailsRequest;

static void
details_request_clear (gpointer request)
{
  cg_request_clear (request);
  cg_row_set_unref (((DetailsRequest *) request)->top_down);
}

static gpointer
run_details (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;

  return cg_details_new (request->rows, ((DetailsRequest *) data)->top_down, request->function,
                         &request->path, request->metric, cancellable);
}

static void
deliver_details (gpointer owner, gpointer details, const GError *error)
{
  ((CgState *) owner)->details = details;
  cg_state_notify (owner, CG_CHANGE_DETAILS);
}

static const CgJobKind details_job = { run_details, details_request_clear,
                                       (GDestroyNotify) cg_details_free, deliver_details };

void
cg_state_renew_details (CgState *self)
{
  DetailsRequest request;

  cg_job_cancel (&self->details_job);
  cg_job_clear (&self->details, cg_details_free);
  if (self->rows[CG_STAGE_FUNCTIONS] == NULL || self->rows[CG_STAGE_TOP_DOWN] == NULL
      || self->view_state->selection.function == CG_NONE)
    return;
  request = (DetailsRequest){ cg_request_new (self, self->rows[CG_STAGE_FUNCTIONS]),
                              cg_row_set_ref (self->rows[CG_STAGE_TOP_DOWN]) };
  cg_ids_assign (&request.common.path,
                 cg_selection_get_path (&self->view_state->selection, CG_TOP_DOWN));
  cg_job_start (&self->details_job, &details_job, self, &request);
}

void
cg_state_renew_search (CgState *self)
{
  if (self->aggregate != NULL && self->search_text != NULL)
    cg_job_start (&self->search_job, &search_job, self,
                  (&(SearchRequest){ cg_request_new (self, NULL), g_strdup (self->search_text),
                                     self->search_is_regex }));
}

void
cg_state_set_search (CgState *self, const char *text, gboolean is_regex)
{
  g_free (self->search_text);
  self->search_text = *text != '\0' ? g_strdup (text) : NULL;
  self->search_is_regex = is_regex;
  cg_job_cancel (&self->search_job);
  cg_state_renew_search (self);
  if (self->search_text == NULL && (self->search != NULL || self->is_search_bad))
    deliver_search (self, NULL, NULL);
}

void
cg_state_want_names (CgState *self)
{
  if (self->names == NULL && !cg_job_is_running (&self->names_job))
    cg_request_start (&self->names_job, &names_job, self, self, NULL);
}
