/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Several files as one profile. */
#include "analysis/aggregate/cg-series.h"
#include "analysis/rows/tables/cg-function-table.h"
#include "formats/heaptrack/cg-test-heap.h"
#include "model/cg-sum.h"

#define CALL(name, ts, dur) "{\"ph\":\"X\",\"name\":\"" #name "\",\"ts\":" #ts ",\"dur\":" #dur "}"

#define CPU_PROFILE                                                                                \
  "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},"           \
  "{\"id\":2,\"callFrame\":{\"functionName\":\"main\"}}],\"startTime\":0,\"endTime\":30,"          \
  "\"samples\":[2,2],\"timeDeltas\":[10,10]}"

static CgProfile *
add (const char *first_text, const char *second_text, GError **error)
{
  g_autoptr (CgProfile) first = cg_test_load (first_text, -1);
  g_autoptr (CgProfile) second = cg_test_load (second_text, -1);
  g_autoptr (CgBuilder) sum = cg_builder_new ();

  return cg_sum_add (sum, first, NULL, error) && cg_sum_add (sum, second, NULL, error)
             ? cg_builder_finish (sum, error)
             : NULL;
}

static void
assert_refused (const char *first, const char *second, const char *pattern)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (add (first, second, &error));
  g_assert_true (g_pattern_match_simple (pattern, error->message));
}

