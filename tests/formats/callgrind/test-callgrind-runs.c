/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Whole runs: the files that belong to one, and recordings by the real Valgrind. */

#include "analysis/rows/tables/cg-cycles.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "formats/callgrind/cg-callgrind-siblings.h"
#include "support/cg-test.h"

static void
write_file (const char *name, const char *text)
{
  g_autofree char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static char *
list_siblings (const char *name)
{
  g_autofree char *path = cg_test_scratch_path (name);
  g_auto (GStrv) siblings = cg_callgrind_find_siblings (path);
  GString *names = g_string_new (NULL);

  for (guint i = 0; siblings[i] != NULL; i++)
    {
      g_assert_true (g_file_test (siblings[i], G_FILE_TEST_IS_REGULAR));
      g_string_append_printf (names, "%s%s", i > 0 ? " " : "", strrchr (siblings[i], '/') + 1);
    }
  return g_string_free (names, FALSE);
}

static void
assert_siblings (const char *name, const char *expected)
{
  g_autofree char *names = list_siblings (name);

  g_assert_cmpstr (names, ==, expected);
}

static void
test_siblings_are_of_the_same_run (void)
{
  const char *const names[] = { "out.12-01",   "out.12-02",  "out.12.10-01",
                                "out.12.2-01", "out.12.bak", "other.12" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    write_file (names[i], "# callgrind format\npid: 12\ncmd: app\nevents: Ir\n");
  write_file ("out.12", "");
  write_file ("out.123", "# callgrind format\npid: 123\ncmd: app\nevents: Ir\n");
  write_file ("out.13", "# callgrind format\npid: 12\ncmd: tool\nevents: Ir\n");
  write_file ("out.14", "cmd: app\nevents: Ir\n");
  write_file ("out.15", "cmd: app\nevents: Ir\n");

  assert_siblings ("out.12", "out.12-01 out.12-02 out.12.2-01 out.12.10-01");
  assert_siblings ("out.12.2-01", "out.12-01 out.12-02 out.12.10-01");
  assert_siblings ("out.123", "");
  assert_siblings ("out.14", "");
  assert_siblings ("out.99", "");
  assert_siblings ("nowhere/out.12", "");
}

/* Records the program to @name. FALSE if the test is skipped. */
static gboolean
record (const char *name, const char *tool, const char *option, const char *other_option)
{
  g_autofree char *valgrind = g_find_program_in_path ("valgrind");
  g_autofree char *source = cg_test_source_path ("formats/callgrind/programs/mutual.c");
  g_autofree char *tool_option = g_strdup_printf ("--tool=%s", tool);
  g_autofree char *out_option = g_strdup_printf ("--%s-out-file=%s", tool, name);

  if (valgrind == NULL)
    {
      g_test_skip ("Valgrind is not installed");
      return FALSE;
    }
  g_free (cg_test_run ("cc", "-g", "-O0", "-o", "mutual", source, NULL));
  g_free (cg_test_run (valgrind, tool_option, out_option, option, other_option, "./mutual", NULL));
  return TRUE;
}

static CgProfile *
load (const char *name)
{
  g_autofree char *path = cg_test_scratch_path (name);
  CgProfile *profile = cg_test_load_file (path);

  cg_test_assert_warnings (profile, "");
  return profile;
}

static const char *
get_name (const CgProfile *profile, CgFunctionId function)
{
  return function != CG_NONE ? cg_profile_string (profile, profile->functions.data[function].name)
                             : NULL;
}

/* The instructions of a function itself if @callee is NULL, or else of its calls to that. */
static gint64
sum_places (const CgProfile *profile, const char *function, const char *callee, gint64 n_calls)
{
  gint64 cost = 0, calls = 0;

  for (gsize i = 0; i < profile->line_costs.rows.len; i++)
    if (g_str_equal (get_name (profile, profile->line_costs.rows.data[i].function), function)
        && g_strcmp0 (get_name (profile, profile->line_costs.rows.data[i].callee), callee) == 0)
      {
        cost +=
            cg_costs_get (&profile->line_costs.values, cg_profile_find_metric (profile, "Ir"), i);
        calls += profile->line_costs.calls.data[i];
      }
  g_assert_cmpint (calls, ==, n_calls);
  g_assert_cmpint (cost, >, 0);
  return cost;
}

/* The C library has cycles of its own. */
static void
assert_cycle (CgProfile *profile, gint64 cost)
{
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgAggregate) aggregate = cg_aggregate_new (profile_set, query, NULL, NULL);
  g_autoptr (CgRowSet) functions = cg_function_table_new (aggregate, NULL);
  g_autoptr (CgRowSet) cycles = cg_cycles_new (functions, 0);
  g_autoptr (CgRowSet) members = NULL;
  guint32 row = 0;

  while (row < cycles->n && !g_str_has_prefix (get_name (profile, cycles->functions[row]), "is_"))
    row++;
  g_assert_cmpuint (row, <, cycles->n);
  g_assert_cmpint (cg_row_set_get (cycles, row, CG_SELF, CG_AFTER, 0), ==, cost);
  g_assert_cmpint (cg_row_set_get (cycles, row, CG_INCLUSIVE, CG_AFTER, 0), ==, cost);
  g_assert_cmpint (cg_row_set_get (cycles, row, CG_CALLS, CG_AFTER, 0), ==, 1);

  members = cg_row_set_expand (cycles, row);
  g_assert_cmpuint (members->n, ==, 2);
  for (guint32 i = 0; i < members->n; i++)
    g_assert_true (g_str_has_prefix (get_name (profile, members->functions[i]), "is_"));
}

static void
test_records_mutual_recursion (void)
{
  g_autoptr (CgProfile) profile = NULL;

  if (!record ("recursion", "callgrind", "--separate-recs=1", "--dump-instr=yes"))
    return;
  profile = load ("recursion");

  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "./mutual");
  g_assert_cmpint (sum_places (profile, "is_even", "is_odd", 5), >,
                   sum_places (profile, "is_odd", "is_even", 5));
  g_assert_cmpint (sum_places (profile, "main", "is_even", 1), ==,
                   sum_places (profile, "is_even", NULL, 0)
                       + sum_places (profile, "is_odd", NULL, 0));
  assert_cycle (profile, sum_places (profile, "main", "is_even", 1));
}

