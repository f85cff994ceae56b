/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/source/cg-source-file.h"

#include "base/cg-sandbox.h"

#include <sys/stat.h>

/* The files of /proc claim to be regular and empty, and some of them block for ever. */
static gboolean
is_sane (const struct stat *info)
{
  return S_ISREG (info->st_mode) && info->st_size > 0 && info->st_size <= CG_MAX_SOURCE_SIZE;
}

/* Takes @taken_path, which may be NULL. */
static char *
keep_if_sane (char *taken_path)
{
  g_autofree char *path = taken_path;
  struct stat info;

  return path != NULL && stat (path, &info) == 0 && is_sane (&info)
             ? g_canonicalize_filename (path, NULL)
             : NULL;
}

static gboolean
lies_in (const char *path, const char *folder)
{
  return g_str_has_prefix (path, folder) && strchr ("/", path[strlen (folder)]) != NULL;
}

static gboolean
is_relative (const char *path)
{
  return !g_path_is_absolute (path) && strstr (path, "://") == NULL;
}

char *
cg_source_file_anchor (const CgProfile *profile, const char *path)
{
  g_autofree char *file = g_canonicalize_filename (profile->paths->pdata[0], NULL);
  g_autofree char *folder = g_path_get_dirname (file);

  return is_relative (path) ? g_build_filename (folder, path, NULL) : g_strdup (path);
}

static char *
find_moved (const char *path, const char *const *folders)
{
  char *found = NULL;

  for (guint i = 0; found == NULL && folders != NULL && folders[i] != NULL; i += 2)
    if (folders[i][0] == '\0' || lies_in (path, folders[i]))
      found = keep_if_sane (g_build_filename (folders[i + 1], path + strlen (folders[i]), NULL));
  return found;
}

/* Every project has a main.c, so the working folder is trusted only if it holds the profile or
 * some of the profiled code. The home folder and those above it hold everything, so they do not
 * count. */
static gboolean
works_in_project (const CgProfile *profile)
{
  g_autofree char *folder = g_get_current_dir ();
  g_autofree char *file = g_canonicalize_filename (profile->paths->pdata[0], NULL);

  if (lies_in (g_get_home_dir (), folder))
    return FALSE;
  for (gsize i = 0; i < profile->functions.len; i++)
    if (lies_in (cg_profile_string (profile, profile->functions.data[i].module) ?: "", folder))
      return TRUE;
  return lies_in (file, folder);
}

static char *
find_relative (const CgProfile *profile, const char *path, const char *const *folders)
{
  g_autofree char *beside = cg_source_file_anchor (profile, path);
  char *found = keep_if_sane (g_strdup (beside));

  found = found ?: find_moved (beside, folders);
  found = found ?: find_moved (path, folders);
  return found == NULL && works_in_project (profile) ? keep_if_sane (g_strdup (path)) : found;
}

/* The longest ending of @path that is below @folder. */
static char *
find_below (const char *folder, const char *path)
{
  char *found = NULL;

  for (const char *ending = path; found == NULL && ending != NULL;
       ending = strchr (ending + 1, '/'))
    found = keep_if_sane (g_build_filename (folder, ending, NULL));
  return found;
}

static char *
dup_local_path (const char *path)
{
  return (g_str_has_prefix (path, "file://") ? g_filename_from_uri (path, NULL, NULL) : NULL)
             ?: g_strdup (path);
}

/* Takes @path, which may be NULL. */
static void
add_once (GPtrArray *paths, char *path)
{
  if (path != NULL && !g_ptr_array_find_with_equal_func (paths, path, g_str_equal, NULL))
    g_ptr_array_add (paths, path);
  else
    g_free (path);
}

GStrv
cg_source_file_list (const CgProfile *profile, const char *path, const CgCodeSearch *search)
{
  const char *const *moved = (const char *const *) search->moved_folders;
  GPtrArray *paths = g_ptr_array_new ();

  for (guint i = 0; search->source_folders != NULL && search->source_folders[i] != NULL; i++)
    add_once (paths, find_below (search->source_folders[i], path));
  if (is_relative (path))
    add_once (paths, find_relative (profile, path, moved));
  else
    {
      g_autofree char *local = dup_local_path (path);

      add_once (paths, find_moved (path, moved));
      add_once (paths, keep_if_sane (cg_sandbox_dup_inner_path (local)));
    }
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (paths, FALSE);
}

gboolean
cg_source_file_is_in_place (const char *recorded, const char *found)
{
  g_autofree char *local = dup_local_path (recorded);
  g_autofree char *canonical = g_canonicalize_filename (local, "/");

  return is_relative (recorded) ? g_str_has_suffix (found, canonical)
                                : g_str_equal (canonical, cg_sandbox_get_outer_path (found));
}

void
cg_source_file_derive_folders (const char *recorded, const char *found, char **old_folder,
                               char **new_folder)
{
  gsize n_old = strlen (recorded);
  gsize n_new = strlen (found);
  gsize n_common = 0;

  for (gsize n = 1; n <= MIN (n_old, n_new) && recorded[n_old - n] == found[n_new - n]; n++)
    if (recorded[n_old - n] == '/' || (n == n_old && n < n_new && found[n_new - n - 1] == '/'))
      n_common = n;
  *old_folder = g_strndup (recorded, n_old - n_common);
  *new_folder = g_strndup (found, n_new - n_common);
}

gboolean
cg_source_file_is_at_hand (const CgProfile *profile, const char *file, const CgCodeSearch *search)
{
  g_auto (GStrv) paths = file != NULL ? cg_source_file_list (profile, file, search) : NULL;

  return paths != NULL && paths[0] != NULL;
}
