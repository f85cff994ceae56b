/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-search-model.h"

#include "jobs/cg-job.h"

struct _CgSearchModel
{
  GObject parent_instance;

  CgDocument *document;
  char *text; /* NULL without a search */
  gboolean is_regex;
  CgSearch *result;
  gboolean is_invalid;
  CgJobSlot job;
};

G_DEFINE_FINAL_TYPE (CgSearchModel, cg_search_model, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct
{
  CgAggregate *aggregate;
  char *text;
  gboolean is_regex;
} Request;

static void
request_clear (gpointer data)
{
  Request *request = data;

  cg_aggregate_unref (request->aggregate);
  g_free (request->text);
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return cg_search_new (request->aggregate, request->text, request->is_regex, cancellable, error);
}

static void
deliver (gpointer owner, gpointer result, const GError *error)
{
  CgSearchModel *self = owner;

  cg_job_clear (&self->result, cg_search_unref);
  self->result = result;
  self->is_invalid = error != NULL;
  g_signal_emit (self, changed_signal, 0, CG_CHANGE_SEARCH);
}

static const CgJobKind job = { run, request_clear, (GDestroyNotify) cg_search_unref, deliver };

static void
renew (CgSearchModel *self)
{
  CgAggregate *aggregate = cg_document_get_aggregate (self->document);

  cg_job_cancel (&self->job);
  if (aggregate != NULL && self->text != NULL)
    cg_job_start (
        &self->job, &job, self,
        (&(Request){ cg_aggregate_ref (aggregate), g_strdup (self->text), self->is_regex }));
}

static void
on_document_changed (CgSearchModel *self, CgChanges changes)
{
  if (!(changes & CG_CHANGE_DATA))
    return;
  cg_job_clear (&self->result, cg_search_unref);
  renew (self);
}

void
cg_search_model_set_text (CgSearchModel *self, const char *text, gboolean is_regex)
{
  g_free (self->text);
  self->text = *text != '\0' ? g_strdup (text) : NULL;
  self->is_regex = is_regex;
  renew (self);
  if (self->text == NULL && (self->result != NULL || self->is_invalid))
    deliver (self, NULL, NULL);
}

CgSearch *
cg_search_model_get_result (const CgSearchModel *self)
{
  return self->result;
}

gboolean
cg_search_model_is_invalid (const CgSearchModel *self)
{
  return self->is_invalid;
}

static void
cg_search_model_dispose (GObject *object)
{
  cg_job_cancel (&CG_SEARCH_MODEL (object)->job);
  cg_job_clear (&CG_SEARCH_MODEL (object)->result, cg_search_unref);
  G_OBJECT_CLASS (cg_search_model_parent_class)->dispose (object);
}

static void
cg_search_model_finalize (GObject *object)
{
  g_free (CG_SEARCH_MODEL (object)->text);
  g_object_unref (CG_SEARCH_MODEL (object)->document);
  G_OBJECT_CLASS (cg_search_model_parent_class)->finalize (object);
}

static void
cg_search_model_class_init (CgSearchModelClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_search_model_dispose;
  G_OBJECT_CLASS (class)->finalize = cg_search_model_finalize;
  changed_signal = g_signal_new ("changed", CG_TYPE_SEARCH_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
cg_search_model_init (CgSearchModel *self)
{
}

CgSearchModel *
cg_search_model_new (CgDocument *document)
{
  CgSearchModel *self = g_object_new (CG_TYPE_SEARCH_MODEL, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}
