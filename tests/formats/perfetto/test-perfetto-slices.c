/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perfetto/cg-test-perfetto.h"

static void
assert_slices (const char *trace, const char *stacks, const char *warnings)
{
  cg_test_perfetto_assert (trace, "duration", stacks, warnings);
}

static void
assert_times (const char *trace, const char *expected)
{
  cg_test_perfetto_assert_times (trace, "duration", expected);
}

static void
test_begins_and_ends_nest (void)
{
  assert_slices ("1{10:1 8:100 11{9:1 10:1} 12{2{1:1 2'outer'}}} 1{10:1 8:110 11{9:1 "
                 "23'_Z4betav'}} 1{10:1 8:115 11{9:3 23'instant'}}"
                 "1{10:1 8:130 11{9:2}} 1{10:1 8:200 11{9:2}}",
                 "outer 80\nouter;beta() 20\n", "");
  assert_slices ("1{8:1 11{9:1 10:5}} 1{8:3 11{9:2}}", "[unnamed] 2\n", "*name is not defined*");
}

#define LEGACY                                                                                     \
  "1{10:1 44{1:7 2:8 6:100} 12{2{1:1 2'a'} 2{1:2 2'b'}}} 1{10:1 11{1:1 6{1:1 2:66}}} 1{10:1 "      \
  "11{1:2 9:1 6{2:73}}}"                                                                           \
  "1{10:1 11{1:3 6{1:2 2:88 3:2}}} 1{10:1 11{16:109 6{1:2 2:88 3:1}}} 1{10:1 8:5 11{1:10 9:1 "     \
  "6{2:69}}}"

static void
test_legacy_events_run_on_their_thread (void)
{
  assert_slices (LEGACY, "a 12000\na;b 3000\n", "");
  assert_times (LEGACY, "0-15000 5000-7000 8000-9000");
  assert_slices (LEGACY "1{10:1 11{1:0 6{2:88 3:-1}}}", "a 12000\na;b 3000\n", "*negative length*");
}

#define TRACKS                                                                                     \
  "1{10:1 13:1 59{11{11:5}} 60{1:5 4{1:7 2:8 5'ui'}}} 1{60{1:4 3{1:7 6'app'}}}"                    \
  "1{10:1 8:0 11{9:1 23'default'}} 1{10:1 8:1 11{9:1 11:6 23'child'}} 1{10:2 8:3 11{9:2 11:6}} "   \
  "1{10:2 8:9 11{9:2 11:5}}"                                                                       \
  "1{10:1 13:1 8:2 11{9:1 23'thread'}} 1{10:1 8:6 11{9:2}} 1{10:2 8:4 11{9:1 23'zero'}} 1{10:1 "   \
  "8:5 11{9:2 11:0}}"                                                                              \
  "1{60{1:6 5:4 10'loader'}}"

static void
test_every_track_is_a_thread (void)
{
  assert_slices (TRACKS, "child 2\ndefault 9\nthread 4\nzero 1\n", "");
  cg_test_perfetto_assert_tracks (TRACKS,
                                  "7/8/ app/ui\n7/track-6/ app/loader\n7/8/ app/ui\n/track-0/ /\n");
}

static void
test_tracks_may_be_their_own_parents (void)
{
  cg_test_perfetto_assert_tracks ("1{60{1:1 5:1 2'loop'}} 1{8:1 11{9:1 11:1}} 1{8:2 11{9:2 11:1}}",
                                  "/track-1/ /loop\n");
}

static void
test_defaults_are_replaced_whole (void)
{
  assert_slices ("1{10:1 59{11{11:5}} 8:0 11{9:1 23'a'}} 1{10:1 59{58:6} 8:1 11{9:1 23'b'}} 1{10:1 "
                 "8:3 11{9:2}} 1{8:7 11{9:2 11:5}}",
                 "a 7\nb 2\n", "");
}

#define INCREMENTAL                                                                                \
  "1{10:1 13:1 59{58:64} 8:77 6{1{1:64 2:500 3:1 4:10} 1{1:6 2:1000} 1{1:3 2:1}}}"                 \
  "1{10:1 8:1 11{9:1 23'a'}} 1{10:1 8:2} 1{10:1 58:6 8:1020 11{9:1 23'b'}} 1{10:1 8:3 11{9:2}}"    \
  "1{10:1 6{1{1:6 2:2000} 1{1:64 2:40 4:2}}} 1{10:1 8:45 11{9:2}}"

static void
test_private_clocks_step (void)
{
  assert_times (INCREMENTAL, "0-1000 10-50");
  assert_slices (INCREMENTAL "1{10:2 58:64 8:1 11{9:1}}", "a 960\na;b 40\n",
                 "*clock that was never set*");
}

