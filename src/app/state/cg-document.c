/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-document.h"

#include "analysis/profile-set/cg-names.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-recent.h"
#include "app/state/cg-request.h"
#include "app/state/cg-settings.h"
#include "app/state/cg-whole-totals.h"
#include "report/cg-describe.h"

#include <malloc.h>

struct _CgDocument
{
  GObject parent_instance;

  CgStatus status;
  CgPipeline *pipeline;
  CgBookmark *bookmark;   /* NULL until the first refresh of these files */
  gboolean is_refreshing; /* The pipeline is that of cg_document_refresh(). */
  gboolean has_grown;
  CgQuery *wanted_query; /* the latest that was asked for, or NULL */
  char *error;
  char *empty_path;
  CgSources failed_sources;
  CgSources ambiguous_sources; /* see cg_document_take_question() */

  CgSources sources;
  CgProfileSet *profile_set;
  CgAggregate *aggregate;
  CgRowSet *rows[CG_N_STAGES];
  CgWholeTotals whole_totals;
  CgNames *names; /* NULL until its job has ended */
  CgJobSlot names_job;

  CgStyle style;
  gboolean shows_full_names;
};

G_DEFINE_FINAL_TYPE (CgDocument, cg_document, G_TYPE_OBJECT)

static guint changed_signal;
static guint message_signal;
static guint query_refused_signal;
static guint refresh_failed_signal;
static GParamSpec *title_property;

static void
announce (CgDocument *self, CgChanges changes)
{
  g_signal_emit (self, changed_signal, 0, changes);
}

/* The C library keeps the memory that a load has freed, which can be as much as the profile itself.
 * This returns it to the system. */
static void
return_free_memory (gpointer unused)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
}

/* Short names */

static gpointer
run_names (gpointer data, GCancellable *cancellable, GError **error)
{
  return cg_names_new (((CgRequest *) data)->aggregate->profile_set, NULL, cancellable);
}

static void
deliver_names (gpointer owner, gpointer names, const GError *error)
{
  CG_DOCUMENT (owner)->names = names;
  announce (owner, CG_CHANGE_LOOKS);
}

static const CgJobKind names_job = { run_names, cg_request_clear, (GDestroyNotify) cg_names_unref,
                                     deliver_names };

void
cg_document_prepare_names (CgDocument *self)
{
  if (self->aggregate != NULL && self->names == NULL && !cg_job_is_running (&self->names_job))
    cg_job_start (&self->names_job, &names_job, self,
                  &(CgRequest){ cg_aggregate_ref (self->aggregate) });
}

/* Results */

static void
drop_results (CgDocument *self)
{
  for (CgStage stage = 0; stage < CG_N_STAGES; stage++)
    cg_job_clear (&self->rows[stage], cg_row_set_unref);
  cg_job_clear (&self->aggregate, cg_aggregate_unref);
}

static void
drop_bookmark (CgDocument *self)
{
  if (self->bookmark != NULL)
    cg_job_discard (g_steal_pointer (&self->bookmark), (GDestroyNotify) cg_bookmark_unref);
}

static void
drop_sources (CgSources *sources)
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    cg_job_clear (&sources->profiles[side], cg_profile_unref);
  cg_sources_clear (sources);
  *sources = (CgSources){ 0 };
}

static void
drop_profile_set (CgDocument *self)
{
  cg_whole_totals_forget (&self->whole_totals);
  cg_job_cancel (&self->names_job);
  cg_job_clear (&self->names, cg_names_unref);
  drop_sources (&self->sources);
  cg_job_clear (&self->profile_set, cg_profile_set_unref);
  g_clear_pointer (&self->wanted_query, cg_query_free);
}

static void
take_profile_set (CgDocument *self, CgProfileSet *profile_set)
{
  gboolean had_files = self->profile_set != NULL && self->status == CG_STATUS_READY;

  drop_profile_set (self);
  self->profile_set = cg_profile_set_ref (profile_set);
  cg_sources_copy (&self->sources, cg_pipeline_get_sources (self->pipeline));
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    if (self->sources.profiles[side] == NULL && self->sources.paths[side] != NULL)
      self->sources.profiles[side] = cg_profile_ref (profile_set->profiles[side]);
  /* A saved comparison has brought its own base. */
  if (profile_set->profiles[CG_BEFORE] != NULL && !cg_sources_is_comparison (&self->sources))
    {
      self->sources.paths[CG_BEFORE] = g_strdupv (self->sources.paths[CG_AFTER]);
      self->sources.profiles[CG_BEFORE] = cg_profile_ref (profile_set->profiles[CG_BEFORE]);
      self->sources.renames =
          self->sources.renames ?: g_strdupv (profile_set->profiles[CG_AFTER]->saved_renames);
    }
  self->has_grown = self->is_refreshing && had_files;
  if (!self->has_grown)
    cg_recent_add (&self->sources, profile_set->profiles[CG_AFTER]);
}

