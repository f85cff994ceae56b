/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-navigation.h"

#include "app/state/cg-places.h"
#include "app/state/cg-request.h"
#include "app/state/cg-settings.h"
#include "app/state/cg-view-state-variant.h"
#include "jobs/cg-job.h"

#define MAX_HISTORY 100

enum
{
  BACK,
  FORWARD,
};

struct _CgNavigation
{
  GObject parent_instance;

  CgDocument *document;
  CgViewState *view_state;
  CgProfileSet *profile_set; /* what the view state's function ids refer to, or NULL */
  gboolean keeps_view_state; /* whether the view state is to survive the latest load */
  gboolean is_pinned;        /* The command line has chosen the view of the first files. */
  char *place_name;          /* to store the view state under, or NULL */
  guint recall_source;
  gboolean recalls_comparison; /* of the profile with itself */
  GPtrArray *history[2];       /* back and forward; view states as variants, the nearest last */
  gboolean is_by_detail;
  CgRowSum *sum;
  CgDetails *details;
  CgJobSlot details_job;
};

G_DEFINE_FINAL_TYPE (CgNavigation, cg_navigation, G_TYPE_OBJECT)

static guint changed_signal;
static GParamSpec *history_properties[2];

static void
notify_history (CgNavigation *self)
{
  g_object_notify_by_pspec (G_OBJECT (self), history_properties[BACK]);
  g_object_notify_by_pspec (G_OBJECT (self), history_properties[FORWARD]);
}

/* The selection's details */

typedef struct
{
  CgRequest common;
  CgRowSet *top_down;
  guint32 stack_rank;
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
                         &request->path, ((DetailsRequest *) data)->stack_rank, request->metric,
                         &request->search, cancellable);
}

static void
deliver_details (gpointer owner, gpointer details, const GError *error)
{
  CG_NAVIGATION (owner)->details = details;
  g_signal_emit (owner, changed_signal, 0, CG_CHANGE_DETAILS);
}

static const CgJobKind details_job = { run_details, details_request_clear,
                                       (GDestroyNotify) cg_details_free, deliver_details };

static void
drop_details (CgNavigation *self)
{
  cg_job_cancel (&self->details_job);
  cg_job_clear (&self->details, cg_details_free);
}

static void
renew_details (CgNavigation *self)
{
  CgRowSet *functions = cg_document_get_rows (self->document, CG_STAGE_FUNCTIONS);
  CgRowSet *top_down = cg_document_get_rows (self->document, CG_STAGE_TOP_DOWN);
  const CgSelection *selection = &self->view_state->selection;
  DetailsRequest request;

  drop_details (self);
  if (functions == NULL || top_down == NULL || selection->function == CG_NONE)
    return;
  request = (DetailsRequest){ { cg_aggregate_ref (functions->aggregate), cg_row_set_ref (functions),
                                selection->function, cg_navigation_get_metric (self) },
                              cg_row_set_ref (top_down),
                              selection->stack_rank };
  cg_ids_assign (&request.common.path, cg_selection_get_path (selection, CG_TOP_DOWN));
  request.common.search = cg_document_dup_code_search (self->document);
  cg_job_start (&self->details_job, &details_job, self, &request);
}

/* Following the document */

static void
adopt_query (CgNavigation *self)
{
  cg_query_free (self->view_state->query);
  self->view_state->query = cg_query_copy (cg_document_get_aggregate (self->document)->query);
}

static GVariant *
pack_view_state (const CgNavigation *self)
{
  return g_variant_ref_sink (cg_view_state_to_variant (self->view_state, self->profile_set));
}

static void
store_place (CgNavigation *self)
{
  g_autofree char *name = g_steal_pointer (&self->place_name);
  g_autoptr (GVariant) packed = name != NULL ? pack_view_state (self) : NULL;

  if (name != NULL)
    cg_places_store_view (name, packed);
}

