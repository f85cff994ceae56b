/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-recent.h"

#include "app/state/cg-excerpt.h"
#include "app/state/cg-places.h"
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

/* Takes the floating @entry, whose first child is what tells it from the others. */
static void
put_first (const char *key, GVariant *entry)
{
  g_autoptr (GVariant) old = g_settings_get_value (cg_settings_get (), key);
  g_autoptr (GVariant) identity = g_variant_get_child_value (entry, 0);
  GVariantBuilder builder;

  g_variant_builder_init (&builder, g_variant_get_type (old));
  g_variant_builder_add_value (&builder, entry);
  for (gsize i = 0, n_kept = 1; i < g_variant_n_children (old) && n_kept < MAX_RECENT; i++)
    {
      g_autoptr (GVariant) other = g_variant_get_child_value (old, i);
      g_autoptr (GVariant) other_identity = g_variant_get_child_value (other, 0);

      if (!g_variant_equal (identity, other_identity))
        {
          g_variant_builder_add_value (&builder, other);
          n_kept++;
        }
    }
  g_settings_set_value (cg_settings_get (), key, g_variant_builder_end (&builder));
}

/* Returns NULL if one of them is standard input. */
static GStrv
to_uris (GStrv paths)
{
  g_autoptr (GStrvBuilder) uris = g_strv_builder_new ();

  if (g_strv_contains ((const char *const *) paths, "-"))
    return NULL;
  for (; *paths != NULL; paths++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (*paths);
      g_autofree char *uri = g_file_get_uri (file);

      g_strv_builder_add (uris, uri);
    }
  return g_strv_builder_end (uris);
}

void
cg_recent_add (const CgSources *sources, const CgProfile *profile)
{
  g_auto (GStrv) after = to_uris (sources->paths[CG_AFTER]);
  g_auto (GStrv) before =
      sources->paths[CG_BEFORE] != NULL ? to_uris (sources->paths[CG_BEFORE]) : NULL;
  g_autofree char *program = name_program (profile);
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;

  if (after == NULL)
    return;
  /* A base that has the same paths cannot be read again. */
  if (before != NULL && !g_strv_equal ((const char *const *) after, (const char *const *) before))
    put_first ("recent-comparisons", g_variant_new ("((^as^asu)ssx)", after, before, sources->kind,
                                                    program, profile->format_title, now));
  else if (after[1] == NULL)
    put_first ("recent-files",
               g_variant_new ("(sssx)", after[0], program, profile->format_title, now));
}

static GStrv
to_paths (GVariant *comparison, guint index)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_auto (GStrv) uris = NULL;

  g_variant_get_child (comparison, index, "^as", &uris);
  for (GStrv uri = uris; *uri != NULL; uri++)
    {
      g_autofree char *path = g_filename_from_uri (*uri, NULL, NULL);

      if (path == NULL)
        return NULL;
      g_strv_builder_add (paths, path);
    }
  return uris[0] != NULL ? g_strv_builder_end (paths) : NULL;
}

CgSources
cg_recent_get_comparison (GVariant *target)
{
  CgSources sources = { { to_paths (target, CG_AFTER), to_paths (target, CG_BEFORE) } };
  guint32 kind;

  g_variant_get_child (target, 2, "u", &kind);
  sources.kind = kind <= CG_FILES_SERIES ? kind : CG_FILES_UNSAID;
  if (sources.paths[CG_AFTER] == NULL || sources.paths[CG_BEFORE] == NULL)
    cg_sources_clear (&sources);
  return sources;
}

static char *
name_comparison (const CgSources *sources, char *(*name) (const char *path))
{
  g_autofree char *before = name (sources->paths[CG_BEFORE][0]);
  g_autofree char *after = name (sources->paths[CG_AFTER][0]);

  return g_strdup_printf ("%s%s → %s%s", before, sources->paths[CG_BEFORE][1] != NULL ? "…" : "",
                          after, sources->paths[CG_AFTER][1] != NULL ? "…" : "");
}

static void
name_entry (CgRecent *entry)
{
  gboolean is_file = g_variant_is_of_type (entry->target, G_VARIANT_TYPE_STRING);
  g_autoptr (GFile) file =
      is_file ? g_file_new_for_uri (g_variant_get_string (entry->target, NULL)) : NULL;
  g_auto (CgSources) sources =
      is_file ? (CgSources){ 0 } : cg_recent_get_comparison (entry->target);

  entry->action = is_file ? "win.open-recent" : "win.open-recent-comparison";
  if (is_file)
    {
      entry->place = g_file_get_parse_name (file);
      entry->title = g_filename_display_basename (entry->place);
    }
  else if (sources.paths[CG_AFTER] != NULL)
    {
      entry->place = name_comparison (&sources, g_filename_display_name);
      entry->title = name_comparison (&sources, g_filename_display_basename);
    }
}

static void
free_entry (gpointer data)
{
  CgRecent *entry = data;

  g_free (entry->title);
  g_free (entry->place);
  g_free (entry->program);
  g_free (entry->format);
  g_variant_unref (entry->target);
  g_free (entry);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE ((*(CgRecent *const *) b)->seconds, (*(CgRecent *const *) a)->seconds);
}

static const char *const keys[] = { "recent-comparisons", "recent-files" };

GPtrArray *
cg_recent_list (void)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func (free_entry);

  for (guint key = 0; key < G_N_ELEMENTS (keys); key++)
    {
      g_autoptr (GVariant) stored = g_settings_get_value (cg_settings_get (), keys[key]);

      for (gsize i = 0; i < g_variant_n_children (stored); i++)
        {
          CgRecent *entry = g_new0 (CgRecent, 1);

          g_variant_get_child (stored, i, "(*ssx)", &entry->target, &entry->program, &entry->format,
                               &entry->seconds);
          name_entry (entry);
          if (entry->title != NULL)
            g_ptr_array_add (entries, entry);
          else
            free_entry (entry);
        }
    }
  g_ptr_array_sort (entries, compare_times);
  g_ptr_array_set_size (entries, MIN (entries->len, MAX_RECENT));
  return entries;
}

void
cg_recent_clear (void)
{
  for (guint key = 0; key < G_N_ELEMENTS (keys); key++)
    g_settings_reset (cg_settings_get (), keys[key]);
  cg_places_forget_views ();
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
