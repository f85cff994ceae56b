/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/bars/cg-notices.h"

#include "app/state/cg-excerpt.h"
#include "app/widgets/cg-notice-bar.h"
#include "app/widgets/cg-text-bin.h"
#include "app/widgets/cg-widgets.h"
#include "base/cg-sandbox.h"
#include "base/cg-text.h"
#include "formats/cg-format-table.h"
#include "jobs/cg-siblings-job.h"
#include "report/cg-describe-warnings.h"

#define MAX_WARNINGS 3

struct _CgNotices
{
  CgView parent_instance;

  GtkWidget *warning_bar;
  GtkLabel *warning;
  GtkWidget *change_bar;
  GtkWidget *siblings_bar;
  GtkLabel *siblings_label;
  GtkWidget *sandbox_bar;
  GtkWidget *rename_bar;
  GtkLabel *rename_label;
  GHashTable *dismissed; /* the warnings that were closed since the files were opened */
  GtkWidget *follow_bar;
  CgFilesState files_state;
  GStrv siblings;
  CgJobSlot job;
};

G_DEFINE_FINAL_TYPE (CgNotices, cg_notices, CG_TYPE_VIEW)

/* Warnings */

/* Shows the warnings that the user has not dismissed, one to a line. A range or a filter can raise
 * new ones. */
static void
show_warnings (CgNotices *self, const CgAggregate *aggregate)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new ();
  g_autoptr (GPtrArray) lines = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  guint n_more;

  /* A file that is being written is bound to be cut off. Its warnings wait until it is finished. */
  for (guint i = 0; i < aggregate->warnings->len && self->files_state != CG_FILES_GROWING; i++)
    if (!g_hash_table_contains (self->dismissed, aggregate->warnings->pdata[i]))
      g_ptr_array_add (warnings, aggregate->warnings->pdata[i]);
  lines = cg_describe_warnings (warnings, aggregate->profile_set);
  n_more = lines->len - MIN (lines->len, MAX_WARNINGS);
  for (guint i = 0; i < lines->len - n_more; i++)
    {
      g_autofree char *excerpt = cg_excerpt (lines->pdata[i], CG_EXCERPT_PARAGRAPH);

      g_string_append (g_string_append (text, i > 0 ? "\n" : ""), excerpt);
    }
  if (n_more > 0)
    g_string_append_printf (g_string_append_c (text, '\n'),
                            g_dngettext (GETTEXT_PACKAGE, "The Summary lists %u more warning",
                                         "The Summary lists %u more warnings", n_more),
                            n_more);
  gtk_label_set_text (self->warning, text->str);
  gtk_widget_set_visible (self->warning_bar, text->len > 0);
}

static void
dismiss_warnings (CgNotices *self)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (cg_view_get_models (self)->document);

  for (guint i = 0; i < aggregate->warnings->len; i++)
    g_hash_table_add (self->dismissed, g_strdup (aggregate->warnings->pdata[i]));
  show_warnings (self, aggregate);
}

/* A renamed build */

static void
show_rename (CgNotices *self, CgPairing rename)
{
  g_autofree char *text =
      rename.before != NULL
          ? g_strdup_printf (_ ("“%s” looks like “%s” under a new name"),
                             cg_path_get_base (rename.after), cg_path_get_base (rename.before))
          : NULL;

  cg_label_set_excerpt (self->rename_label, text);
  gtk_widget_set_visible (self->rename_bar, text != NULL);
}

/* A file that changes */

static void
show_files_state (CgNotices *self, const CgModels *models)
{
  CgFilesState state = cg_follower_get_state (models->follower);

  if (state == self->files_state)
    return;
  self->files_state = state;
  gtk_widget_set_visible (self->change_bar, state == CG_FILES_REPLACED);
  gtk_widget_set_visible (self->follow_bar, state == CG_FILES_GROWING);
}

static void
stop_following (CgNotices *self)
{
  cg_follower_stop (cg_view_get_models (self)->follower);
}

/* The other dumps of a run */