/* Where the user was when these files were last open, or else when they were saved; or NULL. */
static CgViewState *
recall_place (CgNavigation *self, const CgProfileSet *profile_set)
{
  g_autoptr (GVariant) stored =
      self->place_name != NULL ? cg_places_load_view (self->place_name) : NULL;
  GVariant *packed = stored ?: profile_set->profiles[CG_AFTER]->saved_view;
  CgViewState *view_state =
      packed != NULL ? cg_view_state_from_variant (packed, profile_set) : NULL;

  if (view_state == NULL)
    return NULL;
  cg_settings_fill_query (view_state->query);
  self->recalls_comparison = profile_set->profiles[CG_BEFORE] == NULL
                             && cg_view_state_variant_compares_with_itself (packed);
  if (self->recalls_comparison)
    return view_state;
  /* The view may have been left in a comparison that is not open now. */
  if (profile_set->profiles[CG_BEFORE] == NULL)
    {
      view_state->query->side = CG_NET;
      view_state->query->normalizes = FALSE;
      view_state->query->snapshots[CG_BEFORE] = CG_NONE;
    }
  view_state->query->ranges[CG_BEFORE] = view_state->query->ranges[CG_AFTER];
  return view_state;
}

static gboolean
ask_for_recalled_query (gpointer data)
{
  CgNavigation *self = data;
  CgSources sources = *cg_document_get_sources (self->document);

  self->recall_source = 0;
  if (self->recalls_comparison)
    {
      sources.compares_with_itself = self->keeps_view_state = TRUE;
      cg_document_load (self->document, cg_pipeline_load (&sources, self->view_state->query));
      return G_SOURCE_REMOVE;
    }
  cg_document_set_query (self->document, self->view_state->query);
  g_signal_emit (self, changed_signal, 0, CG_CHANGE_QUERY | CG_CHANGE_STATUS);
  return G_SOURCE_REMOVE;
}

/* Carries the view state over to @profile_set, or else returns to where the user was in it. */
static void
enter_profile_set (CgNavigation *self, CgProfileSet *profile_set)
{
  gboolean has_grown = cg_document_has_grown (self->document);
  gboolean keeps =
      self->keeps_view_state || has_grown || (self->profile_set == NULL && self->is_pinned);
  g_autoptr (GVariant) kept = keeps ? pack_view_state (self) : NULL;
  CgViewState *recalled;

  if (!has_grown)
    store_place (self);
  g_free (self->place_name);
  self->place_name = cg_places_name_view (cg_document_get_sources (self->document));
  recalled = keeps ? NULL : recall_place (self, profile_set);
  cg_view_state_free (self->view_state);
  self->view_state = keeps ? cg_view_state_from_variant (kept, profile_set) : recalled ?: cg_view_state_new ();
  self->view_state->call_track = CG_NONE;
  /* The document is still announcing its results, so it is asked for others only after that. */
  g_clear_handle_id (&self->recall_source, g_source_remove);
  if (recalled != NULL
      && !cg_query_equal (recalled->query, cg_document_get_aggregate (self->document)->query))
    self->recall_source = g_idle_add_full (G_PRIORITY_HIGH, ask_for_recalled_query, self, NULL);
  else
    adopt_query (self);
  cg_job_clear (&self->profile_set, cg_profile_set_unref);
  self->profile_set = cg_profile_set_ref (profile_set);
  for (guint way = BACK; way <= FORWARD && !has_grown; way++)
    g_ptr_array_set_size (self->history[way], 0);
}

/* Returns the page to show in place of one that has nothing to show. */
static CgPage
find_substitute (CgPage page)
{
  if (page == CG_PAGE_SOURCE)
    return CG_PAGE_CALLS;
  return page == CG_PAGE_SIZES ? CG_PAGE_SUMMARY : CG_PAGE_FLAME_GRAPH;
}

/* This emits no "changed" of its own. The views receive the document's signal next, and that covers
 * all that changes here. */