static void
test_times_move_to_the_trace_clock (void)
{
#define TWO_CLOCKS "1{58:3 8:10 11{9:1 23'a'}} 1{8:1050 11{9:2}}"
#define SNAPSHOTS(trace_clock)                                                                     \
  "1{6{1{1:3 2:5}}} 1{6{1{1:3 2:0} 1{1:6 2:1000} " trace_clock                                     \
  "}} 1{6{1{1:3 2:0} 1{1:6 2:500} 2:6}}"
  assert_times (TWO_CLOCKS, "0-1040");
  assert_times (SNAPSHOTS ("") TWO_CLOCKS, "0-40");
  assert_times (TWO_CLOCKS SNAPSHOTS ("2:3"), "0-40");
  assert_times (TWO_CLOCKS SNAPSHOTS ("2:5"), "0-1040");
  assert_times ("1{6{1{1:900 2:7} 1{1:6 2:100}}} 1{58:900 8:8 11{9:1}} 1{8:104 11{9:2}}", "0-3");
}

static void
test_waiting_keeps_the_order_of_events (void)
{
  assert_slices (
      "1{6{2:6}} 1{58:3 8:0 11{9:1 23'a'}} 1{8:100 11{9:1 23'b'}} 1{6{1{1:3 2:0} 1{1:6 2:100}}}"
      "1{8:100 11{9:1 23'c'}} 1{8:101 11{9:2}} 1{8:103 11{9:2}} 1{8:107 11{9:2}}",
      "a 4\na;b 2\na;b;c 1\n", "");
}

static void
test_times_beyond_64_bits_are_refused (void)
{
  cg_test_wire_assert_refused ("1{11{9:1 16:1}} 1{11{9:2 16:0x7000000000000000}}", "*64 bits*");
}

static void
test_survives_damage (void)
{
  cg_test_wire_assert_survives_damage (LEGACY);
  cg_test_wire_assert_survives_damage (TRACKS);
  cg_test_wire_assert_survives_damage (INCREMENTAL);
}

static void
test_global_clocks_serve_every_sequence (void)
{
#define GLOBAL "1{10:1 6{1{1:6 2:9000} 1{1:130 2:50 4:100}}} 1{10:2 58:130 8:52 11{9:1 23'a'}}"
  assert_slices (GLOBAL "1{10:3 8:9900 11{9:2}}", "a 700\n", "");
  assert_slices (
      GLOBAL "1{6{1{1:6 2:20000} 1{1:130 2:0 3:1 4:10}}} 1{10:4 58:130 8:1} 1{58:130 8:2 11{9:2}}",
      "a 10830\n", "");
  assert_slices (GLOBAL "1{58:131 8:1 11{9:2}} 1{8:9201 11{9:2}}", "a 1\n", "*never set*");
}

static void
test_legacy_events_may_name_their_thread (void)
{
#define OVERRIDES                                                                                  \
  "1{10:1 44{1:7 2:8}} 1{10:1 11{16:1 23'a' 11:3 6{2:88 3:9 19:9}}}"                               \
  "1{10:1 11{16:2 23'b' 6{2:88 3:2 18:4}}} 1{10:1 11{16:2 23'c' 6{2:88 3:1}}}"
  assert_slices (OVERRIDES, "a 9000\nb 2000\nc 1000\n", "");
  cg_test_perfetto_assert_tracks (OVERRIDES, "7/9/ /\n4/4/ /\n7/8/ /\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto/slices/begins-and-ends-nest", test_begins_and_ends_nest);
  g_test_add_func ("/perfetto/slices/legacy-events-run-on-their-thread",
                   test_legacy_events_run_on_their_thread);
  g_test_add_func ("/perfetto/slices/every-track-is-a-thread", test_every_track_is_a_thread);
  g_test_add_func ("/perfetto/slices/tracks-may-be-their-own-parents",
                   test_tracks_may_be_their_own_parents);
  g_test_add_func ("/perfetto/slices/defaults-are-replaced-whole",
                   test_defaults_are_replaced_whole);
  g_test_add_func ("/perfetto/slices/private-clocks-step", test_private_clocks_step);
  g_test_add_func ("/perfetto/slices/times-move-to-the-trace-clock",
                   test_times_move_to_the_trace_clock);
  g_test_add_func ("/perfetto/slices/waiting-keeps-the-order-of-events",
                   test_waiting_keeps_the_order_of_events);
  g_test_add_func ("/perfetto/slices/times-beyond-64-bits-are-refused",
                   test_times_beyond_64_bits_are_refused);
  g_test_add_func ("/perfetto/slices/survives-damage", test_survives_damage);
  g_test_add_func ("/perfetto/slices/global-clocks-serve-every-sequence",
                   test_global_clocks_serve_every_sequence);
  g_test_add_func ("/perfetto/slices/legacy-events-may-name-their-thread",
                   test_legacy_events_may_name_their_thread);
  return g_test_run ();
}