static void
test_cancel_ends_it (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("a;b 1\n", -1);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (CgBuilder) sum = cg_builder_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_false (cg_sum_add (sum, profile, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint (sum->profile->sites.len, ==, 0);
}

static void
test_stacks_add_up_by_function (void)
{
  g_autoptr (CgProfile) sum = add ("main;f 1\nmain;g 2\n", "h 8\nmain;g 4\nmain", NULL);

  cg_test_assert_stacks (sum, "samples", "h 8\nmain;f 1\nmain;g 6\n");
  g_assert_cmpuint (sum->functions.len, ==, 4);
  g_assert_cmpuint (sum->paths->len, ==, 2);
  cg_test_assert_warnings (sum, "input: *cut*");
}

static void
test_events_add_up_by_name (void)
{
  g_autoptr (CgProfile) sum =
      add ("events: A B\nfn=f\n1 1 2\n", "events: C A\nfn=g\n1 4 8\nfn=f\n1 16 32\n", NULL);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (sum, NULL, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  g_autofree char *metrics = cg_profile_list_metrics (sum);
  guint32 f = cg_row_set_find (table, 0);

  g_assert_cmpstr (metrics, ==, "A, B, C");
  g_assert_cmpuint (table->n, ==, 2);
  g_assert_cmpint (cg_row_set_get (table, f, CG_SELF, CG_NET, 0), ==, 33);
  g_assert_cmpint (cg_row_set_get (table, f, CG_SELF, CG_NET, 1), ==, 2);
  g_assert_cmpint (cg_row_set_get (table, f, CG_SELF, CG_NET, 2), ==, 16);
}

static void
test_calls_count_from_their_own_start (void)
{
  g_autoptr (CgProfile) sum =
      add ("[" CALL (f, 100, 5) "," CALL (g, 101, 2) "]", "[" CALL (g, 900, 7) "]", NULL);

  cg_test_assert_stacks (sum, "duration", "f 3000\nf;g 2000\ng 7000\n");
  g_assert_cmpint (sum->duration, ==, 7000);
}

static void
test_heaps_keep_their_own_peaks_and_rules (void)
{
  g_autoptr (CgProfile) sum =
      add (HEAD "+ 0\n- 0\n+ 1\n", HEAD "S leak:^g$\nc a\n+ 1\n+ 1\n", NULL);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (sum, NULL, NULL);
  g_autofree char *folded = cg_test_heap_fold (aggregate);

  g_assert_cmpstr (folded, ==, "main;f 1 1 16 16 0\nmain;g 3 0 30 20 10\n");
}

static void
test_unlike_files_are_refused (void)
{
  assert_refused ("main 1\n", HEAD, "*samples*allocations*");
  assert_refused ("main 1\n", "events: samples\nfn=main\n1 1\n", "*cannot be added up*");
  assert_refused (CPU_PROFILE, "events: duration samples\nfn=f\n1 1 1\n", "*“duration” in units*");
}

static void
assert_merge_fails (CgProfile *profile, const CgQuery *query, const char *pattern)
{
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (cg_aggregate_new (profile_set, query, NULL, &error));
  g_assert_true (g_pattern_match_simple (pattern, error->message));
}

static void
test_total_must_fit (void)
{
  g_autoptr (CgProfile) sum = add ("main 9223372036854775807\n", "main 1\n", NULL);
  g_autoptr (CgQuery) query = cg_query_new ();

  assert_merge_fails (sum, query, "*does not fit into 64 bits");
}

/* A profile in which f takes @steps of @scale each. */
static CgProfile *
make_scaled (CgUnit unit, gint64 scale, gint64 steps)
{
  CgProfile *profile = cg_test_load ("events: Ir wait\nfn=f\n1 1 1\n", -1);

  profile->metrics.data[1].unit = unit;
  profile->metrics.data[1].scale = scale;
  profile->line_costs.values.columns.data[1].data[0] = steps;
  return profile;
}

static void
test_scales_are_converted (void)
{
  g_autoptr (CgProfile) coarse = make_scaled (CG_UNIT_NANOSECONDS, 1000000, 5);
  g_autoptr (CgProfile) fine = make_scaled (CG_UNIT_NANOSECONDS, 1000, 5001);
  CgProfile *const profiles[] = { coarse, fine };

  for (guint first = 0; first < 2; first++)
    {
      g_autoptr (CgBuilder) builder = cg_builder_new ();
      g_autoptr (CgAggregate) change = cg_test_heap_merge (profiles[first], profiles[!first], NULL);
      g_autoptr (CgProfile) sum = NULL;
      g_autoptr (CgAggregate) total = NULL;

      g_assert_cmpint (cg_aggregate_get_metric (change, 1)->scale, ==, 1000);
      g_assert_cmpint (cg_aggregate_get_total (change, CG_NET, 1), ==, first == 0 ? -1 : 1);

      g_assert_true (cg_sum_add (builder, profiles[first], NULL, NULL));
      g_assert_true (cg_sum_add (builder, profiles[!first], NULL, NULL));
      sum = cg_builder_finish (builder, NULL);
      total = cg_test_heap_merge (sum, NULL, NULL);
      g_assert_cmpint (cg_aggregate_get_metric (total, 1)->scale, ==, 1000);
      g_assert_cmpint (cg_aggregate_get_total (total, CG_NET, 1), ==, 10001);
    }
  g_assert_cmpint (coarse->metrics.data[1].scale, ==, 1000000);
}

static void
test_other_units_are_not_compared (void)
{
  g_autoptr (CgProfile) time = make_scaled (CG_UNIT_NANOSECONDS, 1, 5);
  g_autoptr (CgProfile) size = make_scaled (CG_UNIT_BYTES, 1, 5);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (time, size, NULL);

  g_assert_cmpuint (cg_metrics_find (&aggregate->metrics, "wait"), ==, CG_NONE);
  g_assert_cmpuint (aggregate->warnings->len, >, 0);
  g_assert_nonnull (
      strstr (aggregate->warnings->pdata[aggregate->warnings->len - 1], "do not convert"));
}

static void
test_range_needs_times_in_every_file (void)
{
  g_autoptr (CgProfile) sum = add (CPU_PROFILE, "main 100\n", NULL);
  g_autoptr (CgQuery) query = cg_query_new ();

  cg_test_assert_warnings (sum, "Only some of the files have “duration”*");
  g_assert_false (cg_profile_has_times (sum));
  query->ranges[CG_AFTER].until = 1000 * MS;
  assert_merge_fails (sum, query, "input holds no times*");
}

static void
test_threads_of_two_files_stay_apart (void)
{
  g_autoptr (CgProfile) sum = add ("[" CALL (f, 0, 5) "]", "[" CALL (g, 0, 7) "]", NULL);

  g_assert_cmpuint (sum->tracks.len, ==, 2);
  g_assert_cmpuint (sum->tracks.data[1].run, ==, 1);
  g_assert_cmpuint (sum->stacks.data[sum->calls.data[1].stack].track, ==, 1);
}

#define SNAPSHOT(number, time, bytes, tree)                                                        \
  "snapshot=" #number "\ntime=" #time "\nmem_heap_B=" #bytes "\nmem_heap_extra_B=0\n"              \
  "mem_stacks_B=0\nheap_tree=" tree "\n"
#define MASSIF(unit, time, bytes, function)                                                        \
  "desc: (none)\ncmd: app\ntime_unit: " unit                                                       \
  "\n" SNAPSHOT (0, 0, bytes, "peak") "n1: " #bytes                                                \
                                      " (heap allocation functions) malloc\n n0: " #bytes          \
                                      " 0x1: " function                                            \
                                      " (a.c:1)\n" SNAPSHOT (1, time, bytes, "empty")

static void
test_snapshots_add_up_in_the_timeline (void)
{
  g_autoptr (CgProfile) sum = add (MASSIF ("i", 1000, 30, "f"), MASSIF ("i", 500, 12, "g"), NULL);
  g_autoptr (CgProfile) mixed =
      add (MASSIF ("i", 1000, 30, "f"), MASSIF ("ms", 500, 12, "g"), NULL);
  g_autoptr (CgAggregate) aggregate = cg_test_heap_merge (sum, NULL, NULL);
  g_autofree guint32 *classes = g_new0 (guint32, sum->stacks.len);
  g_autofree CgSeries *series =
      cg_series_new (aggregate, CG_AFTER, 0, (CgRange){ 0, 1000 }, classes, 1, NULL);

  g_assert_cmpint (cg_series_get_length (sum), ==, 1000);
  g_assert_cmpfloat (series->points[CG_SERIES_POINTS / 4], ==, 42);
  g_assert_cmpfloat (series->points[CG_SERIES_POINTS * 3 / 4], ==, 30);
  g_assert_cmpint (cg_series_get_length (mixed), ==, 0);
  cg_test_assert_warnings (mixed, "*no timeline");
}

static void
test_names_differ_by_their_bytes (void)
{
  g_autoptr (CgProfile) sum = add ("caf\xe9 1\ncaf\xe8 2\n", "caf\xe8 4\n", NULL);
  g_autoptr (CgProfile) base = cg_test_load ("caf\xe8 4\ncaf\xe9 1\n", -1);
  g_autoptr (CgProfileSet) profile_set = cg_profile_set_new (sum, base, NULL, NULL, NULL);

  g_assert_cmpuint (sum->functions.len, ==, 2);
  g_assert_cmpuint (profile_set->joined[CG_BEFORE][0], ==, 1);
  g_assert_cmpuint (profile_set->joined[CG_BEFORE][1], ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sum/stacks-add-up-by-function", test_stacks_add_up_by_function);
  g_test_add_func ("/sum/events-add-up-by-name", test_events_add_up_by_name);
  g_test_add_func ("/sum/calls-count-from-their-own-start", test_calls_count_from_their_own_start);
  g_test_add_func ("/sum/heaps-keep-their-own-peaks-and-rules",
                   test_heaps_keep_their_own_peaks_and_rules);
  g_test_add_func ("/sum/unlike-files-are-refused", test_unlike_files_are_refused);
  g_test_add_func ("/sum/total-must-fit", test_total_must_fit);
  g_test_add_func ("/sum/scales-are-converted", test_scales_are_converted);
  g_test_add_func ("/sum/other-units-are-not-compared", test_other_units_are_not_compared);
  g_test_add_func ("/sum/range-needs-times-in-every-file", test_range_needs_times_in_every_file);
  g_test_add_func ("/sum/threads-of-two-files-stay-apart", test_threads_of_two_files_stay_apart);
  g_test_add_func ("/sum/names-differ-by-their-bytes", test_names_differ_by_their_bytes);
  g_test_add_func ("/sum/snapshots-add-up-in-the-timeline", test_snapshots_add_up_in_the_timeline);
  g_test_add_func ("/sum/cancel-ends-it", test_cancel_ends_it);
  return g_test_run ();
}
