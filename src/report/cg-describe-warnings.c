/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "report/cg-describe-warnings.h"

#define AFTER_PATH ": "

/* The warnings that say the same, of one file each. */
typedef struct
{
  const char *first;
  const char *message; /* the part of it that follows the path */
  guint n_files;
} Group;

/* A path may hold the separator too, so each one is tried. */
static const char *
skip_path (const char *warning, GHashTable *paths)
{
  for (const char *end = warning; (end = strstr (end, AFTER_PATH)) != NULL; end++)
    {
      g_autofree char *path = g_strndup (warning, end - warning);

      if (g_hash_table_contains (paths, path))
        return end + strlen (AFTER_PATH);
    }
  return warning;
}

static const char *
skip_folder (const char *warning, const CgProfile *profile)
{
  const char *path = profile->paths->pdata[0];
  const char *slash = strrchr (path, '/');
  gsize length = slash != NULL ? slash + 1 - path : 0;

  return strncmp (warning, path, length) == 0 ? warning + length : warning;
}

static GHashTable *
collect_paths (const CgProfileSet *profile_set)
{
  GHashTable *paths = g_hash_table_new (g_str_hash, g_str_equal);

  for (CgSide side = CG_AFTER; side <= CG_BEFORE && profile_set->profiles[side] != NULL; side++)
    for (guint i = 0; i < profile_set->profiles[side]->paths->len; i++)
      g_hash_table_add (paths, profile_set->profiles[side]->paths->pdata[i]);
  return paths;
}

static char *
describe_group (const Group *group, const CgProfile *profile)
{
  if (group->n_files == 1)
    return g_strdup (skip_folder (group->first, profile));
  /* Translators: how many files have the same warning, and that warning. */
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u file: %s", "%u files: %s", group->n_files), group->n_files,
      group->message);
}

GPtrArray *
cg_describe_warnings (const GPtrArray *warnings, const CgProfileSet *profile_set)
{
  g_autoptr (GHashTable) paths = collect_paths (profile_set);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_message = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree Group *groups = g_new0 (Group, warnings->len);
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  guint n_groups = 0;

  for (guint i = 0; i < warnings->len; i++)
    {
      const char *message = skip_path (warnings->pdata[i], paths);
      Group *group = g_hash_table_lookup (by_message, message);

      if (!g_hash_table_add (seen, warnings->pdata[i]))
        continue;
      if (group == NULL)
        {
          group = &groups[n_groups++];
          *group = (Group){ warnings->pdata[i], message };
          g_hash_table_insert (by_message, (gpointer) message, group);
        }
      group->n_files++;
    }
  for (guint i = 0; i < n_groups; i++)
    g_ptr_array_add (lines, describe_group (&groups[i], profile_set->profiles[CG_AFTER]));
  return lines;
}
