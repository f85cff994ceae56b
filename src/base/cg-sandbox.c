/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-sandbox.h"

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
