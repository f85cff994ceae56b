/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/calls/cg-calls-page.h"

#include "analysis/findings/cg-hottest-code.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-groups.h"
#include "app/state/cg-models.h"
#include "app/state/cg-settings.h"
#include "app/views/calls/cg-callers-callees-view.h"
#include "app/views/code/cg-code-view.h"
#include "app/views/graph/cg-graph-view.h"
#include "app/widgets/cg-split-view.h"
#include "app/widgets/cg-widgets.h"
#include "app/widgets/drawing/cg-name-label.h"
#include "app/widgets/table/cg-table.h"

#define GROUP_CYCLES (CG_GROUP_CLASS + 1)

struct _CgCallsPage
{
  CgView parent_instance;

  GtkPaned *paned;
  GtkDropDown *grouping;
  CgTable *table;
  CgNameLabel *title;
  GtkWidget *cycle_button;
  GtkToggleButton *list_button;
  GtkWidget *relative_button;
  GtkStack *stack;
  gboolean has_folded_list; /* for the sake of the code, and not because the user has asked */
  CgJobSlot job;
  CgJobSlot choice_job;
  guint code_source; /* prepares the Code page */
};

G_DEFINE_FINAL_TYPE (CgCallsPage, cg_calls_page, CG_TYPE_VIEW)

typedef struct
{
  CgRequest common;
  guint grouping;
} Request;

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const Request *request = data;

  return request->grouping == GROUP_CYCLES
             ? cg_cycles_new (request->common.rows, request->common.metric)
             : cg_groups_new (request->common.rows, request->grouping, cancellable);
}

static void
deliver (gpointer owner, gpointer rows, const GError *error)
{
  cg_table_set_rows (((CgCallsPage *) owner)->table, rows);
  cg_row_set_unref (rows);
}

static const CgJobKind job = { run, cg_request_clear, (GDestroyNotify) cg_row_set_unref, deliver };

static void
regroup (CgCallsPage *self)
{
  CgModels *models = cg_view_get_models (self);
  guint grouping = gtk_drop_down_get_selected (self->grouping);
  CgRowSet *functions =
      models != NULL ? cg_document_get_rows (models->document, CG_STAGE_FUNCTIONS) : NULL;

  if (functions == NULL)
    return;
  cg_job_cancel (&self->job);
  cg_table_set_texts (self->table, _ ("All Functions"),
                      grouping == GROUP_CYCLES ? _ ("No functions call each other in a cycle")
                                               : NULL);
  if (grouping == CG_GROUP_NONE)
    cg_table_set_rows (self->table, functions);
  else
    cg_job_start (&self->job, &job, self,
                  (&(Request){ cg_models_new_request (models, functions), grouping }));
}

static gpointer
find_hottest (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;
  CgFunctionId function = cg_hottest_code_find (request->rows, request->metric, &request->search);

  return g_memdup2 (&function, sizeof function);
}

static void
deliver_hottest (gpointer self, gpointer result, const GError *error)
{
  g_autofree CgFunctionId *function = result;

  if (*function != CG_NONE)
    cg_navigation_select (cg_view_get_models (self)->navigation, *function, NULL, CG_TOP_DOWN);
}

static const CgJobKind choice_job = { find_hottest, cg_request_clear, g_free, deliver_hottest };

/* The first row is mostly a root, which has no callers and no source. Until the user has chosen,
 * the page shows their own hottest function. */
static void
choose_function (CgCallsPage *self, const CgModels *models)
{
  const CgSelection *selection = cg_navigation_get_selection (models->navigation);
  CgRowSet *functions = cg_document_get_rows (models->document, CG_STAGE_FUNCTIONS);
  CgRequest request;

  cg_job_cancel (&self->choice_job);
  if (functions == NULL || (selection->function != CG_NONE && !selection->is_automatic))
    return;
  request = cg_models_new_request (models, functions);
  request.search = cg_document_dup_code_search (models->document);
  cg_job_start (&self->choice_job, &choice_job, self, &request);
}

