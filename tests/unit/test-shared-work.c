/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A trace so large that its packets are decoded, its calls nested and their statistics gathered by
 * two threads each. This also runs under ThreadSanitizer. */

#include "analysis/rows/tables/cg-function-table.h"
#include "base/protobuf/cg-wire-writer.h"
#include "unit/cg-test-engine.h"

#include <math.h>

#define N_TRACKS 4
#define N_CALLS 50000 /* on each track */
#define BEGIN 1
#define END 2

/* Appends a Perfetto packet that begins or ends the slice whose name has the id 1. */
static void
put_slice (GString *trace, guint track, guint type, guint64 time)
{
  gsize packet = cg_wire_begin (trace, 1);
  gsize event = cg_wire_begin (trace, 11);

  cg_wire_put_number (trace, 9, type);
  cg_wire_put_number (trace, 10, 1);
  cg_wire_put_number (trace, 11, track);
  cg_wire_end (trace, event);
  cg_wire_put_number (trace, 8, time);
  cg_wire_end (trace, packet);
}

/* Each call of track number n lasts 10n ns. */
static CgProfile *
load_trace (void)
{
  /* This packet names the id 1 "f". */
  g_autoptr (GString) trace = g_string_new ("\x0a\x09\x62\x07\x12\x05\x08\x01\x12\x01"
                                            "f");

  for (guint64 call = 0; call < N_CALLS; call++)
    for (guint64 track = 1; track <= N_TRACKS; track++)
      {
        put_slice (trace, track, BEGIN, 100 * call);
        put_slice (trace, track, END, 100 * call + 10 * track);
      }
  return cg_test_load (trace->str, (gssize) trace->len);
}

static void
test_statistics_are_those_of_all_calls (void)
{
  g_autoptr (CgProfile) profile = load_trace ();
  g_autoptr (CgAggregate) aggregate = cg_test_merge (profile, NULL, NULL);
  g_autoptr (CgRowSet) table = cg_function_table_new (aggregate, NULL);
  const CgCallStats *stats = cg_row_set_get_stats (
      table, cg_row_set_find (table, cg_test_function (aggregate, "f")), CG_AFTER);
  const double n = N_TRACKS * N_CALLS;

  g_assert_cmpint (stats->count, ==, n);
  g_assert_cmpint (stats->duration.min, ==, 10);
  g_assert_cmpint (stats->duration.max, ==, 40);
  g_assert_cmpfloat_with_epsilon (stats->duration.mean, 25, 1e-6);
  g_assert_cmpfloat_with_epsilon (cg_moments_get_deviation (&stats->duration, stats->count),
                                  sqrt (125 * n / (n - 1)), 1e-6);
  g_assert_cmpuint (stats->shortest.track, ==, 0);
  g_assert_cmpuint (stats->longest.track, ==, N_TRACKS - 1);
  g_assert_cmpint (stats->longest.start, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/shared-work/statistics-are-those-of-all-calls",
                   test_statistics_are_those_of_all_calls);
  return g_test_run ();
}