static CgChanges
take_aggregate (CgDocument *self, CgAggregate *aggregate)
{
  gboolean has_new_files = aggregate->profile_set != self->profile_set;

  if (has_new_files)
    take_profile_set (self, aggregate->profile_set);
  drop_sources (&self->failed_sources);
  drop_results (self);
  self->aggregate = cg_aggregate_ref (aggregate);
  self->status = CG_STATUS_READY;
  cg_whole_totals_renew (&self->whole_totals, aggregate);
  /* New files make all that the views show stale. Even a new query can leave the current page with
   * nothing to show. */
  return has_new_files ? CG_CHANGE_ALL : CG_CHANGE_DATA | CG_CHANGE_PAGE;
}

static void
fail (CgDocument *self, const GError *error)
{
  const CgSources *sources = cg_pipeline_get_sources (self->pipeline);

  /* A file that is being written may well be unreadable for a moment. */
  if (self->is_refreshing)
    {
      g_clear_pointer (&self->pipeline, cg_pipeline_end);
      g_signal_emit (self, refresh_failed_signal, 0);
      announce (self, CG_CHANGE_STATUS);
      return;
    }
  g_clear_pointer (&self->empty_path, g_free);
  if (g_error_matches (error, CG_ERROR, CG_ERROR_AMBIGUOUS))
    {
      drop_sources (&self->ambiguous_sources);
      cg_sources_copy (&self->ambiguous_sources, sources);
    }
  if (g_error_matches (error, CG_ERROR, CG_ERROR_EMPTY) && !cg_sources_is_comparison (sources))
    self->empty_path = g_strdup (sources->paths[CG_AFTER][0]);
  if (self->status == CG_STATUS_LOADING)
    {
      cg_sources_copy (&self->failed_sources, sources);
      g_free (self->error);
      self->error = g_utf8_make_valid (error->message, -1);
      self->status = CG_STATUS_FAILED;
    }
  else
    {
      g_clear_pointer (&self->wanted_query, cg_query_free);
      cg_document_tell (self, "%s", error->message);
    }
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  if (self->status == CG_STATUS_READY)
    g_signal_emit (self, query_refused_signal, 0);
  announce (self, CG_CHANGE_STATUS);
}

static gboolean
has_all_rows (const CgDocument *self)
{
  return self->rows[CG_STAGE_TOP_DOWN] != NULL && self->rows[CG_STAGE_FUNCTIONS] != NULL;
}

static void
on_pipeline_result (gpointer owner, CgStage stage, CgRowSet *rows, const GError *error)
{
  CgDocument *self = owner;
  CgChanges changes = stage == CG_STAGE_TOP_DOWN ? CG_CHANGE_TOP_DOWN : CG_CHANGE_FUNCTIONS;

  if (rows == NULL)
    {
      fail (self, error);
      return;
    }
  if (stage == CG_STAGE_BOTTOM_UP)
    changes = take_aggregate (self, rows->aggregate);
  self->rows[stage] = cg_row_set_ref (rows);

  if (has_all_rows (self))
    {
      gboolean has_read = cg_pipeline_get_sources (self->pipeline)->paths[CG_AFTER] != NULL;

      g_clear_pointer (&self->pipeline, cg_pipeline_end);
      /* This goes through the queue of discards, so that it comes after the old results are freed.
       */
      if (has_read)
        cg_job_discard (self, return_free_memory);
    }
  if (changes & CG_CHANGE_PROFILE_SET)
    g_object_notify_by_pspec (G_OBJECT (self), title_property);
  announce (self, changes | CG_CHANGE_STATUS);
}

/* Loading */

static void
listen_to_pipeline (CgDocument *self, CgPipeline *pipeline)
{
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->pipeline = pipeline;
  self->is_refreshing = FALSE;
  cg_pipeline_listen (pipeline, on_pipeline_result, self);
}

void
cg_document_refresh (CgDocument *self, const CgQuery *query)
{
  CgSources sources = *cg_document_get_latest_sources (self);

  if (self->bookmark == NULL)
    self->bookmark = cg_bookmark_new ();
  sources.bookmark = self->bookmark;
  sources.profiles[CG_AFTER] = NULL;
  self->pipeline = cg_pipeline_load (&sources, query);
  self->is_refreshing = TRUE;
  cg_pipeline_listen (self->pipeline, on_pipeline_result, self);
}

gboolean
cg_document_has_grown (const CgDocument *self)
{
  return self->has_grown;
}

