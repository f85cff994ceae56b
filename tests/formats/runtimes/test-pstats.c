/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/tables/cg-function-table.h"
#include "support/cg-test.h"
#include "test-runtimes.h"

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* Sorted lines of "NAME SELF INCLUSIVE CALLS". */
static char *
list_functions (CgProfile *profile)
{
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = cg_aggregate_new (profile_set, query, NULL, NULL);
  g_autoptr (CgRowSet) rows = cg_function_table_new (aggregate, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (0, g_free, TRUE);

  for (guint32 row = 0; row < rows->n; row++)
    g_ptr_array_add (
        lines, g_strdup_printf ("%s %lld %lld %lld\n",
                                cg_aggregate_get_function (aggregate, rows->functions[row])->name,
                                (long long) cg_row_set_get (rows, row, CG_SELF, CG_AFTER, 0),
                                (long long) cg_row_set_get (rows, row, CG_INCLUSIVE, CG_AFTER, 0),
                                (long long) cg_row_set_get (rows, row, CG_CALLS, CG_AFTER, 0)));
  g_ptr_array_sort (lines, compare_lines);
  return g_strjoinv ("", (char **) lines->pdata);
}

static GBytes *
record (const char *module)
{
  g_autofree char *program = cg_test_source_path ("formats/runtimes/programs/parity.py");
  g_autofree char *path = cg_test_scratch_path ("a.prof");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  g_free (cg_test_run ("python3", "-m", module, "-o", path, program, NULL));
  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static CgProfile *
load (GBytes *bytes, gsize length)
{
  return cg_test_load (g_bytes_get_data (bytes, NULL), MIN (length, g_bytes_get_size (bytes)));
}

/* That includes the inclusive times within a cycle, and the calls of a root. */
static void
test_figures_are_pythons_own (void)
{
  g_autoptr (GBytes) bytes = record ("cProfile");
  g_autoptr (CgProfile) profile = load (bytes, G_MAXSSIZE);
  g_autofree char *ours = list_functions (profile);
  g_autofree char *theirs = cg_test_run (
      "python3", "-c",
      "import pstats\n"
      "print(*sorted(f'{key[2]} {int(own * 1e9 + .5)} {int(whole * 1e9 + .5)} {calls}'\n"
      "  for key, (_, calls, own, whole, _) in pstats.Stats('a.prof').stats.items()), sep='\\n')",
      NULL);

  g_assert_cmpstr (ours, ==, theirs);
  g_assert_true (g_pattern_match_simple (
      "*__init__ * 50\n__init__ * 50\nis_even * 500\nis_odd * 450\n", ours));
  cg_test_assert_warnings (profile, "");
  cg_test_assert_survives_damage (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static void
test_cut_file_keeps_whole_functions (void)
{
  g_autoptr (GBytes) bytes = record ("cProfile");
  g_autoptr (CgProfile) whole = load (bytes, G_MAXSSIZE);
  g_autoptr (CgProfile) cut = load (bytes, g_bytes_get_size (bytes) - 10);

  g_assert_cmpuint (cut->function_totals.len, ==, whole->function_totals.len - 1);
  cg_test_assert_gaps (cut, "cut");
}

static void
test_pure_python_profile (void)
{
  g_autoptr (GBytes) bytes = record ("profile");
  g_autoptr (CgProfile) profile = load (bytes, G_MAXSSIZE);
  g_autofree char *functions = list_functions (profile);

  g_assert_true (g_pattern_match_simple ("*is_even * 500\n*", functions));
  cg_test_assert_warnings (profile, "*estimates; use cProfile");
}

void
add_pstats_tests (void)
{
  g_test_add_func ("/pstats/figures-are-pythons-own", test_figures_are_pythons_own);
  g_test_add_func ("/pstats/cut-file-keeps-whole-functions", test_cut_file_keeps_whole_functions);
  g_test_add_func ("/pstats/pure-python-profile", test_pure_python_profile);
}
