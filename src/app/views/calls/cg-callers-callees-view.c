/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/calls/cg-callers-callees-view.h"

#include "analysis/rows/tables/cg-callers-callees.h"
#include "analysis/rows/tables/cg-cycles.h"
#include "app/state/cg-models.h"
#include "app/state/cg-settings.h"
#include "app/widgets/table/cg-table.h"

struct _CgCallersCalleesView
{
  CgView parent_instance;

  CgTable *callers;
  CgTable *callees;
  CgTable *third; /* a function's lines, or a cycle's members */
  CgJobSlot job;
};

G_DEFINE_FINAL_TYPE (CgCallersCalleesView, cg_callers_callees_view, CG_TYPE_VIEW)

typedef struct
{
  CgRequest common;
  gboolean is_cycle;
} Request;

typedef struct
{
  CgRowSet *callers;
  CgRowSet *callees;
  CgRowSet *members; /* NULL unless it is about a cycle */
  gboolean is_absent;
} Result;

static void
result_free (gpointer data)
{
  g_autofree Result *result = data;

  cg_row_set_unref (result->callers);
  cg_row_set_unref (result->callees);
  g_clear_pointer (&result->members, cg_row_set_unref);
}

static CgRowSet *
find_members (const CgRequest *request)
{
  g_autoptr (CgRowSet) cycles = cg_cycles_new (request->rows, request->metric);

  for (guint32 row = 0; row < cycles->n; row++)
    {
      g_autoptr (CgRowSet) members = cg_row_set_expand (cycles, row);

      if (cg_row_set_find (members, request->function) != CG_NONE)
        return g_steal_pointer (&members);
    }
  return NULL;
}

static gpointer
run (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgRequest *request = data;
  Result *result = g_new0 (Result, 1);
  CgRowSet *(*list_calls) (CgAggregate *, CgFunctionId, CgDirection, GCancellable *);

  result->is_absent = cg_row_set_find (request->rows, request->function) == CG_NONE;
  result->members = ((Request *) data)->is_cycle ? find_members (request) : NULL;
  list_calls = result->members != NULL ? cg_cycle_callers_callees_new : cg_callers_callees_new;
  result->callers = list_calls (request->aggregate, request->function, CG_BOTTOM_UP, cancellable);
  result->callees = list_calls (request->aggregate, request->function, CG_TOP_DOWN, cancellable);
  return result;
}

static void
deliver (gpointer owner, gpointer data, const GError *error)
{
  CgCallersCalleesView *self = owner;
  Result *result = data;
  gboolean is_cycle = result->members != NULL;

  cg_table_set_texts (self->callers, is_cycle ? _ ("Ways In") : _ ("Callers"),
                      result->is_absent ? _ ("The filters leave nothing of it")
                                        : _ ("Nothing calls it"));
  cg_table_set_texts (self->callees, is_cycle ? _ ("Ways Out") : _ ("Callees"),
                      result->is_absent ? "" : _ ("It calls nothing that has a cost"));
  cg_table_set_rows (self->callers, result->callers);
  cg_table_set_rows (self->callees, result->callees);
  if (is_cycle)
    {
      cg_table_set_texts (self->third, _ ("Members"), NULL);
      cg_table_set_rows (self->third, result->members);
      gtk_widget_set_visible (GTK_WIDGET (self->third), TRUE);
    }
  result_free (result);
}

static const CgJobKind job = { run, cg_request_clear, result_free, deliver };

static void
choose_whole (CgCallersCalleesView *self, const CgModels *models)
{
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  gboolean is_relative = g_settings_get_boolean (cg_settings_get (), "relative-percentages")
                         && !cg_navigation_get_selection (models->navigation)->is_cycle;

  if (is_relative && details == NULL)
    return;
  cg_table_set_whole (self->callers, is_relative ? details->inclusive_cost : 0);
  cg_table_set_whole (self->callees, is_relative ? details->inclusive_cost : 0);
  cg_table_set_whole (self->third, is_relative ? details->inclusive_cost : 0);
}

static void
cg_callers_callees_view_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgCallersCalleesView *self = CG_CALLERS_CALLEES_VIEW (view);
  CgRowSet *functions = cg_document_get_rows (models->document, CG_STAGE_FUNCTIONS);
  const CgSelection *selection = cg_navigation_get_selection (models->navigation);
  const CgDetails *details = cg_navigation_get_details (models->navigation);
  gboolean has_addresses;

  if ((changes & (CG_CHANGE_SELECTION | CG_CHANGE_FUNCTIONS)) && selection->function == CG_NONE)
    {
      cg_job_cancel (&self->job);
      cg_table_set_rows (self->callers, NULL);
      cg_table_set_rows (self->callees, NULL);
      cg_table_set_rows (self->third, NULL);
    }
  else if ((changes & (CG_CHANGE_SELECTION | CG_CHANGE_FUNCTIONS)) && functions != NULL)
    cg_job_start (&self->job, &job, self,
                  (&(Request){ cg_models_new_request (models, functions), selection->is_cycle }));

  choose_whole (self, models);
  if (selection->is_cycle)
    return;
  has_addresses = selection->function != CG_NONE
                  && (cg_profile_set_get_function (cg_document_get_profile_set (models->document),
                                                   selection->function)
                          ->flags
                      & CG_FUNCTION_CATCH_ALL);
  if (details == NULL)
    return;
  /* A function without lines would have just one row, for the unknown line. */
  gtk_widget_set_visible (GTK_WIDGET (self->third), has_addresses || details->has_lines);
  cg_table_set_texts (self->third, has_addresses ? _ ("Addresses") : _ ("Lines"), NULL);
  cg_table_set_rows (self->third, details->lines);
}

static void
cg_callers_callees_view_dispose (GObject *object)
{
  cg_job_cancel (&CG_CALLERS_CALLEES_VIEW (object)->job);
  G_OBJECT_CLASS (cg_callers_callees_view_parent_class)->dispose (object);
}

static void
cg_callers_callees_view_class_init (CgCallersCalleesViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_callers_callees_view_dispose;
  CG_VIEW_CLASS (class)->update = cg_callers_callees_view_update;
  g_type_ensure (CG_TYPE_TABLE);
  cg_view_class_set_template (class, "views/calls/cg-callers-callees-view");
  CG_BIND (class, CgCallersCalleesView, callers);
  CG_BIND (class, CgCallersCalleesView, callees);
  CG_BIND (class, CgCallersCalleesView, third);
}

static void
cg_callers_callees_view_init (CgCallersCalleesView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  cg_table_fit_height (self->callers);
  cg_table_fit_height (self->callees);
  cg_table_fit_height (self->third);
}