static void
test_cachegrind_counts_as_callgrind_does (void)
{
  g_autoptr (CgProfile) graph = NULL;
  g_autoptr (CgProfile) flat = NULL;

  if (!record ("graph", "callgrind", "--separate-recs=1", "--collect-jumps=yes")
      || !record ("flat", "cachegrind", "--cache-sim=no", "--branch-sim=yes"))
    return;
  graph = load ("graph");
  flat = load ("flat");

  g_assert_cmpint (sum_places (flat, "is_odd", NULL, 0), ==, sum_places (graph, "is_odd", NULL, 0));
}

static void
test_records_dumps (void)
{
  g_autoptr (CgProfile) combined = NULL;

  if (!record ("dumps", "callgrind", "--dump-before=main", "--separate-threads=yes")
      || !record ("combined", "callgrind", "--dump-before=main", "--combine-dumps=yes"))
    return;
  assert_siblings ("dumps", "dumps-01 dumps.1-01");

  combined = load ("combined");
  g_assert_cmpuint (combined->tracks.len, ==, 2);
  g_assert_cmpuint (combined->tracks.data[1].part, ==, 2);
  g_assert_cmpstr (cg_profile_string (combined, combined->tracks.data[0].name), ==,
                   "--dump-before=main");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/callgrind-runs/siblings-are-of-the-same-run",
                   test_siblings_are_of_the_same_run);
  g_test_add_func ("/callgrind-runs/records-mutual-recursion", test_records_mutual_recursion);
  g_test_add_func ("/callgrind-runs/cachegrind-counts-as-callgrind-does",
                   test_cachegrind_counts_as_callgrind_does);
  g_test_add_func ("/callgrind-runs/records-dumps", test_records_dumps);
  return g_test_run ();
}