static void
show_cycle (CgCallsPage *self)
{
  CgViewState *view_state = cg_navigation_edit (cg_view_get_models (self)->navigation);

  view_state->selection.is_cycle = TRUE;
  view_state->page = CG_PAGE_CALLS;
  cg_navigation_go (cg_view_get_models (self)->navigation, view_state);
}

static void
show_title (CgCallsPage *self, const CgModels *models)
{
  const CgSelection *selection = cg_navigation_get_selection (models->navigation);
  CgRowSet *functions = cg_document_get_rows (models->document, CG_STAGE_FUNCTIONS);
  guint32 row = functions != NULL ? cg_row_set_find (functions, selection->function) : CG_NONE;
  g_autofree char *name =
      selection->function != CG_NONE ? cg_document_dup_name (
          models->document, cg_document_get_aggregate (models->document), selection->function)
                                     : g_strdup ("");
  g_autofree char *title =
      selection->is_cycle ? g_strdup_printf (_ ("Cycle through %s"), name) : g_strdup (name);

  cg_name_label_set (self->title, title, TRUE);
  gtk_widget_set_visible (self->cycle_button, row != CG_NONE
                                                  && (functions->flags[row] & CG_ROW_IN_CYCLE)
                                                  && !selection->is_cycle);
}

static void show_mode (CgCallsPage *self, CgPage page);

static gboolean
prepare_code (gpointer data)
{
  CgCallsPage *self = data;

  if (!cg_code_view_prepare ())
    return G_SOURCE_CONTINUE;
  self->code_source = 0;
  if (cg_navigation_get_page (cg_view_get_models (self)->navigation) == CG_PAGE_SOURCE)
    {
      gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;

      show_mode (self, CG_PAGE_SOURCE);
      if (had_focus)
        cg_view_command (GTK_WIDGET (self->stack), CG_COMMAND_FOCUS);
    }
  return G_SOURCE_REMOVE;
}

static void
show_mode (CgCallsPage *self, CgPage page)
{
  if (page == CG_PAGE_SOURCE && (self->code_source != 0 || !cg_code_view_prepare ()))
    {
      self->code_source = self->code_source
                              ?: g_idle_add_full (cg_priority_take_turn (G_PRIORITY_DEFAULT_IDLE),
                                                  prepare_code, self, NULL);
      return;
    }
  if (gtk_stack_get_child_by_name (self->stack, cg_page_get_name (page)) == NULL)
    gtk_stack_add_named (self->stack,
                         g_object_new (page == CG_PAGE_SOURCE       ? CG_TYPE_CODE_VIEW
                                       : page == CG_PAGE_CALL_GRAPH ? CG_TYPE_GRAPH_VIEW
                                                                    : CG_TYPE_CALLERS_CALLEES_VIEW,
                                       NULL),
                         cg_page_get_name (page));
  gtk_stack_set_visible_child_name (self->stack, cg_page_get_name (page));
}

/* The list gives way to code that would be cramped beside it, and returns with the next page. */
static void
make_room (CgCallsPage *self, CgPage page)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
  int width = gtk_widget_get_width (GTK_WIDGET (window));
  int height;

  if (width == 0)
    gtk_window_get_default_size (window, &width, &height);
  if (page != CG_PAGE_SOURCE && self->has_folded_list)
    {
      self->has_folded_list = FALSE;
      gtk_toggle_button_set_active (self->list_button, TRUE);
    }
  else if (page == CG_PAGE_SOURCE && gtk_toggle_button_get_active (self->list_button)
           && width - gtk_paned_get_position (self->paned) - CG_SIDEBAR_WIDTH
                  < cg_code_view_get_wanted_width (GTK_WIDGET (self)))
    {
      self->has_folded_list = TRUE;
      gtk_toggle_button_set_active (self->list_button, FALSE);
    }
}

/* The stored position may come from a wider window, so it is limited to leave room for the selected
 * function's pane. */
static void
restore_divider (CgCallsPage *self, const CgModels *models)
{
  g_autoptr (GVariant) position = cg_settings_lookup (
      "panes", cg_document_get_aggregate (models->document)->sides[0].profile->format);
  int width = gtk_widget_get_width (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self)))) ?: 1000;

  gtk_paned_set_position (
      self->paned, MIN (position != NULL ? g_variant_get_int32 (position) : MAX (width, 1000) * 0.4,
                        width * 0.55));
}

