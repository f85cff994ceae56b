/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-installation.h"

#include "base/cg-sandbox.h"
#include "model/cg-units.h"

#include <locale.h>

/* Returns the path of @name in the build folder, or NULL if the program is installed. A built
 * program lies two folders below the top of the build. */
static char *
find_in_build (const char *name)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *build = g_canonicalize_filename ("../../..", program ?: "/");
  g_autofree char *schemas = g_build_filename (build, "data", "gschemas.compiled", NULL);

  return g_file_test (schemas, G_FILE_TEST_EXISTS) ? g_build_filename (build, name, NULL) : NULL;
}

char *
cg_installation_find_data (const char *name)
{
  g_autofree char *uninstalled = find_in_build ("data");

  return g_build_filename (uninstalled ?: CG_PKGDATADIR, name, NULL);
}

char *
cg_installation_find_schemas (void)
{
  return find_in_build ("data")
             ?: g_build_filename (CG_PKGDATADIR, "..", "glib-2.0", "schemas", NULL);
}

void
cg_installation_set_locale (void)
{
  g_autofree char *uninstalled = find_in_build ("po");

  setlocale (LC_ALL, "");
  cg_units_group_digits_always ();
  bindtextdomain (GETTEXT_PACKAGE, uninstalled ?: CG_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

char *
cg_installation_dup_path_to_read (GFile *file)
{
  const char *path = g_file_peek_path (file);

  return path != NULL ? cg_sandbox_dup_original_path (path) : NULL;
}
