/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Answers the file chooser. GTK's own leaks, in stacks that no narrow suppression can name, so
 * where leaks are counted the linker puts a stand-in in its place. */

#include "app/widgets/cg-chooser.h"
#include "window/cg-drive.h"

#ifdef CG_COUNTS_LEAKS

static CgChooser asked;
static GtkWidget *asker;

void __wrap_cg_chooser_run (GtkWidget *widget, const CgChooser *chooser);

void
__wrap_cg_chooser_run (GtkWidget *widget, const CgChooser *chooser)
{
  asked = *chooser;
  asker = widget;
}

void
cg_drive_choose (const char *path)
{
  CgChooser chooser = asked;

  g_assert_nonnull (asker);
  asked = (CgChooser){ 0 };
  chooser.chosen (g_steal_pointer (&asker), (GStrv) CG_PATHS (path), chooser.data);
  if (chooser.free_data != NULL)
    chooser.free_data (chooser.data);
  cg_drive_settle ();
}

#else

static gboolean
has_chosen (GtkFileChooser *chooser, GFile *wanted)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);

  return file != NULL && g_file_equal (file, wanted);
}

void
cg_drive_choose (const char *path)
{
  GtkFileChooser *chooser = cg_drive_find_dialog (GTK_TYPE_FILE_CHOOSER_DIALOG);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  gint64 start = g_get_monotonic_time ();

  g_assert_nonnull (chooser);
  /* The chooser reads its first folder by itself, and may drop a choice that comes meanwhile. */
  while (!has_chosen (chooser, file))
    {
      g_autoptr (GFile) folder = g_file_get_parent (file);
      g_autofree char *name = g_file_get_basename (file);

      if (gtk_file_chooser_get_action (chooser) == GTK_FILE_CHOOSER_ACTION_SAVE)
        {
          gtk_file_chooser_set_current_folder (chooser, folder, NULL);
          gtk_file_chooser_set_current_name (chooser, name);
        }
      else
        gtk_file_chooser_set_file (chooser, file, NULL);
      for (gint64 asked = g_get_monotonic_time ();
           g_get_monotonic_time () - asked < G_TIME_SPAN_SECOND && !has_chosen (chooser, file);)
        cg_drive_iterate (start);
    }
  /* GTK's path bar must not be destroyed while it still looks up its folders. */
  cg_drive_settle ();
  g_object_add_weak_pointer (G_OBJECT (chooser), (gpointer *) &chooser);
  gtk_dialog_response (GTK_DIALOG (chooser), GTK_RESPONSE_ACCEPT);
  while (chooser != NULL && gtk_widget_get_mapped (GTK_WIDGET (chooser)))
    cg_drive_iterate (start);
  g_clear_weak_pointer (&chooser);
  cg_drive_settle ();
}

#endif
