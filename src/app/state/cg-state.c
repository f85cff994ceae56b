/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-state.h"

#include "app/state/cg-excerpt.h"
#include "app/state/cg-recent.h"
#include "app/state/cg-settings.h"
#include "app/state/cg-state-private.h"

G_DEFINE_FINAL_TYPE (CgState, cg_state, G_TYPE_OBJECT)

static guint changed_signal;
static guint message_signal;

void
cg_state_notify (CgState *self, CgChanges changes)
{
  if (changes
      & (CG_CHANGE_DATA | CG_CHANGE_TOP_DOWN | CG_CHANGE_FUNCTIONS | CG_CHANGE_METRIC
         | CG_CHANGE_SELECTION))
    cg_state_renew_details (self);
  if (changes != 0)
    g_signal_emit (self, changed_signal, 0, changes);
}

void
cg_state_tell (CgState *self, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list args;

  va_start (args, format);
  message = g_strdup_vprintf (format, args);
  va_end (args);
  g_signal_emit (self, message_signal, 0, message);
}

static void
drop_results (CgState *self)
{
  for (CgStage stage = 0; stage < CG_N_STAGES; stage++)
    cg_job_clear (&self->rows[stage], cg_row_set_unref);
  cg_state_renew_details (self);
  cg_job_cancel (&self->search_job);
  cg_job_clear (&self->search, cg_search_unref);
  cg_job_clear (&self->aggregate, cg_aggregate_unref);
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
drop_profile_set (CgState *self)
{
  cg_state_forget_whole (self);
  cg_job_cancel (&self->names_job);
  cg_job_clear (&self->names, cg_names_unref);
  drop_sources (&self->sources);
  cg_job_clear (&self->profile_set, cg_profile_set_unref);
  g_ptr_array_set_size (self->history[CG_BACK], 0);
  g_ptr_array_set_size (self->history[CG_FORWARD], 0);
}

static void
take_profile_set (CgState *self, CgAggregate *aggregate)
{
  CgProfileSet *profile_set = aggregate->profile_set;

  if (self->profile_set != NULL && self->keeps_view_state)
    cg_view_state_translate (self->view_state, self->profile_set, profile_set);
  else if (self->profile_set != NULL)
    {
      cg_view_state_free (self->view_state);
      self->view_state = cg_view_state_new ();
    }
  cg_query_free (self->view_state->query);
  self->view_state->query = cg_query_copy (aggregate->query);

  drop_profile_set (self);
  self->profile_set = cg_profile_set_ref (profile_set);
  cg_sources_copy (&self->sources, cg_pipeline_get_sources (self->pipeline));
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    if (self->sources.profiles[side] == NULL && self->sources.paths[side] != NULL)
      self->sources.profiles[side] = cg_profile_ref (profile_set->profiles[side]);
  cg_recent_add (profile_set->profiles[CG_AFTER]);
}

void
cg_state_choose_metric (CgState *self)
{
  self->metric = cg_metrics_choose (&self->aggregate->metrics, self->view_state->metric, NULL);
  if (self->metric == CG_NONE)
    self->metric = self->aggregate->metrics.preferred;
}

static CgChanges
take_aggregate (CgState *self, CgAggregate *aggregate)
{
  CgChanges changes = CG_CHANGE_DATA;

  if (aggregate->profile_set != self->profile_set)
    {
      take_profile_set (self, aggregate);
      changes = CG_CHANGE_ALL;
    }
  drop_results (self);
  self->aggregate = cg_aggregate_ref (aggregate);
  self->status = CG_STATUS_READY;
  cg_state_choose_metric (self);
  cg_state_renew_search (self);
  cg_state_renew_whole (self);

  for (CgPage page = 0; page < CG_N_PAGES; page++)
    self->pages[page] = cg_page_is_possible (page, aggregate);
  if (!self->pages[self->view_state->page])
    self->view_state->page = self->view_state->page == CG_PAGE_SOURCE  ? CG_PAGE_CALLS
                             : self->view_state->page == CG_PAGE_SIZES ? CG_PAGE_SUMMARY
                                                                       : CG_PAGE_FLAME_GRAPH;
  return changes | CG_CHANGE_PAGE;
}

static void
fail (CgState *self, const GError *error)
{
  const CgSources *sources = cg_pipeline_get_sources (self->pipeline);

  g_free (self->empty_path);
  self->empty_path =
      g_error_matches (error, CG_ERROR, CG_ERROR_EMPTY) && !cg_sources_is_comparison (sources)
          ? g_strdup (sources->paths[CG_AFTER][0])
          : NULL;
  if (self->status == CG_STATUS_LOADING)
    {
      cg_sources_copy (&self->failed_sources, sources);
      g_free (self->error);
      self->error = g_utf8_make_valid (error->message, -1);
      self->status = CG_STATUS_FAILED;
    }
  else
    {
      cg_query_free (self->view_state->query);
      self->view_state->query = cg_query_copy (self->aggregate->query);
      cg_state_tell (self, "%s", error->message);
    }
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  cg_state_notify (self, CG_CHANGE_STATUS | CG_CHANGE_QUERY);
}

static void
receive (gpointer owner, CgStage stage, CgRowSet *rows, const GError *error)
{
  CgState *self = owner;
  CgChanges changes = stage == CG_STAGE_TOP_DOWN ? CG_CHANGE_TOP_DOWN : CG_CHANGE_FUNCTIONS;

  if (rows == NULL)
    {
      fail (self, error);
      return;
    }
  if (stage == CG_STAGE_BOTTOM_UP)
    changes = take_aggregate (self, rows->aggregate);
  self->rows[stage] = cg_row_set_ref (rows);

  if (self->rows[CG_STAGE_TOP_DOWN] != NULL && self->rows[CG_STAGE_FUNCTIONS] != NULL)
    {
      g_clear_pointer (&self->pipeline, cg_pipeline_end);
      cg_state_want_names (self);
    }
  cg_state_notify (self, changes | CG_CHANGE_STATUS);
}

void
cg_state_follow (CgState *self, CgPipeline *pipeline, CgChanges changes)
{
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->pipeline = pipeline;
  cg_state_notify (self, changes | CG_CHANGE_STATUS);
  cg_pipeline_listen (pipeline, receive, self);
}

void
cg_state_adopt (CgState *self, CgPipeline *pipeline)
{
  drop_sources (&self->failed_sources);
  self->status = CG_STATUS_LOADING;
  cg_state_follow (self, pipeline, 0);
}

void
cg_state_open (CgState *self, const CgSources *sources, gboolean keeps_view_state)
{
  g_autoptr (CgQuery) query =
      keeps_view_state ? cg_query_copy (self->view_state->query) : cg_query_new ();

  cg_settings_fill_query (query);
  query->side = CG_NET;
  /* A range that becomes the base is first held against the time after it. */
  query->ranges[CG_BEFORE] = sources->compares_with_itself && self->sources.compares_with_itself
                                 ? query->ranges[CG_BEFORE]
                                 : query->ranges[CG_AFTER];
  if (sources->compares_with_itself && !self->sources.compares_with_itself)
    query->ranges[CG_AFTER] =
        query->ranges[CG_AFTER].until < self->profile_set->profiles[CG_AFTER]->duration
            ? (CgRange){ query->ranges[CG_AFTER].until, G_MAXINT64 }
            : CG_WHOLE_RANGE;
  query->normalizes &= cg_sources_is_comparison (sources);
  self->keeps_view_state = keeps_view_state;
  cg_state_adopt (self, cg_pipeline_load (sources, query));
}

static const CgSources *
get_sources_to_reload (const CgState *self)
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
cg_state_can_reload (const CgState *self)
{
  const CgSources *sources = get_sources_to_reload (self);

  return self->status != CG_STATUS_LOADING && can_read_again (sources->paths[CG_AFTER])
         && (sources->paths[CG_BEFORE] == NULL || sources->profiles[CG_BEFORE] != NULL
             || can_read_again (sources->paths[CG_BEFORE]));
}

void
cg_state_reload (CgState *self)
{
  CgSources sources = *get_sources_to_reload (self);

  sources.profiles[CG_AFTER] = NULL;
  /* A base with the same paths is what those files held before, and only memory still has that. */
  if (can_read_again (sources.paths[CG_BEFORE])
      && !g_strv_equal ((const char *const *) sources.paths[CG_BEFORE],
                        (const char *const *) sources.paths[CG_AFTER]))
    sources.profiles[CG_BEFORE] = NULL;
  cg_state_open (self, &sources, self->status == CG_STATUS_READY || self->keeps_view_state);
}

void
cg_state_cancel (CgState *self)
{
  drop_sources (&self->failed_sources);
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->status = self->aggregate != NULL ? CG_STATUS_READY : CG_STATUS_EMPTY;
  /* The load may have cut the last results short. */
  if (self->aggregate != NULL
      && (self->rows[CG_STAGE_TOP_DOWN] == NULL || self->rows[CG_STAGE_FUNCTIONS] == NULL
          || !cg_query_equal (self->view_state->query, self->aggregate->query)))
    cg_state_follow (self, cg_pipeline_requery (self->profile_set, self->view_state->query), 0);
  else
    cg_state_notify (self, CG_CHANGE_STATUS);
}

char *
cg_state_dup_name (const CgState *self, const CgAggregate *aggregate, CgFunctionId function)
{
  g_autofree char *name = self->shows_full_names
                              ? g_strdup (cg_aggregate_get_function (aggregate, function)->name)
                              : cg_names_dup (self->names, aggregate->profile_set, function);

  return cg_excerpt (name, CG_EXCERPT_NAME);
}

static void
read_settings (CgState *self, const char *key)
{
  CgViewState *view_state;

  if (key != NULL
      && (g_str_has_prefix (key, "window-") || g_str_equal (key, "recent-files")
          || g_str_equal (key, "panes") || g_str_equal (key, "version")))
    return;
  self->style = cg_settings_get_style ();
  self->shows_full_names = g_settings_get_boolean (cg_settings_get (), "full-names");
  view_state = cg_state_edit (self);
  cg_settings_fill_query (view_state->query);
  cg_state_shift (self, view_state);
  cg_state_notify (self, CG_CHANGE_LOOKS | CG_CHANGE_COLUMNS);
}

static void
cg_state_dispose (GObject *object)
{
  CgState *self = CG_STATE (object);

  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  self->status = CG_STATUS_EMPTY;
  drop_results (self);
  drop_profile_set (self);
  drop_sources (&self->failed_sources);
  G_OBJECT_CLASS (cg_state_parent_class)->dispose (object);
}

static void
cg_state_finalize (GObject *object)
{
  CgState *self = CG_STATE (object);

  cg_view_state_free (self->view_state);
  cg_vec_clear (&self->whole_totals);
  g_ptr_array_unref (self->history[CG_BACK]);
  g_ptr_array_unref (self->history[CG_FORWARD]);
  g_free (self->search_text);
  g_free (self->error);
  g_free (self->empty_path);
  G_OBJECT_CLASS (cg_state_parent_class)->finalize (object);
}

static void
cg_state_class_init (CgStateClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_state_dispose;
  G_OBJECT_CLASS (class)->finalize = cg_state_finalize;
  changed_signal = g_signal_new ("changed", CG_TYPE_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_UINT);
  message_signal = g_signal_new ("message", CG_TYPE_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
cg_state_init (CgState *self)
{
  self->view_state = cg_view_state_new ();
  self->history[CG_BACK] = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_view_state_free);
  self->history[CG_FORWARD] = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_view_state_free);
  g_signal_connect_object (cg_settings_get (), "changed", G_CALLBACK (read_settings), self,
                           G_CONNECT_SWAPPED);
  read_settings (self, NULL);
}

CgState *
cg_state_new (void)
{
  return g_object_new (CG_TYPE_STATE, NULL);
}
