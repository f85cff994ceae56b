/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-profile.h"

/* Applies a macro of cg-vec.h to each plain table of a profile but its metrics. */
#define FOR_EACH_TABLE(apply, profile)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    apply (&(profile)->facts);                                                                     \
    apply (&(profile)->gaps);                                                                      \
    apply (&(profile)->missing_binaries);                                                          \
    apply (&(profile)->sample_processors);                                                         \
    apply (&(profile)->functions);                                                                 \
    apply (&(profile)->tracks);                                                                    \
    apply (&(profile)->mappings);                                                                  \
    apply (&(profile)->symbols);                                                                   \
    apply (&(profile)->frames);                                                                    \
    apply (&(profile)->sites);                                                                     \
    apply (&(profile)->stacks);                                                                    \
    apply (&(profile)->samples);                                                                   \
    apply (&(profile)->sample_lengths);                                                            \
    apply (&(profile)->calls);                                                                     \
    apply (&(profile)->call_arguments);                                                            \
    apply (&(profile)->dumps);                                                                     \
    apply (&(profile)->truncated_stacks);                                                          \
    apply (&(profile)->stack_lifetimes);                                                           \
    apply (&(profile)->snapshots);                                                                 \
    apply (&(profile)->snapshot_shares);                                                           \
    apply (&(profile)->function_totals);                                                           \
    apply (&(profile)->line_costs.rows);                                                           \
    apply (&(profile)->line_costs.calls);                                                          \
  }                                                                                                \
  G_STMT_END

CgProfile *
cg_profile_new (void)
{
  CgProfile *profile = g_atomic_rc_box_new0 (CgProfile);

  cg_strings_init (&profile->strings);
  profile->paths = g_ptr_array_new_with_free_func (g_free);
  profile->warnings = g_ptr_array_new_with_free_func (g_free);
  profile->heaps = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_heap_free);
  profile->instruction_files =
      g_ptr_array_new_with_free_func ((GDestroyNotify) cg_instruction_file_free);
  return profile;
}

CgProfile *
cg_profile_new_with_own_costs (CgProfile *original)
{
  CgProfile *profile = g_atomic_rc_box_dup (sizeof *original, original);

  profile->original = cg_profile_ref (original);
  profile->metrics.data =
      g_memdup2 (original->metrics.data, original->metrics.len * sizeof (CgMetric));
  profile->metrics.capacity = original->metrics.len;
  profile->stack_costs = cg_costs_copy (&original->stack_costs);
  profile->sample_costs = cg_costs_copy (&original->sample_costs);
  profile->line_costs.values = cg_costs_copy (&original->line_costs.values);
  return profile;
}

static gpointer
copy_heap (gconstpointer heap, gpointer unused)
{
  return cg_heap_copy (heap);
}

/* A metric points to its texts, which lie among the strings. */
static void
unshare_metrics (CgProfile *profile)
{
  cg_vec_unshare (&profile->metrics);
  for (gsize i = 0; i < profile->metrics.len; i++)
    {
      CgMetric *metric = &profile->metrics.data[i];
      const char **texts[] = { &metric->name, &metric->title, &metric->description,
                               &metric->formula };

      for (guint j = 0; j < G_N_ELEMENTS (texts); j++)
        *texts[j] =
            cg_profile_string (profile, cg_strings_intern (&profile->strings, *texts[j], -1));
    }
}

CgProfile *
cg_profile_copy_draft (const CgProfile *draft)
{
  CgProfile *copy = g_atomic_rc_box_new (CgProfile);

  *copy = *draft;

  g_assert (draft->instruction_files->len == 0 && !draft->is_saved);
  copy->instruction_files = g_ptr_array_copy (draft->instruction_files, NULL, NULL);
  copy->paths = g_ptr_array_copy (draft->paths, cg_copy_string, NULL);
  copy->warnings = g_ptr_array_copy (draft->warnings, cg_copy_string, NULL);
  copy->heaps = g_ptr_array_copy (draft->heaps, copy_heap, NULL);
  copy->stack_costs = cg_costs_copy (&draft->stack_costs);
  copy->sample_costs = cg_costs_copy (&draft->sample_costs);
  copy->line_costs.values = cg_costs_copy (&draft->line_costs.values);
  cg_strings_unshare (&copy->strings);
  unshare_metrics (copy);
  FOR_EACH_TABLE (cg_vec_unshare, copy);
  return copy;
}

