/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-settings.h"

#include "app/state/cg-installation.h"

GSettings *
cg_settings_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    {
      g_autofree char *folder = cg_installation_find_schemas ();
      g_autoptr (GSettingsSchemaSource) source = g_settings_schema_source_new_from_directory (
          folder, g_settings_schema_source_get_default (), FALSE, NULL);
      g_autoptr (GSettingsSchema) schema =
          source != NULL ? g_settings_schema_source_lookup (source, CG_APP_ID, TRUE) : NULL;

      settings =
          schema != NULL ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (CG_APP_ID);
    }
  return settings;
}

void
cg_settings_fill_query (CgQuery *query)
{
  GSettings *settings = cg_settings_get ();
  g_auto (GStrv) patterns = g_settings_get_strv (settings, "suppressions");

  g_ptr_array_set_size (query->suppressions, 0);
  for (guint i = 0; patterns[i] != NULL; i++)
    g_ptr_array_add (query->suppressions, g_strdup (patterns[i]));
  query->ignores_builtin_suppressions = !g_settings_get_boolean (settings, "builtin-suppressions");
  query->ignores_embedded_suppressions =
      !g_settings_get_boolean (settings, "embedded-suppressions");

  query->hides_idle = g_settings_get_boolean (settings, "hide-idle");
  g_strfreev (query->code_corrections);
  query->code_corrections = g_settings_get_strv (settings, "code-corrections");
  g_strfreev (query->system_rules);
  query->system_rules = g_settings_get_strv (settings, "system-code");
  if (query->system_rules[0] == NULL)
    g_clear_pointer (&query->system_rules, g_strfreev);
}

CgStyle
cg_settings_get_style (void)
{
  return g_settings_get_boolean (cg_settings_get (), "binary-units") ? CG_STYLE_BINARY
                                                                     : CG_STYLE_PLAIN;
}

GVariant *
cg_settings_lookup (const char *key, const char *entry)
{
  g_autoptr (GVariant) dictionary = g_settings_get_value (cg_settings_get (), key);

  return g_variant_lookup_value (dictionary, entry, NULL);
}

void
cg_settings_store (const char *key, const char *entry, GVariant *value)
{
  g_autoptr (GVariant) old = g_settings_get_value (cg_settings_get (), key);
  GVariantBuilder builder;

  g_variant_builder_init (&builder, g_variant_get_type (old));
  g_variant_builder_add_value (&builder,
                               g_variant_new_dict_entry (g_variant_new_string (entry), value));
  for (gsize i = 0; i < g_variant_n_children (old); i++)
    {
      g_autoptr (GVariant) pair = g_variant_get_child_value (old, i);
      const char *name;

      g_variant_get_child (pair, 0, "&s", &name);
      if (!g_str_equal (name, entry))
        g_variant_builder_add_value (&builder, pair);
    }
  g_settings_set_value (cg_settings_get (), key, g_variant_builder_end (&builder));
}

GStrv
cg_settings_get_source_folders (void)
{
  g_autoptr (GVariant) pairs = g_settings_get_value (cg_settings_get (), "source-folders");
  GStrv folders = g_new0 (char *, 2 * g_variant_n_children (pairs) + 1);

  for (gsize i = 0; i < g_variant_n_children (pairs); i++)
    g_variant_get_child (pairs, i, "{ss}", &folders[2 * i], &folders[2 * i + 1]);
  return folders;
}

gboolean
cg_settings_is_preference (const char *key)
{
  static const char *const remembered[] = {
    "recent-files",    "recent-comparisons",    "editor", "panes", "version", "code-layout",
    "assembly-syntax", "explains-sampled-code", NULL
  };

  return !g_str_has_prefix (key, "window-") && !g_strv_contains (remembered, key);
}