gboolean
cg_document_continues (const CgDocument *self, const CgAggregate *aggregate)
{
  return aggregate != NULL && (self->has_grown || cg_document_is_about (self, aggregate));
}

void
cg_document_load (CgDocument *self, CgPipeline *pipeline)
{
  drop_sources (&self->failed_sources);
  drop_bookmark (self);
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->status = CG_STATUS_LOADING;
  /* The load is announced first, since a pipeline that has its results delivers them at once. */
  self->pipeline = pipeline;
  self->is_refreshing = FALSE;
  announce (self, CG_CHANGE_STATUS);
  cg_pipeline_listen (pipeline, on_pipeline_result, self);
}

void
cg_document_set_query (CgDocument *self, const CgQuery *query)
{
  g_clear_pointer (&self->wanted_query, cg_query_free);
  self->wanted_query = cg_query_copy (query);
  if (self->status == CG_STATUS_READY)
    listen_to_pipeline (self, cg_pipeline_requery (self->profile_set, query));
}

void
cg_document_cancel (CgDocument *self)
{
  drop_sources (&self->failed_sources);
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->status = self->aggregate != NULL ? CG_STATUS_READY : CG_STATUS_EMPTY;
  if (self->aggregate != NULL)
    {
      const CgQuery *query =
          self->wanted_query != NULL ? self->wanted_query : self->aggregate->query;

      /* The cancelled load may have interrupted the last query, so that is run again if its results
       * are incomplete. */
      if (!has_all_rows (self) || !cg_query_equal (query, self->aggregate->query))
        listen_to_pipeline (self, cg_pipeline_requery (self->profile_set, query));
    }
  announce (self, CG_CHANGE_STATUS);
}

const CgSources *
cg_document_get_latest_sources (const CgDocument *self)
{
  return self->status == CG_STATUS_FAILED ? &self->failed_sources : &self->sources;
}

/* Standard input can be read only once. */
static gboolean
can_read_again (GStrv paths)
{
  return paths != NULL && !g_strv_contains ((const char *const *) paths, "-");
}

gboolean
cg_document_can_reload (const CgDocument *self)
{
  const CgSources *sources = cg_document_get_latest_sources (self);

  return self->status != CG_STATUS_LOADING && can_read_again (sources->paths[CG_AFTER])
         && (sources->paths[CG_BEFORE] == NULL || sources->profiles[CG_BEFORE] != NULL
             || can_read_again (sources->paths[CG_BEFORE]));
}

gboolean
cg_document_can_read_all_again (const CgDocument *self)
{
  GStrv const *paths = self->sources.paths;

  if (!cg_document_can_reload (self) || self->profile_set == NULL
      || self->profile_set->profiles[CG_AFTER]->is_saved)
    return FALSE;
  return paths[CG_BEFORE] == NULL
         || (can_read_again (paths[CG_BEFORE]) && !self->profile_set->profiles[CG_BEFORE]->is_saved
             && !g_strv_equal ((const char *const *) paths[CG_BEFORE],
                               (const char *const *) paths[CG_AFTER]));
}

CgSources
cg_document_plan_reload (const CgDocument *self)
{
  CgSources sources = *cg_document_get_latest_sources (self);

  /* A saved comparison brings its base again. */
  if (sources.profiles[CG_AFTER] != NULL && sources.profiles[CG_BEFORE] != NULL
      && (sources.profiles[CG_AFTER]->saved_base == sources.profiles[CG_BEFORE]
          || sources.profiles[CG_BEFORE]->saved_base == sources.profiles[CG_AFTER]))
    return (CgSources){ { sources.paths[CG_AFTER] },
                        .binaries = sources.binaries,
                        .source_folders = sources.source_folders };
  sources.profiles[CG_AFTER] = NULL;
  /* If the base has the same paths, it is an earlier version of those files. That exists only in
   * memory, so it is not read again. */
  if (can_read_again (sources.paths[CG_BEFORE])
      && !g_strv_equal ((const char *const *) sources.paths[CG_BEFORE],
                        (const char *const *) sources.paths[CG_AFTER]))
    sources.profiles[CG_BEFORE] = NULL;
  return sources;
}

/* Getters */

CgStatus
cg_document_get_status (const CgDocument *self)
{
  return self->status;
}

CgPipeline *
cg_document_get_pipeline (const CgDocument *self)
{
  return self->pipeline;
}

gboolean
cg_document_take_question (CgDocument *self, CgSources *sources)
{
  *sources = self->ambiguous_sources;
  self->ambiguous_sources = (CgSources){ 0 };
  return sources->paths[CG_AFTER] != NULL;
}

const char *
cg_document_get_error (const CgDocument *self)
{
  return self->error;
}

