/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/layout/cg-timeline.h"
#include "app/state/cg-excerpt.h"
#include "app/state/cg-settings.h"
#include "app/views/code/cg-code-view.h"
#include "app/views/load/cg-load-page.h"
#include "app/views/sidebar/cg-sidebar.h"
#include "app/views/start/cg-start-page.h"
#include "app/views/timeline/cg-timeline-view.h"
#include "app/widgets/cg-widgets.h"
#include "app/window/bars/cg-compare-bar.h"
#include "app/window/bars/cg-filter-bar.h"
#include "app/window/bars/cg-notices.h"
#include "app/window/bars/cg-search-bar.h"
#include "app/window/bars/cg-snapshot-bar.h"
#include "app/window/cg-window-private.h"

#define PROGRESS_DELAY_MS 300
#define NARROW_WIDTH 1050
#define STRIP_HEIGHT 48
#define TIMELINE_HEIGHT 230

G_DEFINE_FINAL_TYPE (CgWindow, cg_window, ADW_TYPE_APPLICATION_WINDOW)

void
cg_window_enable_actions (CgWindow *self, gboolean is_enabled, const char *const *names)
{
  for (; *names != NULL; names++)
    g_simple_action_set_enabled (
        G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), *names)), is_enabled);
}

void
cg_window_set_action_state (CgWindow *self, const char *name, GVariant *value)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), value);
}

/* Start, progress, failure or profile */

static void
show_content (CgWindow *self, GtkWidget *content)
{
  gboolean is_profile = content == self->profile;

  gtk_stack_set_visible_child (self->stack, content);
  /* A switcher that was only disabled would come back with an animation, in each frame of which the
   * whole page is laid out and painted anew. */
  adw_header_bar_set_title_widget (self->header_bar,
                                   is_profile ? GTK_WIDGET (self->switcher) : NULL);
  gtk_widget_set_visible (self->history_buttons, is_profile);
  gtk_widget_set_visible (self->search_button, is_profile);
  gtk_widget_set_visible (self->sidebar_button, is_profile);
}

/* Shows the start page or the load page, which is made on first use. */
static void
show_status_page (CgWindow *self, GType type)
{
  if (gtk_stack_get_child_by_name (self->stack, g_type_name (type)) == NULL)
    gtk_stack_add_named (self->stack, g_object_new (type, NULL), g_type_name (type));
  show_content (self, gtk_stack_get_child_by_name (self->stack, g_type_name (type)));
}

static gboolean
show_progress (gpointer data)
{
  CG_WINDOW (data)->delay_source = 0;
  show_status_page (data, CG_TYPE_LOAD_PAGE);
  return G_SOURCE_REMOVE;
}

static void
show_status (CgWindow *self)
{
  CgStatus status = cg_document_get_status (self->models->document);

  if (status != CG_STATUS_LOADING)
    g_clear_handle_id (&self->delay_source, g_source_remove);
  else
    cg_window_warm_up (self);
  if (status == CG_STATUS_LOADING && self->delay_source == 0)
    self->delay_source = g_timeout_add (PROGRESS_DELAY_MS, show_progress, self);
  else if (status == CG_STATUS_READY)
    show_content (self, self->profile);
  else if (status != CG_STATUS_LOADING)
    show_status_page (self, status == CG_STATUS_EMPTY ? CG_TYPE_START_PAGE : CG_TYPE_LOAD_PAGE);
}

/* Panes */

/* The summary says all that the sidebar would, and needs the room. */
static gboolean
page_takes_sidebar (const CgWindow *self)
{
  return cg_page_get_tab (cg_navigation_get_page (self->models->navigation)) != 0;
}

/* Whether a sidebar beside the page would leave it too little room. */
static gboolean
is_narrow (CgWindow *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height;

  if (width == 0)
    gtk_window_get_default_size (GTK_WINDOW (self), &width, &height);
  if (self->models != NULL && cg_navigation_get_page (self->models->navigation) == CG_PAGE_SOURCE)
    return width - CG_SIDEBAR_WIDTH < cg_code_view_get_wanted_width (GTK_WIDGET (self));
  return width < NARROW_WIDTH;
}