static void
cg_calls_page_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgCallsPage *self = CG_CALLS_PAGE (view);
  CgPage page = cg_navigation_get_page (models->navigation);

  if ((changes & CG_CHANGE_PROFILE_SET) && !cg_document_has_grown (models->document))
    restore_divider (self, models);
  if ((changes & CG_CHANGE_SELECTION) && cg_navigation_get_selection (models->navigation)->is_cycle)
    gtk_drop_down_set_selected (self->grouping, GROUP_CYCLES);
  if ((changes & CG_CHANGE_FUNCTIONS)
      || ((changes & CG_CHANGE_METRIC)
          && gtk_drop_down_get_selected (self->grouping) == GROUP_CYCLES))
    regroup (self);
  if (changes & (CG_CHANGE_SELECTION | CG_CHANGE_FUNCTIONS | CG_CHANGE_LOOKS))
    show_title (self, models);
  if (changes & (CG_CHANGE_SELECTION | CG_CHANGE_FUNCTIONS | CG_CHANGE_PAGE))
    choose_function (self, models);
  if (page >= CG_PAGE_CALLS && page <= CG_PAGE_CALL_GRAPH)
    show_mode (self, page);
  if (changes & CG_CHANGE_PAGE)
    make_room (self, page);
  gtk_widget_set_visible (
      self->relative_button,
      page == CG_PAGE_CALLS
          && !cg_aggregate_is_comparison (cg_document_get_aggregate (models->document)));
  if (changes & CG_CHANGE_PROFILE_SET)
    cg_stack_remove_hidden (self->stack);
}

static void
cg_calls_page_unmap (GtkWidget *widget)
{
  const CgModels *models = cg_view_get_models (widget);
  const CgAggregate *aggregate = cg_document_get_aggregate (models->document);

  cg_job_cancel (&CG_CALLS_PAGE (widget)->choice_job);
  if (aggregate != NULL)
    cg_settings_store (
        "panes", aggregate->sides[0].profile->format,
        g_variant_new_int32 (gtk_paned_get_position (CG_CALLS_PAGE (widget)->paned)));
  GTK_WIDGET_CLASS (cg_calls_page_parent_class)->unmap (widget);
}

static void
cg_calls_page_dispose (GObject *object)
{
  g_clear_handle_id (&CG_CALLS_PAGE (object)->code_source, g_source_remove);
  cg_job_cancel (&CG_CALLS_PAGE (object)->job);
  cg_job_cancel (&CG_CALLS_PAGE (object)->choice_job);
  G_OBJECT_CLASS (cg_calls_page_parent_class)->dispose (object);
}

static void
cg_calls_page_class_init (CgCallsPageClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_calls_page_dispose;
  GTK_WIDGET_CLASS (class)->unmap = cg_calls_page_unmap;
  CG_VIEW_CLASS (class)->update = cg_calls_page_update;
  g_type_ensure (CG_TYPE_NAME_LABEL);
  g_type_ensure (CG_TYPE_TABLE);
  cg_view_class_set_template (class, "views/calls/cg-calls-page");
  CG_BIND (class, CgCallsPage, paned);
  CG_BIND (class, CgCallsPage, grouping);
  CG_BIND (class, CgCallsPage, table);
  CG_BIND (class, CgCallsPage, title);
  CG_BIND (class, CgCallsPage, cycle_button);
  CG_BIND (class, CgCallsPage, list_button);
  CG_BIND (class, CgCallsPage, relative_button);
  CG_BIND (class, CgCallsPage, stack);
  CG_BIND_CALLBACK (class, regroup);
  CG_BIND_CALLBACK (class, show_cycle);
}

static void
cg_calls_page_init (CgCallsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_widget_name_inner_control (self->grouping, _ ("Grouping"));

  cg_table_set_role (self->table, CG_TABLE_FUNCTIONS);
  g_settings_bind (cg_settings_get (), "relative-percentages", self->relative_button, "active",
                   G_SETTINGS_BIND_DEFAULT);
}