static void
on_document_changed (CgNavigation *self, CgChanges changes)
{
  if (changes & CG_CHANGE_PROFILE_SET)
    enter_profile_set (self, cg_document_get_profile_set (self->document));
  if ((changes & CG_CHANGE_DATA) && !cg_navigation_has_page (self, self->view_state->page))
    self->view_state->page = find_substitute (self->view_state->page);
  if (changes & (CG_CHANGE_DATA | CG_CHANGE_TOP_DOWN | CG_CHANGE_FUNCTIONS))
    renew_details (self);
  if (changes & CG_CHANGE_STATUS)
    notify_history (self);
}

static void
on_query_refused (CgNavigation *self)
{
  adopt_query (self);
  g_signal_emit (self, changed_signal, 0, CG_CHANGE_QUERY);
}

static void
on_settings_changed (CgNavigation *self, const char *key)
{
  CgViewState *view_state;

  if (!cg_settings_is_preference (key))
    return;
  view_state = cg_navigation_edit (self);
  cg_settings_fill_query (view_state->query);
  cg_navigation_shift (self, view_state);
}

/* Opening */

void
cg_navigation_open (CgNavigation *self, const CgSources *sources, gboolean keeps_view_state)
{
  g_autoptr (CgQuery) query =
      keeps_view_state ? cg_query_copy (self->view_state->query) : cg_query_new ();
  gboolean compared_with_itself = cg_document_get_sources (self->document)->compares_with_itself;
  CgRange *ranges = query->ranges;
  CgSources wanted = *sources;

  /* The folders that the user has named hold for as long as the profile stays open. */
  if (keeps_view_state && wanted.binaries.folders == NULL && wanted.binaries.sysroot == NULL)
    wanted.binaries = cg_document_get_sources (self->document)->binaries;
  if (keeps_view_state && wanted.source_folders == NULL)
    wanted.source_folders = cg_document_get_sources (self->document)->source_folders;
  /* So does the answer to what several files are. */
  if (keeps_view_state && wanted.kind == CG_FILES_UNSAID)
    wanted.kind = cg_document_get_sources (self->document)->kind;
  wanted.is_by_detail = self->is_by_detail;
  if (compared_with_itself && !sources->compares_with_itself)
    query->snapshots[CG_BEFORE] = CG_NONE;
  cg_settings_fill_query (query);
  query->side = CG_NET;
  query->normalizes &= cg_sources_is_comparison (sources);
  if (!sources->compares_with_itself || !compared_with_itself)
    ranges[CG_BEFORE] = ranges[CG_AFTER];
  /* When a range becomes the base, it is compared with the time after it. If it reaches the end, it
   * is compared with the whole recording. */
  if (sources->compares_with_itself && !compared_with_itself)
    ranges[CG_AFTER] = ranges[CG_AFTER].until < self->profile_set->profiles[CG_AFTER]->duration
                           ? (CgRange){ ranges[CG_AFTER].until, G_MAXINT64 }
                           : CG_WHOLE_RANGE;
  self->keeps_view_state = keeps_view_state;
  cg_document_load (self->document, cg_pipeline_load (&wanted, query));
}

void
cg_navigation_pin_view (CgNavigation *self)
{
  self->is_pinned = TRUE;
}

GVariant *
cg_navigation_pack_view (const CgNavigation *self)
{
  return pack_view_state (self);
}

void
cg_navigation_reload (CgNavigation *self)
{
  CgSources sources = cg_document_plan_reload (self->document);

  cg_navigation_open (self, &sources,
                      cg_document_get_status (self->document) == CG_STATUS_READY
                          || self->keeps_view_state);
}

void
cg_navigation_set_by_detail (CgNavigation *self, gboolean is_by_detail)
{
  CgSources sources = *cg_document_get_sources (self->document);

  self->is_by_detail = is_by_detail;
  sources.profiles[CG_AFTER] = sources.profiles[CG_BEFORE] = NULL;
  cg_navigation_open (self, &sources, TRUE);
}

/* Moving */

