/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-installation.h"
#include "app/window/cg-window-private.h"

static gboolean
on_drop (CgWindow *self, const GValue *value)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) paths = NULL;

  for (GSList *file = g_value_get_boxed (value); file != NULL; file = file->next)
    {
      g_autofree char *path = cg_installation_dup_path_to_read (file->data);

      if (path != NULL)
        g_strv_builder_add (builder, path);
    }
  paths = g_strv_builder_end (builder);
  if (paths[0] == NULL)
    cg_document_tell (self->models->document, _ ("Only files on this computer can be opened"));
  else
    cg_window_ask_and_open (self, &(CgSources){ { paths } }, FALSE);
  return TRUE;
}

void
cg_window_drop_init (CgWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
