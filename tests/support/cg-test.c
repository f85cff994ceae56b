/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/cg-test.h"

#include "formats/cg-load.h"

#include <ftw.h>
#include <stdio.h>

#define MAX_SEED_SIZE 8192

static CgProfile *
try_load (const void *data, gssize length, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, length < 0 ? strlen (data) : (gsize) length);

  return cg_load_bytes ("input", bytes, error);
}

/* The fuzzer's script has the small inputs of all tests saved, as seeds. */
static void
save_seed (const char *target, const void *data, gsize size)
{
  g_autofree char *folder = NULL;
  g_autofree char *path = NULL;

  if (size > MAX_SEED_SIZE)
    return;
  folder = g_build_filename (g_getenv ("CG_TEST_SEEDS"), target, NULL);
  path = g_strdup_printf ("%s/%" G_GINT64_MODIFIER "x", folder, cg_hash_bytes (data, size));
  g_mkdir_with_parents (folder, 0777);
  g_assert_true (g_file_set_contents (path, data, size, NULL));
}

static void
save_seeds (const CgProfile *profile, const void *data, gsize size)
{
  g_autoptr (GBytes) saved = g_getenv ("CG_TEST_SEEDS") != NULL ? cg_test_save (profile) : NULL;

  if (saved == NULL)
    return;
  save_seed (profile->format, data, size);
  save_seed ("callgrove", g_bytes_get_data (saved, NULL), g_bytes_get_size (saved));
}

CgProfile *
cg_test_load (const void *data, gssize length)
{
  g_autoptr (GError) error = NULL;
  CgProfile *profile = try_load (data, length, &error);

  g_assert_no_error (error);
  cg_test_assert_round_trip (profile);
  save_seeds (profile, data, length < 0 ? strlen (data) : (gsize) length);
  return profile;
}

CgProfile *
cg_test_load_file (const char *path)
{
  g_autoptr (GError) error = NULL;
  CgProfile *profile = cg_load_file (path, NULL, NULL, NULL, &error);

  g_assert_no_error (error);
  cg_test_assert_round_trip (profile);
  return profile;
}

static void
assert_matches (const char *text, const char *pattern)
{
  if (!g_pattern_match_simple (pattern, text))
    g_error ("\"%s\" does not match \"%s\"", text, pattern);
}

void
cg_test_assert_refused (const void *data, gssize length, const char *pattern)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CgProfile) profile = try_load (data, length, &error);

  g_assert_null (profile);
  assert_matches (error->message, pattern);
}

void
cg_test_assert_gaps (const CgProfile *profile, const char *expected)
{
  g_autoptr (GString) found = g_string_new (NULL);

  for (gsize i = 0; i < profile->gaps.len; i++)
    {
      const CgGap *gap = &profile->gaps.data[i];

      g_string_append_printf (found, "%s%s", i > 0 ? " " : "", gap->is_cut ? "cut" : "lost");
      if (gap->n_samples > 0)
        g_string_append_printf (found, ":%" G_GUINT64_FORMAT, gap->n_samples);
    }
  g_assert_cmpstr (found->str, ==, expected);
}

void
cg_test_assert_warnings (const CgProfile *profile, const char *pattern)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (guint i = 0; i < profile->warnings->len; i++)
    g_string_append_printf (all, "%s%s", i > 0 ? "\n" : "",
                            (const char *) profile->warnings->pdata[i]);
  assert_matches (all->str, pattern);
}

static char *
name_stack (const CgProfile *profile, CgStackId stack)
{
  GString *name = g_string_new (NULL);

  for (CgSiteId site = profile->stacks.data[stack].site; site != CG_NONE;
       site = profile->sites.data[site].parent)
    {
      const CgFrame *frame = &profile->frames.data[profile->sites.data[site].frame];

      g_assert_cmpuint (frame->n_symbols, >, 0);
      for (guint32 i = frame->n_symbols; i-- > 0;)
        {
          CgFunctionId function = profile->symbols.data[frame->first_symbol + i].function;

          g_string_prepend (name, name->len > 0 ? ";" : "");
          g_string_prepend (name,
                            cg_profile_string (profile, profile->functions.data[function].name));
        }
    }
  return g_string_free (name, FALSE);
}

static int
compare_names (gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp (a, b);
}

static gboolean
append_line (gpointer name, gpointer cost, gpointer text)
{
  if (*(gint64 *) cost != 0)
    g_string_append_printf (text, "%s %" G_GINT64_FORMAT "\n", (const char *) name,
                            *(gint64 *) cost);
  return FALSE;
}

