/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/views/load/cg-load-page.h"

#include "jobs/cg-siblings-job.h"

#define TICK_MS 60

struct _CgLoadPage
{
  CgView parent_instance;

  GtkStack *stack;
  GtkWidget *loading;
  GtkLabel *title;
  GtkLabel *phase;
  GtkProgressBar *progress;
  GtkWidget *failure;
  GtkLabel *cause;
  GtkActionable *copy_button;
  GtkWidget *siblings_button;
  GStrv siblings;
  CgJobSlot job;
  guint tick_source;
};

G_DEFINE_FINAL_TYPE (CgLoadPage, cg_load_page, CG_TYPE_VIEW)

static gboolean
tick (gpointer data)
{
  CgLoadPage *self = data;
  const CgModels *models = cg_view_get_models (self);
  CgProgress *progress;
  g_autofree char *done = NULL;
  g_autofree char *total = NULL;
  g_autofree char *text = NULL;

  if (cg_document_get_status (models->document) != CG_STATUS_LOADING)
    {
      g_clear_handle_id (&self->tick_source, g_source_remove);
      return G_SOURCE_REMOVE;
    }
  progress = cg_pipeline_get_progress (cg_document_get_pipeline (models->document));
  done = g_format_size (progress->done);
  total = g_format_size (progress->total);
  text = progress->total > 0 ? g_strdup_printf (_ ("Reading: %s of %s"), done, total)
                             : g_strdup_printf (_ ("Reading: %s"), done);
  gtk_label_set_text (self->phase,
                      progress->phase == CG_PHASE_READING ? text : _ ("Merging stacks"));
  if (cg_progress_get_fraction (progress) >= 0)
    gtk_progress_bar_set_fraction (self->progress, cg_progress_get_fraction (progress));
  else
    gtk_progress_bar_pulse (self->progress);
  return G_SOURCE_CONTINUE;
}

/* Some recorders leave an empty file beside those that hold the run. */
static void
deliver_siblings (gpointer owner, gpointer siblings, const GError *error)
{
  CgLoadPage *self = owner;

  g_strfreev (self->siblings);
  self->siblings = siblings;
  gtk_widget_set_visible (self->siblings_button, self->siblings[0] != NULL);
}

static const CgJobKind siblings_job = CG_SIBLINGS_JOB (deliver_siblings);

static void
open_siblings (CgLoadPage *self)
{
  cg_navigation_open (cg_view_get_models (self)->navigation,
                      &(CgSources){ { self->siblings }, .kind = CG_FILES_PARTS }, FALSE);
}

static void
cg_load_page_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgLoadPage *self = CG_LOAD_PAGE (view);
  CgStatus status = cg_document_get_status (models->document);

  if (status == CG_STATUS_FAILED)
    {
      cg_job_cancel (&self->job);
      gtk_widget_set_visible (self->siblings_button, FALSE);
      if (cg_document_get_empty_path (models->document) != NULL)
        cg_job_start (&self->job, &siblings_job, self,
                      &(CgSiblingsRequest){
                          .path = g_strdup (cg_document_get_empty_path (models->document)) });
      gtk_label_set_text (self->cause, cg_document_get_error (models->document));
      gtk_actionable_set_action_target (self->copy_button, "s",
                                        cg_document_get_error (models->document));
      gtk_stack_set_visible_child (self->stack, self->failure);
    }
  else if (status == CG_STATUS_LOADING)
    {
      const CgSources *sources =
          cg_pipeline_get_sources (cg_document_get_pipeline (models->document));
      gboolean reads_base =
          sources->profiles[CG_AFTER] != NULL && sources->paths[CG_BEFORE] != NULL;
      g_autofree char *name =
          g_filename_display_basename (sources->paths[reads_base ? CG_BEFORE : CG_AFTER][0]);

      gtk_label_set_text (self->title, g_str_equal (name, "-") ? _ ("Standard Input") : name);
      gtk_stack_set_visible_child (self->stack, self->loading);
      if (tick (self) && self->tick_source == 0)
        self->tick_source = g_timeout_add (TICK_MS, tick, self);
    }
}

static void
cg_load_page_dispose (GObject *object)
{
  g_clear_handle_id (&CG_LOAD_PAGE (object)->tick_source, g_source_remove);
  cg_job_cancel (&CG_LOAD_PAGE (object)->job);
  g_clear_pointer (&CG_LOAD_PAGE (object)->siblings, g_strfreev);
  G_OBJECT_CLASS (cg_load_page_parent_class)->dispose (object);
}

static void
cg_load_page_class_init (CgLoadPageClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_load_page_dispose;
  CG_VIEW_CLASS (class)->update = cg_load_page_update;
  CG_VIEW_CLASS (class)->works_without_data = TRUE;
  cg_view_class_set_template (class, "views/load/cg-load-page");
  CG_BIND (class, CgLoadPage, stack);
  CG_BIND (class, CgLoadPage, loading);
  CG_BIND (class, CgLoadPage, title);
  CG_BIND (class, CgLoadPage, phase);
  CG_BIND (class, CgLoadPage, progress);
  CG_BIND (class, CgLoadPage, failure);
  CG_BIND (class, CgLoadPage, cause);
  CG_BIND (class, CgLoadPage, copy_button);
  CG_BIND (class, CgLoadPage, siblings_button);
  CG_BIND_CALLBACK (class, open_siblings);
}

static void
cg_load_page_init (CgLoadPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
