/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-suppressions.h"
#include "app/dialogs/cg-dialogs.h"
#include "app/state/cg-settings.h"
#include "app/widgets/cg-chooser.h"

static GtkTextBuffer *
get_buffer (gpointer dialog)
{
  return gtk_text_view_get_buffer (cg_dialog_get (dialog, "rules"));
}

static GPtrArray *
read_patterns (GtkWindow *dialog, GError **error)
{
  GPtrArray *patterns = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *text = NULL;

  g_object_get (get_buffer (dialog), "text", &text, NULL);
  cg_suppressions_parse (cg_text_of (text), _ ("Rules"), patterns, warnings);
  if (warnings->len > 0)
    cg_fail (error, CG_ERROR_USAGE, "%s", (const char *) warnings->pdata[0]);
  return patterns;
}

static void
check (GtkWindow *dialog)
{
  g_autoptr (GError) error = NULL;

  g_ptr_array_unref (read_patterns (dialog, &error));
  cg_dialog_set_trouble (dialog, error);
}

static void
append_rules (gpointer dialog, const GPtrArray *patterns)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (get_buffer (dialog), &end);
  g_string_append (text, gtk_text_iter_starts_line (&end) ? "" : "\n");
  for (guint i = 0; i < patterns->len; i++)
    g_string_append_printf (text, "leak:%s\n", (const char *) patterns->pdata[i]);
  gtk_text_buffer_insert (get_buffer (dialog), &end, text->str, text->len);
}

static void
on_file_chosen (GtkWidget *dialog, GStrv paths, gpointer unused)
{
  g_autoptr (GPtrArray) patterns = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;

  cg_suppressions_read (paths[0], patterns, warnings, &error);
  append_rules (dialog, patterns);
  if (error != NULL || warnings->len > 0)
    {
      gtk_label_set_text (cg_dialog_get (dialog, "trouble"),
                          error != NULL ? error->message : warnings->pdata[0]);
      gtk_widget_set_visible (cg_dialog_get (dialog, "trouble"), TRUE);
    }
}

static void
import (GtkWidget *dialog)
{
  cg_chooser_run (dialog, &(CgChooser){ _ ("Open Suppression File"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                        .chosen = on_file_chosen });
}

static void
apply (GtkWindow *dialog)
{
  g_autoptr (GPtrArray) patterns = read_patterns (dialog, NULL);

  g_settings_set_value (cg_settings_get (), "suppressions",
                        g_variant_new_strv ((const char *const *) patterns->pdata, patterns->len));
  g_settings_set_boolean (cg_settings_get (), "embedded-suppressions",
                          gtk_check_button_get_active (cg_dialog_get (dialog, "embedded")));
  g_settings_set_boolean (cg_settings_get (), "builtin-suppressions",
                          gtk_check_button_get_active (cg_dialog_get (dialog, "builtin")));
}

void
cg_suppressions_dialog_show (GtkWindow *parent)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-suppressions-dialog");
  g_autoptr (CgQuery) query = cg_query_new ();

  cg_settings_fill_query (query);
  append_rules (dialog, query->suppressions);
  gtk_check_button_set_active (cg_dialog_get (dialog, "embedded"),
                               !query->ignores_embedded_suppressions);
  gtk_check_button_set_active (cg_dialog_get (dialog, "builtin"),
                               !query->ignores_builtin_suppressions);
  cg_dialog_add_responses (dialog, _ ("_Apply"));
  g_signal_connect_object (get_buffer (dialog), "changed", G_CALLBACK (check), dialog,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (cg_dialog_get (dialog, "import"), "clicked", G_CALLBACK (import),
                            dialog);
  g_signal_connect (dialog, "response::apply", G_CALLBACK (apply), NULL);
  gtk_window_present (dialog);
}