CgProfile *
cg_profile_ref (CgProfile *profile)
{
  return g_atomic_rc_box_acquire (profile);
}

static void
profile_clear (gpointer data)
{
  CgProfile *profile = data;

  g_free (profile->metrics.data);
  cg_costs_clear (&profile->stack_costs);
  cg_costs_clear (&profile->sample_costs);
  cg_costs_clear (&profile->line_costs.values);
  if (profile->original != NULL)
    {
      cg_profile_unref (profile->original);
      return;
    }

  g_ptr_array_unref (profile->paths);
  g_ptr_array_unref (profile->warnings);
  g_ptr_array_unref (profile->heaps);
  g_ptr_array_unref (profile->instruction_files);
  g_clear_pointer (&profile->kept_code, cg_kept_code_free);
  g_clear_pointer (&profile->saved_base, cg_profile_unref);
  g_clear_pointer (&profile->saved_view, g_variant_unref);
  g_clear_pointer (&profile->saved_notes, g_variant_unref);
  g_strfreev (profile->saved_renames);
  cg_strings_clear (&profile->strings);
  FOR_EACH_TABLE (cg_vec_clear, profile);
}

void
cg_profile_unref (CgProfile *profile)
{
  g_atomic_rc_box_release_full (profile, profile_clear);
}

void
cg_line_costs_clear (CgLineCosts *line_costs)
{
  cg_vec_clear (&line_costs->rows);
  cg_costs_clear (&line_costs->values);
  cg_vec_clear (&line_costs->calls);
}

void
cg_instruction_costs_clear (CgInstructionCosts *costs)
{
  cg_line_costs_clear (&costs->lines);
  cg_vec_clear (&costs->addresses);
  cg_vec_clear (&costs->jumps);
}

static gboolean
repeats_previous_path (const CgProfile *profile, guint run)
{
  return profile->has_repeated_paths && run > 0 && run < profile->paths->len
         && g_str_equal (profile->paths->pdata[run], profile->paths->pdata[run - 1]);
}

char *
cg_profile_dup_run_name (const CgProfile *profile, guint run, gboolean with_folder)
{
  const char *path = profile->paths->pdata[run];
  g_autofree char *name =
      with_folder ? g_filename_display_name (path) : g_filename_display_basename (path);
  guint first = run;

  while (repeats_previous_path (profile, first))
    first--;
  if (first == run && !repeats_previous_path (profile, run + 1))
    return g_steal_pointer (&name);
  return g_strdup_printf ("%s #%u", name, run - first + 1);
}

guint
cg_profile_count_files (const CgProfile *profile)
{
  guint n_files = 0;

  for (guint run = 0; run < profile->paths->len; run++)
    n_files += !repeats_previous_path (profile, run);
  return n_files;
}

guint
cg_profile_find_role (const CgProfile *profile, CgMetricRole role)
{
  for (guint i = 0; i < profile->metrics.len; i++)
    if (profile->metrics.data[i].role == role)
      return i;
  return CG_NONE;
}

guint
cg_profile_find_metric (const CgProfile *profile, const char *name)
{
  for (guint i = 0; i < profile->metrics.len; i++)
    if (g_str_equal (profile->metrics.data[i].name, name))
      return i;
  return CG_NONE;
}

char *
cg_profile_list_metrics (const CgProfile *profile)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < profile->metrics.len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", profile->metrics.data[i].name);
  return g_string_free (list, FALSE);
}

gboolean
cg_profile_has_overflowed (const CgProfile *profile)
{
  return profile->stack_costs.has_overflowed || profile->sample_costs.has_overflowed
         || profile->line_costs.values.has_overflowed;
}
