/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-sandbox.h"

#include <sys/stat.h>
#include <sys/xattr.h>

#define HOST_FOLDER "/run/host"

gboolean
cg_is_sandboxed (void)
{
  return g_getenv ("FLATPAK_ID") != NULL;
}

/* The runtime has a C library and a Python at the same paths as the user's system, but other builds
 * of them. Its files are dated 1970, so they would pass for older than any recording. */
static gboolean
is_users_file (const char *path)
{
  g_autofree char *real_path = realpath (path, NULL);

  return real_path != NULL && !g_str_has_prefix (real_path, "/usr/")
         && !g_str_has_prefix (real_path, "/app/");
}

char *
cg_sandbox_dup_inner_path (const char *path)
{
  g_autofree char *shared = NULL;

  if (!cg_is_sandboxed () || is_users_file (path))
    return g_strdup (path);
  shared = g_build_filename (HOST_FOLDER, path, NULL);
  return is_users_file (shared) ? g_steal_pointer (&shared) : NULL;
}

const char *
cg_sandbox_get_outer_path (const char *path)
{
  return cg_is_sandboxed () && g_str_has_prefix (path, HOST_FOLDER "/")
             ? path + strlen (HOST_FOLDER)
             : path;
}

/* Whether @path is FOLDER/doc/ID/NAME. */
static gboolean
is_document_below (const char *path, const char *folder)
{
  g_autofree char *own_folder = g_path_get_dirname (path);
  g_autofree char *above = g_path_get_dirname (own_folder);
  g_autofree char *documents = g_build_filename (folder, "doc", NULL);

  return g_str_equal (above, documents);
}

gboolean
cg_sandbox_is_handed_alone (const char *path)
{
  return cg_is_sandboxed ()
         && (is_document_below (path, g_getenv ("XDG_RUNTIME_DIR") ?: "/")
             || is_document_below (path, "/run/flatpak"));
}

char *
cg_sandbox_dup_original_path (const char *path)
{
  char original[PATH_MAX] = "";
  struct stat ours, theirs;

  if (cg_is_sandboxed ()
      && getxattr (path, "user.document-portal.host-path", original, sizeof original - 1) > 0
      && stat (path, &ours) == 0 && stat (original, &theirs) == 0 && ours.st_size == theirs.st_size
      && ours.st_mtime == theirs.st_mtime)
    return g_strdup (original);
  return g_strdup (path);
}
