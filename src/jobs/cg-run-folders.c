/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-run-folders.h"

#include "formats/cg-format-table.h"

/* Hidden files are no runs, nor are the names that samply keeps beside a profile, or the recording
 * that perf has put aside for a newer one. */
static gboolean
may_be_run (const char *name)
{
  return name[0] != '.' && !g_str_has_suffix (name, ".syms.json")
         && !g_str_has_suffix (name, ".old");
}

static GPtrArray *
list_runs (const char *folder)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    if (may_be_run (name))
      g_ptr_array_add (paths, g_build_filename (folder, name, NULL));
  g_ptr_array_sort (paths, cg_compare_paths);
  return paths;
}

GStrv
cg_run_folders_expand (GStrv paths, gboolean *has_folder)
{
  g_autoptr (GStrvBuilder) expanded = g_strv_builder_new ();

  if (paths == NULL)
    return NULL;
  for (; *paths != NULL; paths++)
    {
      gboolean holds_runs = !g_str_equal (*paths, "-") && g_file_test (*paths, G_FILE_TEST_IS_DIR)
                            && cg_format_detect_folder (*paths, NULL) == NULL;
      g_autoptr (GPtrArray) runs = holds_runs ? list_runs (*paths) : g_ptr_array_new ();

      /* An empty folder stays, so that the loader says what is wrong with it. */
      if (runs->len == 0)
        g_strv_builder_add (expanded, *paths);
      for (guint i = 0; i < runs->len; i++)
        g_strv_builder_add (expanded, runs->pdata[i]);
      *has_folder |= runs->len > 0;
    }
  return g_strv_builder_end (expanded);
}
