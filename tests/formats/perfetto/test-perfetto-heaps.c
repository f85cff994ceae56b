/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perfetto/cg-test-perfetto.h"

/* A packet with one whole dump. */
#define DUMP(index, dump) "1{10:1 37{7:" #index " 5{" dump "}}" STACKS "}"

#define RUNNING_DUMPS                                                                              \
  DUMP (0, "1:7 9:1000 2{1:1 2:100 3:10 5:4 6:1} 2{1:2 2:50 5:1}")                                 \
  DUMP (1, "1:7 9:1500 2{1:1 2:120 3:100 5:5 6:4}") DUMP (2, "1:7 9:1900 2{1:2 2:50 5:1}")

static void
test_last_totals_count (void)
{
  cg_test_perfetto_assert (RUNNING_DUMPS, "allocated", "main 120\nmain;work 50\n", "");
  cg_test_perfetto_assert (RUNNING_DUMPS, "leaked", "main 20\nmain;work 50\n", "");
  cg_test_perfetto_assert (RUNNING_DUMPS, "allocations", "main 5\nmain;work 1\n", "");
  cg_test_perfetto_assert (RUNNING_DUMPS, "leaked_allocations", "main 1\nmain;work 1\n", "");
}

static void
test_changes_between_dumps_are_timed (void)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (RUNNING_DUMPS);

  cg_test_perfetto_assert_times (RUNNING_DUMPS, "leaked", "0:90 0:50 500:-70");
  g_assert_cmpint (profile->duration, ==, 900);
}

static void
test_totals_are_kept_apart_by_their_key (void)
{
  static const char trace[] =
      DUMP (0, "1:7 11'libc' 2{1:1 2:1}") DUMP (1, "1:8 11'libc' 2{1:1 2:2}") DUMP (
          2, "1:7 11'own' 2{1:1 2:4}") "1{10:2 37{5{1:7 11'libc' 2{1:1 2:8}}}" STACKS "}"
                                       "1{10:1 37{7:3 5{1:7 11'libc' 2{1:9 2:16}}} 12{7{1:9 2:1}}}"
                                       "1{10:1 13:1 37{7:4 5{1:7 11'libc' 2{1:1 2:32}}} 12{7{1:1 "
                                       "2:2}" FRAMES "}}"
                                       "1{2{1{1:7 3'app' 3'--fast'}}}";

  cg_test_perfetto_assert (trace, "allocated", "main 31\nwork 32\n", "");
  cg_test_perfetto_assert_tracks (trace, "7//libc app/\n8//libc /\n7//own app/\n");
}

static void
test_dump_at_the_peak_has_maxima (void)
{
  static const char trace[] =
      DUMP (0, "1:7 2{1:1 8:64 9:3 3:5} 13:4096") DUMP (1, "1:8 2{1:2 8:32 9:2}");

  cg_test_perfetto_assert (trace, "leaked", "main 64\nmain;work 32\n", "");
  cg_test_perfetto_assert (trace, "allocated", "main 64\nmain;work 32\n", "");
  cg_test_perfetto_assert (trace, "leaked_allocations", "main 3\n", "");
}

static void
test_java_heap_has_no_frees (void)
{
  cg_test_perfetto_assert (DUMP (0, "2{1:1 2:64 3:60} 11'com.android.art'"), "leaked", "main 64\n",
                           "");
}

static void
test_samples_wait_for_their_callstacks (void)
{
#define CONTINUED "1{10:1 37{6:1 5{2{1:3 2:5}}}} 1{10:2 37{}} 1{10:1" STACKS "}"
  cg_test_perfetto_assert (CONTINUED "1{10:1 37{7:1}} 1{10:1 13:1}", "leaked", "main;work;leaf 5\n",
                           "");
  cg_test_perfetto_assert (CONTINUED, "leaked", "main;work;leaf 5\n", "*cut off*");
  cg_test_perfetto_assert_gaps (CONTINUED, "cut");
}

#define ANDROID_10                                                                                 \
  "1{10:1 37{6:1 5{2{1:1 2:5}}}" STACKS "}"                                                        \
  "1{10:1 37{7:1 1{1:1 2'old'} 1{1:2 2'b.so'} 4{1:1 2:1 7:2} 2{1:9 2:1 3:1} 3{1:1 2:9 "            \
  "2:3}}}" DUMP (2, "2{1:1 2:7}")

static void
test_android_10_tables_come_first_and_go (void)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (ANDROID_10);

  cg_test_assert_stacks (profile, "leaked", "main 7\nold;leaf 5\n");
  cg_test_assert_symbols (profile, "leaf /b.so -:0\nmain /lib/a.so -:0\nold /b.so -:0\n");
}

