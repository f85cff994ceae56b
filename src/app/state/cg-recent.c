/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-recent.h"

#include "app/state/cg-excerpt.h"
#include "app/state/cg-settings.h"
#include "report/cg-describe.h"

#define MAX_RECENT 8
#define VERSION_WITHOUT_ARGUMENTS 2

static char *
name_program (const CgProfile *profile)
{
  g_autofree char *program = cg_describe_program (profile);

  return cg_excerpt (program ?: "", CG_EXCERPT_NAME);
}

void
cg_recent_add (const CgProfile *profile)
{
  g_autoptr (GVariant) old = NULL;
  g_autoptr (GFile) file = NULL;
  g_autofree char *uri = NULL;
  g_autofree char *program = NULL;
  GVariantBuilder builder;

  if (profile->paths->len != 1 || g_str_equal (profile->paths->pdata[0], "-"))
    return;
  old = g_settings_get_value (cg_settings_get (), "recent-files");
  file = g_file_new_for_path (profile->paths->pdata[0]);
  uri = g_file_get_uri (file);
  program = name_program (profile);

  g_variant_builder_init (&builder, g_variant_get_type (old));
  g_variant_builder_add (&builder, "(sssx)", uri, program, profile->format_title,
                         g_get_real_time () / G_USEC_PER_SEC);
  for (gsize i = 0, n_kept = 1; i < g_variant_n_children (old) && n_kept < MAX_RECENT; i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (old, i);
      const char *old_uri;

      g_variant_get_child (entry, 0, "&s", &old_uri);
      if (!g_str_equal (old_uri, uri))
        {
          g_variant_builder_add_value (&builder, entry);
          n_kept++;
        }
    }
  g_settings_set_value (cg_settings_get (), "recent-files", g_variant_builder_end (&builder));
}

void
cg_recent_clear (void)
{
  g_settings_reset (cg_settings_get (), "recent-files");
}

static char *
find_program (const char *stored_command)
{
  g_autoptr (CgProfile) profile = cg_profile_new ();
  g_autoptr (GString) command = g_string_new (stored_command);

  /* Version 1 stored tabs and line breaks as Unicode control pictures. */
  g_string_replace (command, "\u2409", " ", 0);
  g_string_replace (command, "\u240a", " ", 0);
  g_string_replace (command, "\u240d", " ", 0);
  profile->command = cg_strings_intern (&profile->strings, command->str, -1);
  return name_program (profile);
}

void
cg_recent_migrate (void)
{
  GSettings *settings = cg_settings_get ();
  g_autoptr (GVariant) old = g_settings_get_value (settings, "recent-files");
  GVariantBuilder builder;

  if (g_settings_get_uint (settings, "version") >= VERSION_WITHOUT_ARGUMENTS)
    return;
  g_variant_builder_init (&builder, g_variant_get_type (old));
  for (gsize i = 0; i < g_variant_n_children (old); i++)
    {
      g_autofree char *program = NULL;
      const char *uri, *command, *format;
      gint64 seconds;

      g_variant_get_child (old, i, "(&s&s&sx)", &uri, &command, &format, &seconds);
      program = find_program (command);
      g_variant_builder_add (&builder, "(sssx)", uri, program, format, seconds);
    }
  g_settings_set_value (settings, "recent-files", g_variant_builder_end (&builder));
  g_settings_set_uint (settings, "version", VERSION_WITHOUT_ARGUMENTS);
}
