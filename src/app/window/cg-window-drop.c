/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/window/cg-window-private.h"

static void
on_drop_answered (AdwMessageDialog *dialog, const char *response, CgWindow *self)
{
  const char *const *paths = g_object_get_data (G_OBJECT (dialog), "cg-paths");

  if (g_str_equal (response, "add"))
    cg_window_open (self, paths, NULL);
  else if (g_str_equal (response, "compare"))
    cg_window_open (self, CG_NAMES (paths[1]), CG_NAMES (paths[0]));
}

/* Takes @paths. The older file is the base. */
static void
ask_about_two (CgWindow *self, GStrv paths)
{
  GtkWidget *dialog =
      adw_message_dialog_new (GTK_WINDOW (self), _ ("Compare or Add Up?"),
                              _ ("A comparison shows what changed from the older file to the "
                                 "newer. Adding up shows both as one profile."));

  if (cg_window_is_older ((GStrv) CG_NAMES (paths[1]), (GStrv) CG_NAMES (paths[0])))
    {
      char *newer = paths[0];

      paths[0] = paths[1];
      paths[1] = newer;
    }
  adw_message_dialog_add_responses (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Cancel"), "add",
                                    _ ("_Add Up"), "compare", _ ("C_ompare"), NULL);
  adw_message_dialog_set_response_appearance (ADW_MESSAGE_DIALOG (dialog), "compare",
                                              ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (ADW_MESSAGE_DIALOG (dialog), "compare");
  g_object_set_data_full (G_OBJECT (dialog), "cg-paths", paths, (GDestroyNotify) g_strfreev);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_drop_answered), self, 0);
  gtk_window_present (GTK_WINDOW (dialog));
}

static gboolean
on_drop (CgWindow *self, const GValue *value)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  for (GSList *file = g_value_get_boxed (value); file != NULL; file = file->next)
    if (g_file_peek_path (file->data) != NULL)
      g_strv_builder_add (builder, g_file_peek_path (file->data));
  paths = g_strv_builder_end (builder);
  if (paths[0] == NULL)
    cg_document_tell (self->models->document, _ ("Only files on this computer can be opened"));
  else if (g_strv_length (paths) == 2)
    ask_about_two (self, g_steal_pointer (&paths));
  else
    cg_window_open (self, (const char *const *) paths, NULL);
  return TRUE;
}

void
cg_window_drop_init (CgWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