static void
add_siblings (CgNotices *self)
{
  CgModels *models = cg_view_get_models (self);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_auto (CgSources) sources;

  cg_sources_copy (&sources, cg_document_get_sources (models->document));
  g_strv_builder_addv (paths, (const char **) sources.paths[CG_AFTER]);
  g_strv_builder_addv (paths, (const char **) self->siblings);
  g_strfreev (sources.paths[CG_AFTER]);
  sources.paths[CG_AFTER] = g_strv_builder_end (paths);
  g_clear_pointer (&sources.profiles[CG_AFTER], cg_profile_unref);
  cg_navigation_open (models->navigation, &sources, TRUE);
}

static void
deliver (gpointer owner, gpointer siblings, const GError *error)
{
  CgNotices *self = owner;
  guint n = g_strv_length (siblings);
  g_autofree char *text =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "This run has %u more dump beside this file",
                                    "This run has %u more dumps beside this file", n),
                       n);

  g_strfreev (self->siblings);
  self->siblings = siblings;
  gtk_label_set_text (self->siblings_label, text);
  gtk_widget_set_visible (self->siblings_bar, n > 0);
}

static const CgJobKind job = CG_SIBLINGS_JOB (deliver);

static void
look_for_siblings (CgNotices *self, const CgSources *sources, const CgProfile *profile)
{
  GStrv paths = sources->paths[CG_AFTER];

  cg_job_cancel (&self->job);
  gtk_widget_set_visible (self->siblings_bar, FALSE);
  gtk_widget_set_visible (self->sandbox_bar, FALSE);
  if (paths[1] != NULL || cg_sources_is_comparison (sources) || profile->is_saved)
    return;
  if (cg_sandbox_is_handed_alone (paths[0]))
    gtk_widget_set_visible (self->sandbox_bar, cg_formats_expect_siblings (profile->format));
  else
    cg_job_start (&self->job, &job, self,
                  (&(CgSiblingsRequest){ profile->format, g_strdup (paths[0]) }));
}

static void
cg_notices_update (CgView *view, CgModels *models, CgChanges changes)
{
  CgNotices *self = CG_NOTICES (view);
  const CgProfileSet *profile_set = cg_document_get_profile_set (models->document);
  gboolean has_other_files =
      (changes & CG_CHANGE_PROFILE_SET) && !cg_document_has_grown (models->document);

  show_files_state (self, models);
  if (has_other_files)
    g_hash_table_remove_all (self->dismissed);
  if (changes & (CG_CHANGE_DATA | CG_CHANGE_FILES))
    show_warnings (self, cg_document_get_aggregate (models->document));
  if (!has_other_files)
    return;
  show_rename (self, profile_set->likely_rename);
  look_for_siblings (self, cg_document_get_sources (models->document),
                     profile_set->profiles[CG_AFTER]);
}

static void
cg_notices_dispose (GObject *object)
{
  CgNotices *self = CG_NOTICES (object);

  cg_job_cancel (&self->job);
  g_clear_pointer (&self->dismissed, g_hash_table_unref);
  g_clear_pointer (&self->siblings, g_strfreev);
  G_OBJECT_CLASS (cg_notices_parent_class)->dispose (object);
}

static void
cg_notices_class_init (CgNoticesClass *class)
{
  G_OBJECT_CLASS (class)->dispose = cg_notices_dispose;
  CG_VIEW_CLASS (class)->update = cg_notices_update;
  g_type_ensure (CG_TYPE_NOTICE_BAR);
  g_type_ensure (CG_TYPE_TEXT_BIN);
  cg_view_class_set_template (class, "window/bars/cg-notices");
  CG_BIND (class, CgNotices, warning_bar);
  CG_BIND (class, CgNotices, warning);
  CG_BIND (class, CgNotices, change_bar);
  CG_BIND (class, CgNotices, follow_bar);
  CG_BIND_CALLBACK (class, stop_following);
  CG_BIND (class, CgNotices, siblings_bar);
  CG_BIND (class, CgNotices, siblings_label);
  CG_BIND (class, CgNotices, sandbox_bar);
  CG_BIND (class, CgNotices, rename_bar);
  CG_BIND (class, CgNotices, rename_label);
  CG_BIND_CALLBACK (class, dismiss_warnings);
  CG_BIND_CALLBACK (class, add_siblings);
}

static void
cg_notices_init (CgNotices *self)
{
  self->dismissed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}