/* Takes @view_state. */
static void
move (CgNavigation *self, CgViewState *view_state)
{
  CgChanges changes = cg_view_state_compare (self->view_state, view_state);

  cg_view_state_free (self->view_state);
  self->view_state = view_state;
  if (changes & (CG_CHANGE_METRIC | CG_CHANGE_SELECTION))
    renew_details (self);
  if (changes & CG_CHANGE_QUERY)
    {
      cg_document_set_query (self->document, view_state->query);
      changes |= CG_CHANGE_STATUS;
    }
  if (changes != 0)
    g_signal_emit (self, changed_signal, 0, changes);
}

static void
remember (CgNavigation *self, GPtrArray *history)
{
  if (history->len == MAX_HISTORY)
    g_ptr_array_remove_index (history, 0);
  g_ptr_array_add (history, pack_view_state (self));
  notify_history (self);
}

void
cg_navigation_shift (CgNavigation *self, CgViewState *view_state)
{
  move (self, view_state);
}

void
cg_navigation_go (CgNavigation *self, CgViewState *view_state)
{
  if (cg_view_state_compare (self->view_state, view_state) != 0)
    {
      g_ptr_array_set_size (self->history[FORWARD], 0);
      remember (self, self->history[BACK]);
    }
  move (self, view_state);
}

static gboolean
can_travel (const CgNavigation *self, gboolean is_forward)
{
  return cg_document_get_status (self->document) == CG_STATUS_READY
         && self->history[is_forward]->len > 0;
}

void
cg_navigation_travel (CgNavigation *self, gboolean is_forward)
{
  GPtrArray *history = self->history[is_forward];
  g_autoptr (GVariant) packed = NULL;
  CgViewState *view_state;

  if (!can_travel (self, is_forward))
    return;
  packed = g_ptr_array_steal_index (history, history->len - 1);
  view_state = cg_view_state_from_variant (packed, self->profile_set);
  cg_settings_fill_query (view_state->query);
  remember (self, self->history[!is_forward]);
  move (self, view_state);
}

CgViewState *
cg_navigation_edit (const CgNavigation *self)
{
  return cg_view_state_copy (self->view_state);
}

void
cg_navigation_select (CgNavigation *self, CgFunctionId function, const CgIds *path,
                      CgDirection direction)
{
  CgViewState *view_state = cg_navigation_edit (self);

  cg_view_state_select (view_state, function);
  cg_ids_assign (&view_state->selection.path, path);
  view_state->selection.direction = direction;
  cg_navigation_shift (self, view_state);
}

void
cg_navigation_show (CgNavigation *self, CgPage page)
{
  CgViewState *view_state = cg_navigation_edit (self);

  if (cg_navigation_has_page (self, page))
    view_state->page = page;
  cg_navigation_go (self, view_state);
}

void
cg_navigation_visit (CgNavigation *self, CgFunctionId function)
{
  CgViewState *view_state = cg_navigation_edit (self);

  if (function != view_state->selection.function || view_state->selection.is_cycle)
    cg_view_state_select (view_state, function);
  view_state->page = CG_PAGE_CALLS;
  cg_navigation_go (self, view_state);
}

static CgSide
get_explored_side (const CgNavigation *self)
{
  return self->view_state->query->side == CG_BEFORE ? CG_BEFORE : CG_AFTER;
}

void
cg_navigation_set_range (CgNavigation *self, CgRange range)
{
  CgViewState *view_state = cg_navigation_edit (self);

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    if (side == get_explored_side (self)
        || !cg_document_get_sources (self->document)->compares_with_itself)
      view_state->query->ranges[side] = range;
  view_state->time_zoom = (CgRange){ 0, 0 };
  cg_navigation_go (self, view_state);
}

void
cg_navigation_set_sum (CgNavigation *self, CgRowSum *sum)
{
  if (sum == NULL && self->sum == NULL)
    return;
  cg_job_clear (&self->sum, cg_row_sum_free);
  self->sum = sum;
  g_signal_emit (self, changed_signal, 0, CG_CHANGE_SUM);
}