const char *
cg_document_get_empty_path (const CgDocument *self)
{
  return self->empty_path;
}

const CgSources *
cg_document_get_sources (const CgDocument *self)
{
  return &self->sources;
}

CgProfileSet *
cg_document_get_profile_set (const CgDocument *self)
{
  return self->profile_set;
}

CgAggregate *
cg_document_get_aggregate (const CgDocument *self)
{
  return self->aggregate;
}

CgStyle
cg_document_get_style (const CgDocument *self)
{
  return self->style;
}

CgRowSet *
cg_document_get_rows (const CgDocument *self, CgStage stage)
{
  return self->rows[stage];
}

gboolean
cg_document_is_about (const CgDocument *self, const CgAggregate *aggregate)
{
  return aggregate != NULL && aggregate->profile_set == self->profile_set;
}

gint64
cg_document_get_whole_total (const CgDocument *self, guint metric)
{
  return cg_whole_totals_get (&self->whole_totals, &self->aggregate->metrics, metric);
}

/* Presentation */

char *
cg_document_dup_name_among (const CgDocument *self, const CgNames *names,
                            const CgAggregate *aggregate, CgFunctionId function)
{
  g_autofree char *name = self->shows_full_names
                              ? g_strdup (cg_aggregate_get_function (aggregate, function)->name)
                              : cg_names_dup (names, aggregate->profile_set, function);

  return cg_excerpt (name, CG_EXCERPT_NAME);
}

char *
cg_document_dup_name (CgDocument *self, const CgAggregate *aggregate, CgFunctionId function)
{
  cg_document_prepare_names (self);
  return cg_document_dup_name_among (self, self->names, aggregate, function);
}

void
cg_document_restyle (CgDocument *self)
{
  announce (self, CG_CHANGE_LOOKS);
}

void
cg_document_tell (CgDocument *self, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list args;

  va_start (args, format);
  message = g_strdup_vprintf (format, args);
  va_end (args);
  g_signal_emit (self, message_signal, 0, message);
}

static void
read_settings (CgDocument *self, const char *key)
{
  if (key != NULL && !cg_settings_is_preference (key))
    return;
  self->style = cg_settings_get_style ();
  self->shows_full_names = g_settings_get_boolean (cg_settings_get (), "full-names");
  announce (self, CG_CHANGE_LOOKS | CG_CHANGE_COLUMNS);
}

/* The object */

static void
on_whole_totals_known (gpointer self)
{
  announce (self, CG_CHANGE_STATUS);
}

static void
cg_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const CgProfileSet *profile_set = CG_DOCUMENT (object)->profile_set;

  g_value_take_string (
      value, profile_set != NULL ? cg_describe_files (profile_set->profiles[CG_AFTER]) : NULL);
}

static void
cg_document_dispose (GObject *object)
{
  CgDocument *self = CG_DOCUMENT (object);

  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->status = CG_STATUS_EMPTY;
  drop_results (self);
  drop_bookmark (self);
  drop_profile_set (self);
  drop_sources (&self->failed_sources);
  g_clear_pointer (&self->error, g_free);
  drop_sources (&self->ambiguous_sources);
  g_clear_pointer (&self->empty_path, g_free);
  G_OBJECT_CLASS (cg_document_parent_class)->dispose (object);
}

static void
cg_document_class_init (CgDocumentClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_document_dispose;
  G_OBJECT_CLASS (class)->get_property = cg_document_get_property;
  title_property = g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_READABLE);
  g_object_class_install_property (G_OBJECT_CLASS (class), 1, title_property);
  changed_signal = g_signal_new ("changed", CG_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  message_signal = g_signal_new ("message", CG_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  refresh_failed_signal = g_signal_new ("refresh-failed", CG_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0,
                                        NULL, NULL, NULL, G_TYPE_NONE, 0);
  query_refused_signal = g_signal_new ("query-refused", CG_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0,
                                       NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
cg_document_init (CgDocument *self)
{
  self->whole_totals = (CgWholeTotals){ on_whole_totals_known, self };
  g_signal_connect_object (cg_settings_get (), "changed", G_CALLBACK (read_settings), self,
                           G_CONNECT_SWAPPED);
  read_settings (self, NULL);
}

CgDocument *
cg_document_new (void)
{
  return g_object_new (CG_TYPE_DOCUMENT, NULL);
}

CgCodeSearch
cg_document_dup_code_search (const CgDocument *self)
{
  const CgSources *sources = cg_document_get_sources (self);
  CgCodeSearch search = { cg_settings_get_source_folders (), g_strdupv (sources->source_folders) };

  cg_binary_search_copy (&search.binaries, &sources->binaries);
  return search;
}