void
cg_window_show_sidebar (CgWindow *self)
{
  gboolean is_shown;

  self->is_narrow = is_narrow (self);
  is_shown = self->wants_sidebar[self->is_narrow] && page_takes_sidebar (self);

  cg_split_view_arrange (self->split_view, is_shown, self->is_narrow);
  cg_window_set_action_state (self, "sidebar", g_variant_new_boolean (is_shown));
  cg_window_enable_actions (self,
                            cg_document_get_status (self->models->document) == CG_STATUS_READY
                                && page_takes_sidebar (self),
                            CG_NAMES ("sidebar"));
}

/* A sidebar that lies over the page closes by itself, on a click beside it. */
static void
on_sidebar_dismissed (CgWindow *self)
{
  if (self->models == NULL || !self->is_narrow)
    return;
  self->wants_sidebar[TRUE] = FALSE;
  cg_window_show_sidebar (self);
}

static gboolean
adapt_to_width (gpointer data)
{
  CgWindow *self = data;

  self->fit_source = 0;

  cg_window_show_sidebar (self);
  return G_SOURCE_REMOVE;
}

static void
cg_window_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  CgWindow *self = CG_WINDOW (widget);

  GTK_WIDGET_CLASS (cg_window_parent_class)->size_allocate (widget, width, height, baseline);
  if (self->is_narrow != is_narrow (self) && self->fit_source == 0)
    self->fit_source = g_idle_add (adapt_to_width, self);
}

void
cg_window_open_timeline (CgWindow *self, gboolean is_open)
{
  gtk_paned_set_position (self->paned, is_open ? TIMELINE_HEIGHT : STRIP_HEIGHT);
}

/* The models */

static void
on_models_changed (CgWindow *self, CgChanges changes)
{
  const CgModels *models = self->models;

  if ((changes & CG_CHANGE_DATA) && cg_document_get_aggregate (models->document) != NULL)
    gtk_widget_set_visible (self->timeline,
                            cg_timeline_is_possible (cg_document_get_aggregate (models->document)));
  if (changes & (CG_CHANGE_STATUS | CG_CHANGE_PAGE | CG_CHANGE_QUERY))
    {
      cg_window_query_update (self);
      cg_window_files_update (self);
      cg_window_runs_update (self);
      cg_window_show_sidebar (self);
    }
  if (changes & CG_CHANGE_STATUS)
    show_status (self);
}

static void
on_message (CgWindow *self, const char *message)
{
  g_autofree char *excerpt = cg_excerpt (message, CG_EXCERPT_NAME);
  g_autofree char *markup = g_markup_escape_text (excerpt, -1);

  if (self->toast != NULL)
    adw_toast_dismiss (self->toast);
  g_set_weak_pointer (&self->toast, adw_toast_new (markup));
  adw_toast_set_timeout (self->toast, strlen (message) > 40 ? 8 : 2);
  adw_toast_overlay_add_toast (self->toasts, self->toast);
}

static void
on_style_changed (CgWindow *self)
{
  if (self->models != NULL)
    cg_document_restyle (self->models->document);
}

static void
cg_window_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (cg_window_parent_class)->map (widget);
  on_models_changed (CG_WINDOW (widget), CG_CHANGE_STATUS);
}

static gboolean
cg_window_close_request (GtkWindow *window)
{
  GSettings *settings = cg_settings_get ();
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (settings, "window-maximized", gtk_window_is_maximized (window));
  g_settings_set_boolean (settings, "window-sidebar", CG_WINDOW (window)->wants_sidebar[FALSE]);
  return GTK_WINDOW_CLASS (cg_window_parent_class)->close_request (window);
}

static void
cg_window_dispose (GObject *object)
{
  CgWindow *self = CG_WINDOW (object);
  g_autoptr (CgModels) models = g_steal_pointer (&self->models);

  cg_job_cancel (&self->editor_job);
  g_clear_handle_id (&self->delay_source, g_source_remove);
  g_clear_handle_id (&self->fit_source, g_source_remove);
  g_clear_handle_id (&self->warm_up_source, g_source_remove);
  g_clear_weak_pointer (&self->toast);
  cg_recording_order_clear (&self->order);
  g_clear_pointer (&self->orders, g_hash_table_unref);
  g_clear_pointer (&self->previous_recording, g_free);
  if (models != NULL)
    cg_models_stop_observing (models, self);
  G_OBJECT_CLASS (cg_window_parent_class)->dispose (object);
  cg_view_provide_models (GTK_WIDGET (self), NULL);
  if (models != NULL)
    cg_models_close (models);
}