/* Getters */

const CgRowSum *
cg_navigation_get_sum (const CgNavigation *self)
{
  return self->sum;
}

const CgViewState *
cg_navigation_get_view_state (const CgNavigation *self)
{
  return self->view_state;
}

CgPage
cg_navigation_get_page (const CgNavigation *self)
{
  return self->view_state->page;
}

const CgQuery *
cg_navigation_get_query (const CgNavigation *self)
{
  return self->view_state->query;
}

const CgSelection *
cg_navigation_get_selection (const CgNavigation *self)
{
  return &self->view_state->selection;
}

CgRange
cg_navigation_get_range (const CgNavigation *self)
{
  return self->view_state->query->ranges[get_explored_side (self)];
}

const CgDetails *
cg_navigation_get_details (const CgNavigation *self)
{
  return self->details;
}

guint
cg_navigation_get_metric (const CgNavigation *self)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (self->document);
  guint metric;

  if (aggregate == NULL)
    return 0;
  metric = self->view_state->metric != NULL
               ? cg_metrics_find (&aggregate->metrics, self->view_state->metric)
               : CG_NONE;
  return metric != CG_NONE ? metric : aggregate->metrics.preferred;
}

const CgMetric *
cg_navigation_describe_metric (const CgNavigation *self)
{
  return cg_aggregate_get_metric (cg_document_get_aggregate (self->document),
                                  cg_navigation_get_metric (self));
}

gboolean
cg_navigation_has_page (const CgNavigation *self, CgPage page)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (self->document);

  return aggregate != NULL && cg_page_is_possible (page, aggregate);
}

/* The object */

static void
cg_navigation_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value,
                       can_travel (CG_NAVIGATION (object), spec == history_properties[FORWARD]));
}

static void
cg_navigation_dispose (GObject *object)
{
  store_place (CG_NAVIGATION (object));
  g_clear_handle_id (&CG_NAVIGATION (object)->recall_source, g_source_remove);
  drop_details (CG_NAVIGATION (object));
  cg_job_clear (&CG_NAVIGATION (object)->sum, cg_row_sum_free);
  cg_job_clear (&CG_NAVIGATION (object)->profile_set, cg_profile_set_unref);
  G_OBJECT_CLASS (cg_navigation_parent_class)->dispose (object);
}

static void
cg_navigation_finalize (GObject *object)
{
  CgNavigation *self = CG_NAVIGATION (object);

  cg_view_state_free (self->view_state);
  g_ptr_array_unref (self->history[BACK]);
  g_ptr_array_unref (self->history[FORWARD]);
  g_object_unref (self->document);
  G_OBJECT_CLASS (cg_navigation_parent_class)->finalize (object);
}

static void
cg_navigation_class_init (CgNavigationClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);

  object_class->dispose = cg_navigation_dispose;
  object_class->finalize = cg_navigation_finalize;
  object_class->get_property = cg_navigation_get_property;
  history_properties[BACK] =
      g_param_spec_boolean ("can-go-back", NULL, NULL, FALSE, G_PARAM_READABLE);
  history_properties[FORWARD] =
      g_param_spec_boolean ("can-go-forward", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, history_properties[BACK]);
  g_object_class_install_property (object_class, 2, history_properties[FORWARD]);
  changed_signal = g_signal_new ("changed", CG_TYPE_NAVIGATION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
cg_navigation_init (CgNavigation *self)
{
  self->is_by_detail = TRUE;
  self->view_state = cg_view_state_new ();
  cg_settings_fill_query (self->view_state->query);
  self->history[BACK] = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  self->history[FORWARD] = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
}

CgNavigation *
cg_navigation_new (CgDocument *document)
{
  CgNavigation *self = g_object_new (CG_TYPE_NAVIGATION, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "query-refused", G_CALLBACK (on_query_refused), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (cg_settings_get (), "changed", G_CALLBACK (on_settings_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}
