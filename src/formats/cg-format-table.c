/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/cg-format-table.h"

#include "formats/common/cg-format.h"

extern const CgFormat cg_callgrind_format;
extern const CgFormat cg_callgrove_format;
extern const CgFormat cg_cpuprofile_format;
extern const CgFormat cg_ctf_format;
extern const CgFormat cg_dhat_format;
extern const CgFormat cg_firefox_format;
extern const CgFormat cg_folded_format;
extern const CgFormat cg_gperftools_cpu_format;
extern const CgFormat cg_gperftools_heap_format;
extern const CgFormat cg_heapprofile_format;
extern const CgFormat cg_heaptrack_format;
extern const CgFormat cg_jemalloc_format;
extern const CgFormat cg_jfr_format;
extern const CgFormat cg_massif_format;
extern const CgFormat cg_perf_data_format;
extern const CgFormat cg_perf_script_format;
extern const CgFormat cg_perfetto_format;
extern const CgFormat cg_pprof_format;
extern const CgFormat cg_pstats_format;
extern const CgFormat cg_speedscope_format;
extern const CgFormat cg_sysprof_format;
extern const CgFormat cg_trace_event_format;

/* From the surest sign to the least sure: magic numbers, JSON keys, Protocol Buffers, then text. */
const CgFormat *const cg_formats[] = {
  &cg_callgrove_format,
  &cg_perf_data_format,
  &cg_sysprof_format,
  &cg_jfr_format,
  &cg_pstats_format,
  &cg_gperftools_cpu_format,
  &cg_gperftools_heap_format,
  &cg_jemalloc_format,
  &cg_heaptrack_format,
  &cg_speedscope_format,
  &cg_firefox_format,
  &cg_heapprofile_format,
  &cg_cpuprofile_format,
  &cg_dhat_format,
  &cg_trace_event_format,
  &cg_pprof_format,
  &cg_perfetto_format,
  &cg_callgrind_format,
  &cg_massif_format,
  &cg_perf_script_format,
  &cg_folded_format,
  &cg_ctf_format,
  NULL,
};

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return CG_COMPARE ((*(const CgRecipe *const *) a)->rank, (*(const CgRecipe *const *) b)->rank);
}

GPtrArray *
cg_formats_list_recipes (void)
{
  GPtrArray *recipes = g_ptr_array_new ();

  for (guint i = 0; cg_formats[i] != NULL; i++)
    for (const CgRecipe *recipe = cg_formats[i]->recipes; recipe != NULL && recipe->command != NULL;
         recipe++)
      g_ptr_array_add (recipes, (gpointer) recipe);
  g_ptr_array_sort (recipes, compare_ranks);
  return recipes;
}

GStrv
cg_formats_find_siblings (const char *format_name, const char *path)
{
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (guint i = 0; cg_formats[i] != NULL; i++)
    if (cg_formats[i]->find_siblings != NULL
        && (format_name == NULL || g_str_equal (cg_formats[i]->name, format_name)))
      {
        g_auto (GStrv) siblings = cg_formats[i]->find_siblings (path);

        g_strv_builder_addv (all, (const char **) siblings);
      }
  return g_strv_builder_end (all);
}

gboolean
cg_formats_expect_siblings (const char *format_name)
{
  for (guint i = 0; cg_formats[i] != NULL; i++)
    if (g_str_equal (cg_formats[i]->name, format_name))
      return cg_formats[i]->find_siblings != NULL;
  return FALSE;
}

gboolean
cg_formats_expect_empty_file (const char *path, const char *const *paths)
{
  for (guint i = 0; cg_formats[i] != NULL; i++)
    for (guint other = 0; cg_formats[i]->leaves_empty_file != NULL && paths[other] != NULL; other++)
      if (cg_formats[i]->leaves_empty_file (path, paths[other]))
        return TRUE;
  return FALSE;
}

gboolean
cg_formats_are_series (const char *const *paths)
{
  for (guint i = 0; cg_formats[i] != NULL && paths != NULL && paths[1] != NULL; i++)
    if (cg_formats[i]->are_series != NULL && cg_formats[i]->are_series (paths))
      return TRUE;
  return FALSE;
}