static void
cg_window_class_init (CgWindowClass *class)
{
  const GType parts[] = { CG_TYPE_NOTICES,    CG_TYPE_COMPARE_BAR, CG_TYPE_SNAPSHOT_BAR,
                          CG_TYPE_FILTER_BAR, CG_TYPE_SEARCH_BAR,  CG_TYPE_TIMELINE_VIEW,
                          CG_TYPE_PAGES,      CG_TYPE_SIDEBAR,     CG_TYPE_SPLIT_VIEW };

  G_OBJECT_CLASS (class)->dispose = cg_window_dispose;
  GTK_WIDGET_CLASS (class)->map = cg_window_map;
  GTK_WIDGET_CLASS (class)->size_allocate = cg_window_size_allocate;
  GTK_WINDOW_CLASS (class)->close_request = cg_window_close_request;
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    g_type_ensure (parts[i]);
  cg_view_class_set_template (class, "window/cg-window");
  CG_BIND (class, CgWindow, toasts);
  CG_BIND (class, CgWindow, header_bar);
  CG_BIND (class, CgWindow, open_button);
  CG_BIND (class, CgWindow, history_buttons);
  CG_BIND (class, CgWindow, switcher);
  CG_BIND (class, CgWindow, menu_button);
  CG_BIND (class, CgWindow, recordings_menu);
  CG_BIND (class, CgWindow, sidebar_button);
  CG_BIND (class, CgWindow, search_button);
  CG_BIND (class, CgWindow, stack);
  CG_BIND (class, CgWindow, profile);
  CG_BIND (class, CgWindow, filter_bar);
  CG_BIND (class, CgWindow, search_bar);
  CG_BIND (class, CgWindow, paned);
  CG_BIND (class, CgWindow, timeline);
  CG_BIND (class, CgWindow, split_view);
  CG_BIND (class, CgWindow, pages);
  CG_BIND (class, CgWindow, switcher_bar);
  CG_BIND (class, CgWindow, blank);
  CG_BIND_CALLBACK (class, on_sidebar_dismissed);
}

static void
cg_window_init (CgWindow *self)
{
  GSettings *settings = cg_settings_get ();
  int width, height;

  gtk_widget_init_template (GTK_WIDGET (self));
  cg_widget_name_inner_control (self->open_button, _ ("Recent Files"));

  self->models = cg_models_new ();
  cg_view_provide_models (GTK_WIDGET (self), self->models);
  cg_models_observe (self->models, G_CALLBACK (on_models_changed), self);
  g_object_bind_property (self->models->document, "title", self, "title", G_BINDING_DEFAULT);
  g_signal_connect_swapped (self->models->document, "message", G_CALLBACK (on_message), self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify",
                           G_CALLBACK (on_style_changed), self, G_CONNECT_SWAPPED);

  g_object_bind_property (self, "title", self->switcher, "title", G_BINDING_SYNC_CREATE);
  adw_view_switcher_title_set_stack (self->switcher, cg_pages_get_stack (self->pages));
  adw_view_switcher_bar_set_stack (self->switcher_bar, cg_pages_get_stack (self->pages));
  cg_search_bar_set_button (self->search_bar, self->search_button);
  cg_filter_bar_stand_in_for_title (self->filter_bar, self->switcher);

  g_settings_get (settings, "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), width, height);
  if (g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));

  self->wants_sidebar[FALSE] = g_settings_get_boolean (settings, "window-sidebar");

  cg_window_files_init (self);
  cg_window_runs_init (self);
  cg_window_record_init (self);
  cg_window_drop_init (self);
  cg_window_focus_init (self);
  cg_window_query_init (self);
  cg_window_selection_init (self);
  cg_window_commands_init (self);
  show_content (self, self->blank);
}

CgWindow *
cg_window_new (GtkApplication *application)
{
  return g_object_new (CG_TYPE_WINDOW, "application", application, NULL);
}

CgModels *
cg_window_get_models (CgWindow *self)
{
  return self->models;
}
