/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-system-code.h"
#include "app/dialogs/cg-dialogs.h"
#include "app/state/cg-settings.h"
#include "base/cg-sandbox.h"

#define ARROW " = "

/* The lists are stored only when the dialog closes, since each half-typed rule would otherwise
 * restart the analysis. */
static gboolean
store_lists (GtkWindow *dialog)
{
  g_auto (GStrv) rules = cg_dialog_get_lines (cg_dialog_get (dialog, "system_code"));
  g_auto (GStrv) lines = cg_dialog_get_lines (cg_dialog_get (dialog, "folders"));
  g_auto (GStrv) corrections = cg_dialog_get_lines (cg_dialog_get (dialog, "corrections"));
  GVariantBuilder folders;

  g_variant_builder_init (&folders, G_VARIANT_TYPE ("a{ss}"));
  for (guint i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) pair =
          g_strsplit (lines[i], strstr (lines[i], ARROW) != NULL ? ARROW : "=", 2);

      if (pair[1] != NULL)
        g_variant_builder_add (&folders, "{ss}", g_strstrip (pair[0]), g_strstrip (pair[1]));
    }
  g_settings_set_value (cg_settings_get (), "source-folders", g_variant_builder_end (&folders));
  g_settings_set_strv (cg_settings_get (), "system-code",
                       g_strv_equal ((const char *const *) rules, cg_system_code_usual_rules)
                           ? NULL
                           : (const char *const *) rules);
  g_settings_set_strv (cg_settings_get (), "code-corrections", (const char *const *) corrections);
  return GDK_EVENT_PROPAGATE;
}

static void
set_text (GtkWindow *dialog, const char *id, const char *text)
{
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (cg_dialog_get (dialog, id)), text, -1);
}

void
cg_preferences_show (GtkWindow *parent)
{
  GtkWindow *dialog = cg_dialog_new (parent, "cg-preferences");
  GSettings *settings = cg_settings_get ();
  g_auto (GStrv) rules = g_settings_get_strv (settings, "system-code");
  g_autofree char *rule_lines =
      g_strjoinv ("\n", rules[0] != NULL ? rules : (GStrv) cg_system_code_usual_rules);
  g_auto (GStrv) corrections = g_settings_get_strv (settings, "code-corrections");
  g_autofree char *correction_lines = g_strjoinv ("\n", corrections);
  g_auto (GStrv) folders = cg_settings_get_source_folders ();
  g_autoptr (GString) folder_lines = g_string_new (NULL);

  for (guint i = 0; folders[i] != NULL; i += 2)
    g_string_append_printf (folder_lines, "%s" ARROW "%s\n", folders[i], folders[i + 1]);
  set_text (dialog, "folders", folder_lines->str);
  set_text (dialog, "system_code", rule_lines);
  set_text (dialog, "corrections", correction_lines);
  g_settings_bind (settings, "full-names", cg_dialog_get (dialog, "full_names"), "active",
                   G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "binary-units", cg_dialog_get (dialog, "binary_units"), "active",
                   G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "editor", cg_dialog_get (dialog, "editor"), "text",
                   G_SETTINGS_BIND_DEFAULT);
  if (cg_is_sandboxed ())
    {
      adw_preferences_group_set_description (cg_dialog_get (dialog, "editor_group"),
                                             _ ("The Flatpak sandbox cannot start an editor. Open "
                                                "in Editor copies the file and line instead."));
      gtk_widget_set_visible (cg_dialog_get (dialog, "editor"), FALSE);
    }
  g_signal_connect (dialog, "close-request", G_CALLBACK (store_lists), NULL);
  gtk_window_present (dialog);
}
