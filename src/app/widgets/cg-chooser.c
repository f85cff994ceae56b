/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/widgets/cg-chooser.h"

#include "app/state/cg-installation.h"
#include "base/cg-base.h"
#include "base/cg-sandbox.h"

typedef struct
{
  CgChooser chooser;
  GtkWidget *widget; /* weak */
} PendingChooser;

static void
on_response (GtkNativeDialog *dialog, int response, gpointer data)
{
  g_autofree PendingChooser *pending = data;
  g_autoptr (GListModel) files = response == GTK_RESPONSE_ACCEPT
                                     ? gtk_file_chooser_get_files (GTK_FILE_CHOOSER (dialog))
                                     : NULL;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  for (guint i = 0; files != NULL && i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);
      g_autofree char *path = pending->chooser.action == GTK_FILE_CHOOSER_ACTION_SAVE
                                  ? g_file_get_path (file)
                                  : cg_installation_dup_path_to_read (file);

      if (path != NULL)
        g_strv_builder_add (builder, path);
    }
  paths = g_strv_builder_end (builder);
  g_object_unref (dialog);

  if (paths[0] != NULL && pending->widget != NULL)
    pending->chooser.chosen (pending->widget, paths, pending->chooser.data);
  if (pending->chooser.free_data != NULL)
    pending->chooser.free_data (pending->chooser.data);
  g_clear_weak_pointer (&pending->widget);
}

void
cg_chooser_run (GtkWidget *widget, const CgChooser *chooser)
{
  GtkFileChooserNative *dialog = gtk_file_chooser_native_new (
      chooser->title, GTK_WINDOW (gtk_widget_get_root (widget)), chooser->action, NULL, NULL);
  PendingChooser *pending = g_new0 (PendingChooser, 1);

  pending->chooser = *chooser;
  g_set_weak_pointer (&pending->widget, widget);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (dialog), chooser->takes_several);
  if (chooser->beside != NULL && !cg_sandbox_is_handed_alone (chooser->beside))
    {
      g_autoptr (GFile) file = g_file_new_for_path (chooser->beside);
      g_autoptr (GFile) folder = g_file_get_parent (file);

      if (folder != NULL)
        gtk_file_chooser_set_current_folder (GTK_FILE_CHOOSER (dialog), folder, NULL);
    }
  if (chooser->name != NULL)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), chooser->name);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), pending);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (dialog), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (dialog));
}