static void
test_losses_are_warned_of (void)
{
  cg_test_perfetto_assert (DUMP (1, "2{1:1 2:1}"), "leaked", "main 1\n", "*are missing here");
  cg_test_perfetto_assert (DUMP (0, "2{1:1 2:1} 2{1:4 2:1}"), "leaked", "main 1\n",
                           "*callstack is unknown*");
  cg_test_perfetto_assert (DUMP (0, "1:7 4:1 7:1 8:1 10:1 14:2"), "leaked", "",
                           "*process 7*already*\n*overflowed\n*corrupted\n*limit*\n*failed*");
  cg_test_perfetto_assert_gaps (DUMP (0, "1:7 7:1"), "lost");
}

static void
test_totals_beyond_64_bits_are_refused (void)
{
  cg_test_wire_assert_refused (DUMP (0, "2{1:1 2:0x8000000000000000}"), "*64 bits*");
}

static void
assert_metrics (const char *trace, const char *names, const char *first)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (trace);
  g_autofree char *list = cg_profile_list_metrics (profile);

  g_assert_cmpstr (list, ==, names);
  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, first);
}

static void
test_each_kind_brings_its_metrics (void)
{
#define SAMPLE "1{10:1 66{4:1}" STACKS "}"
#define SLICE "1{8:1 11{9:1 23'a'}} 1{8:2 11{9:2}}"
  assert_metrics (SAMPLE, "samples", "samples");
  assert_metrics (SAMPLE SLICE, "samples, duration", "duration");
  assert_metrics (SAMPLE SLICE RUNNING_DUMPS,
                  "allocations, allocated, leaked, leaked_allocations, samples, duration",
                  "leaked");
  cg_test_wire_assert_refused ("1{10:1 1{1:0}} 1{66{6:5}} 1{11{9:3}}",
                               "*no profile data: no heap profile*");
}

static void
test_survives_damage (void)
{
  cg_test_wire_assert_survives_damage (RUNNING_DUMPS);
  cg_test_wire_assert_survives_damage (ANDROID_10);
}

static void
test_totals_that_fall_have_started_again (void)
{
#define FREED DUMP (0, "2{1:1 2:900 3:900 5:3 6:3}")
  cg_test_perfetto_assert (FREED DUMP (1, "2{1:1 2:40 5:4}"), "allocated", "main 940\n", "");
  cg_test_perfetto_assert (FREED DUMP (1, "2{1:1 2:950 5:1}"), "allocated", "main 1850\n", "");
  cg_test_perfetto_assert (FREED DUMP (1, "2{1:1 2:950 5:1}"), "leaked", "main 950\n", "");
  /* A stack's share of a later peak can be smaller. */
  cg_test_perfetto_assert (DUMP (0, "2{1:1 8:64}") DUMP (1, "2{1:1 8:16}"), "allocated",
                           "main 16\n", "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto/heaps/last-totals-count", test_last_totals_count);
  g_test_add_func ("/perfetto/heaps/changes-between-dumps-are-timed",
                   test_changes_between_dumps_are_timed);
  g_test_add_func ("/perfetto/heaps/totals-are-kept-apart-by-their-key",
                   test_totals_are_kept_apart_by_their_key);
  g_test_add_func ("/perfetto/heaps/dump-at-the-peak-has-maxima", test_dump_at_the_peak_has_maxima);
  g_test_add_func ("/perfetto/heaps/java-heap-has-no-frees", test_java_heap_has_no_frees);
  g_test_add_func ("/perfetto/heaps/samples-wait-for-their-callstacks",
                   test_samples_wait_for_their_callstacks);
  g_test_add_func ("/perfetto/heaps/android-10-tables-come-first-and-go",
                   test_android_10_tables_come_first_and_go);
  g_test_add_func ("/perfetto/heaps/losses-are-warned-of", test_losses_are_warned_of);
  g_test_add_func ("/perfetto/heaps/totals-beyond-64-bits-are-refused",
                   test_totals_beyond_64_bits_are_refused);
  g_test_add_func ("/perfetto/heaps/each-kind-brings-its-metrics",
                   test_each_kind_brings_its_metrics);
  g_test_add_func ("/perfetto/heaps/survives-damage", test_survives_damage);
  g_test_add_func ("/perfetto/heaps/totals-that-fall-have-started-again",
                   test_totals_that_fall_have_started_again);
  return g_test_run ();
}
