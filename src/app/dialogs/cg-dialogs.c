/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/dialogs/cg-dialogs.h"

GtkWindow *
cg_dialog_new (GtkWindow *parent, const char *name)
{
  g_autofree char *path = g_strconcat (CG_RESOURCE_PREFIX "dialogs/", name, ".ui", NULL);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (path);
  g_autoptr (GSList) objects = gtk_builder_get_objects (builder);
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (builder, "dialog"));

  for (GSList *object = objects; object != NULL; object = object->next)
    if (GTK_IS_WIDGET (object->data))
      g_object_set_data (G_OBJECT (dialog), gtk_buildable_get_buildable_id (object->data),
                         object->data);
  gtk_window_set_transient_for (dialog, parent);
  gtk_window_set_destroy_with_parent (dialog, TRUE);
  return dialog;
}

gpointer
cg_dialog_get (gpointer dialog, const char *id)
{
  return g_object_get_data (dialog, id);
}

void
cg_dialog_set_trouble (gpointer dialog, const GError *error)
{
  gtk_label_set_text (cg_dialog_get (dialog, "trouble"), error != NULL ? error->message : "");
  gtk_widget_set_visible (cg_dialog_get (dialog, "trouble"), error != NULL);
  adw_message_dialog_set_response_enabled (dialog, "apply", error == NULL);
}

GStrv
cg_dialog_get_lines (GtkTextView *view)
{
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();
  g_autofree char *text = NULL;
  g_auto (GStrv) lines = NULL;

  g_object_get (gtk_text_view_get_buffer (view), "text", &text, NULL);
  lines = g_strsplit (text, "\n", -1);
  for (guint i = 0; lines[i] != NULL; i++)
    if (*g_strstrip (lines[i]) != '\0')
      g_strv_builder_add (kept, lines[i]);
  return g_strv_builder_end (kept);
}

void
cg_dialog_close_on_escape (GtkWindow *dialog)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys), gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_Escape, 0),
                                                        gtk_named_action_new ("window.close")));
  gtk_widget_add_controller (GTK_WIDGET (dialog), keys);
}

/* A check button would take Enter for itself, although Space is there for that. */
static gboolean
pass_enter_on (GtkWidget *dialog, GVariant *arguments, gpointer unused)
{
  GtkWidget *button = gtk_window_get_default_widget (GTK_WINDOW (dialog));

  return button != NULL && gtk_widget_is_sensitive (button)
         && GTK_IS_CHECK_BUTTON (gtk_window_get_focus (GTK_WINDOW (dialog)))
         && gtk_widget_activate (button);
}

void
cg_dialog_add_responses (gpointer dialog, const char *apply_label)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Return|KP_Enter"),
                        gtk_callback_action_new (pass_enter_on, NULL, NULL)));
  gtk_widget_add_controller (dialog, keys);
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "apply", apply_label, NULL);
  adw_message_dialog_set_response_appearance (dialog, "apply", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "apply");
}

void
cg_shortcuts_show (GtkWindow *parent)
{
  gtk_window_present (cg_dialog_new (parent, "cg-shortcuts"));
}

void
cg_about_show (GtkWindow *parent)
{
  adw_show_about_window (
      parent, "application-name", _ ("Callgrove"), "application-icon", CG_APP_ID, "version",
      CG_VERSION, "developer-name", _ ("The Callgrove developers"), "comments",
      _ ("Shows where a program’s time or memory goes, and what changed between two runs."),
      "license-type", GTK_LICENSE_GPL_3_0, NULL);
}