char *
cg_test_fold (const CgProfile *profile, const char *metric_name)
{
  guint metric = cg_profile_find_metric (profile, metric_name);
  g_autofree gint64 *costs = g_new0 (gint64, profile->stacks.len + 1);
  g_autofree CgStackId *callers = g_new0 (CgStackId, profile->calls.len + 1);
  g_autoptr (GTree) sums = g_tree_new_full (compare_names, NULL, g_free, g_free);
  GString *text = g_string_new (NULL);

  g_assert_cmpuint (metric, !=, CG_NONE);
  for (gsize i = 0; i < profile->samples.len; i++)
    costs[profile->samples.data[i].stack] += cg_costs_get (&profile->sample_costs, metric, i);
  for (gsize i = 0; i < profile->calls.len && metric == profile->call_metric; i++)
    {
      const CgCall *call = &profile->calls.data[i];

      costs[call->stack] += call->end - call->start;
      callers[call->depth] = call->stack;
      if (call->depth > 0)
        costs[callers[call->depth - 1]] -= call->end - call->start;
    }

  for (gsize i = 0; i < profile->stacks.len; i++)
    {
      char *name = name_stack (profile, i);
      const gint64 *known = g_tree_lookup (sums, name);
      gint64 sum =
          costs[i] + cg_costs_get (&profile->stack_costs, metric, i) + (known != NULL ? *known : 0);

      g_tree_insert (sums, name, g_memdup2 (&sum, sizeof sum));
    }
  g_tree_foreach (sums, append_line, text);
  return g_string_free (text, FALSE);
}

void
cg_test_assert_stacks (const CgProfile *profile, const char *metric, const char *expected)
{
  g_autofree char *folded = cg_test_fold (profile, metric);

  g_assert_cmpstr (folded, ==, expected);
}

static void
assert_survives (const void *data, gsize length)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (CgProfile) profile = try_load (data, length, &error);

  g_assert_true ((profile == NULL) != (error == NULL));
  if (error != NULL)
    assert_matches (error->message, "input: ?*");
}

void
cg_test_assert_survives_damage (const void *data, gssize length)
{
  gsize size = length < 0 ? strlen (data) : (gsize) length;
  g_autoptr (GRand) dice = g_rand_new_with_seed (size);
  g_autoptr (CgProfile) whole = try_load (data, size, NULL);

  if (whole != NULL)
    save_seeds (whole, data, size);
  for (gsize cut = 0; cut < size; cut += size / 200 + 1)
    assert_survives (data, cut);
  for (guint round = 0; round < 300; round++)
    {
      g_autofree guint8 *copy = g_memdup2 (data, size);

      /* A byte from elsewhere in the file is more likely to be believed than a random one. */
      for (guint i = 0; i <= round % 3; i++)
        copy[g_rand_int_range (dice, 0, size)] =
            round % 2 == 0 ? g_rand_int (dice) : copy[g_rand_int_range (dice, 0, size)];
      assert_survives (copy, size);
    }
}

char *
cg_test_source_path (const char *relative)
{
  g_assert_nonnull (g_getenv ("CG_TEST_SOURCES"));
  return g_build_filename (g_getenv ("CG_TEST_SOURCES"), relative, NULL);
}

static char *scratch_folder;

static int
remove_entry (const char *path, const struct stat *info, int type, struct FTW *place)
{
  return remove (path);
}

static void
remove_scratch_folder (void)
{
  nftw (scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  g_free (scratch_folder);
}

char *
cg_test_scratch_path (const char *name)
{
  if (scratch_folder == NULL)
    {
      scratch_folder = g_dir_make_tmp ("callgrove-test-XXXXXX", NULL);
      g_assert_nonnull (scratch_folder);
      atexit (remove_scratch_folder);
    }
  return g_build_filename (scratch_folder, name, NULL);
}

char *
cg_test_run (const char *program, ...)
{
  g_autoptr (GPtrArray) argv = g_ptr_array_new_null_terminated (8, NULL, TRUE);
  g_autofree char *folder = cg_test_scratch_path (".");
  g_autofree char *complaint = NULL;
  g_autoptr (GError) error = NULL;
  char *output = NULL;
  va_list args;
  int status;

  va_start (args, program);
  for (const char *word = program; word != NULL; word = va_arg (args, const char *))
    g_ptr_array_add (argv, (gpointer) word);
  va_end (args);

  g_spawn_sync (folder, (char **) argv->pdata, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                &complaint, &status, &error);
  g_assert_no_error (error);
  if (!g_spawn_check_wait_status (status, NULL))
    g_error ("%s failed: %s%s", program, output, complaint);
  return output;
}
