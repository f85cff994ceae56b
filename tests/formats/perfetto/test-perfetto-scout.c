/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Packets that are decoded ahead of the reader mean the same as those that it decodes itself. */

#include "base/io/cg-read-ahead.h"
#include "formats/perfetto/cg-test-perfetto.h"

/* Slices wait until the trace has named its clock, and are read one by one meanwhile. */
#define START                                                                                      \
  "1{10:1 6{2:6}} 1{10:1 13:1 12{2{1:1 2'a'} 2{1:0x100000001 2'wide'}}} 1{10:1" STACKS "}"
#define ROUND                                                                                      \
  "1{8:%u 10:1 13:2 11{9:1 10:1}} 1{10:1 13:2 8:%u 66{2:7 3:8 4:2}} 1{8:%u 10:1 13:2 11{9:2}}"
/* The scout remembers no packet that is very near the end of its bytes. */
#define FILLER "1{900'This text is as long as the longest packet that is remembered.'}"

static void
append (GString *trace, const char *notation)
{
  g_autoptr (GString) bytes = cg_test_wire_encode (notation);

  g_string_append_len (trace, bytes->str, (gssize) bytes->len);
}

/* Each round is a slice of 3 ns and a sample. */
static void
append_rounds (GString *trace, guint n)
{
  for (guint i = 0; i < n; i++)
    {
      g_autofree char *round = g_strdup_printf (ROUND, 10 * i, 10 * i + 1, 10 * i + 3);

      append (trace, round);
    }
}

static void
assert_rounds (const GString *trace, guint n)
{
  g_autoptr (CgProfile) profile = cg_test_load (trace->str, (gssize) trace->len);
  g_autofree char *slices = g_strdup_printf ("a %u\n", 3 * n);
  g_autofree char *samples = g_strdup_printf ("main;work %u\n", n);

  cg_test_assert_stacks (profile, "duration", slices);
  cg_test_assert_stacks (profile, "samples", samples);
  cg_test_assert_warnings (profile, "");
}

/* The trace is longer than the ring of chunks, so that the reading thread scouts too. */
static void
test_no_packet_is_lost_between_chunks (void)
{
  g_autoptr (GString) trace = cg_test_wire_encode (START);

  append_rounds (trace, 120000);
  g_assert_cmpuint (trace->len, >, 20 * CG_CHUNK_SIZE);
  assert_rounds (trace, 120000);
}

/* A chunk that begins inside a long packet shows the scout only the packets that it quotes. */
static void
test_bytes_that_look_like_packets_do_not_count (void)
{
  g_autoptr (GString) trace = cg_test_wire_encode (START);
  g_autoptr (GString) quoted = g_string_new (NULL);
  g_autoptr (GString) packet = g_string_new (NULL);

  append_rounds (quoted, 20000);
  g_assert_cmpuint (quoted->len, >, 2 * CG_CHUNK_SIZE);
  cg_wire_put_bytes (packet, 900, quoted->str, (gssize) quoted->len);
  cg_wire_put_bytes (trace, 1, packet->str, (gssize) packet->len);
  append_rounds (trace, 5);
  assert_rounds (trace, 5);
}

static void
test_wide_numbers_are_not_cut (void)
{
  cg_test_perfetto_assert (START "1{10:1 8:1 11{9:1 10:0x100000001}} 1{10:1 8:3 11{9:2}}",
                           "duration", "wide 2\n", "");
  cg_test_perfetto_assert (START "1{10:1 8:1 66{4:1}} 1{10:1 8:2 66{4:0x100000002}}", "samples",
                           "main 1\n", "*callstack is unknown*");
  cg_test_perfetto_assert (START "1{10:1 8:1 66{4:1}} 1{10:0x100000001 8:2 66{4:2}}", "samples",
                           "main 1\n", "*callstack is unknown*");
  cg_test_perfetto_assert (START "1{10:1 8:1 66{4:1}} 1{10:1 58:0x106 8:2 66{4:2}}", "samples",
                           "main 1\n", "*clock that was never set*");
}

static void
test_all_that_a_packet_holds_counts (void)
{
  cg_test_perfetto_assert (START "1{10:1 8:1 66{4:1} 135{6:2}}", "samples", "main 1\nmain;work 1\n",
                           "");
  cg_test_perfetto_assert (START "1{10:1 8:1 66{4:1} 11{9:1 10:1}} 1{10:1 8:3 11{9:2}}", "samples",
                           "main 1\n", "");
  cg_test_perfetto_assert (START "1{10:1 8:1 66{4:1 17:3}}", "samples", "main 1\n",
                           "*kernel lost 3 samples");
}

static void
test_the_last_timestamp_counts (void)
{
  cg_test_perfetto_assert (START "1{8:1 10:1 11{9:1 10:1}} 1{8:2 10:1 11{9:2} 8:5}" FILLER,
                           "duration", "a 4\n", "");
  cg_test_perfetto_assert (START "1{10:1 11{9:1 10:1}} 1{8:2 10:1 11{9:2}}" FILLER, "duration",
                           "a 2\n", "");
}

/* There are more names than the scout remembers. Slice number n lasts n ns, and comes twice. The
 * packets differ only after a text, whose length takes them past the longest that is remembered. */
static void
test_like_packets_are_told_apart (void)
{
  g_autoptr (GString) trace = g_string_new (NULL);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (CgProfile) profile = NULL;
  guint time = 0;

  for (guint id = 1000; id < 3000; id++)
    {
      g_autofree char *name = g_strdup_printf ("1{10:1 12{2{1:%u 2'f%u'}}}", id, id);

      append (trace, name);
      g_string_append_printf (expected, "f%u %u\n", id, 2 * id);
    }
  for (guint i = 0; i < 4000; i++)
    {
      guint id = 1000 + i / 2;
      g_autofree char *text = g_strnfill (1 + i / 80, 'x');
      g_autofree char *slice = g_strdup_printf (
          "1{8:%u 10:1 900'%s' 11{9:1 10:%u}} 1{8:%u 10:1 11{9:2}}", time, text, id, time + id);

      append (trace, slice);
      time += id + 1;
    }
  profile = cg_test_load (trace->str, (gssize) trace->len);
  cg_test_assert_stacks (profile, "duration", expected->str);
}

/* The begin of "a" at 1 ns starts a streak, and @second may look as if it continued that. */
#define AFTER_BEGIN(second) START "1{8:1 10:1 11{9:1 10:1}}" second "1{8:9 10:1 11{9:2}}" FILLER
#define NO_BEGIN "*an end has no begin*"

static void
test_a_streak_ends_where_packets_differ (void)
{
  cg_test_perfetto_assert (AFTER_BEGIN ("1{8:2 10:1 11{9:2 11:5}}"), "duration", "a 8\n", NO_BEGIN);
  cg_test_perfetto_assert (START "1{8:1 10:1 11{9:1 10:1 11:4}} 1{8:2 10:1 11{9:2 11:5}}"
                                 "1{8:9 10:1 11{9:2 11:4}}" FILLER,
                           "duration", "a 8\n", NO_BEGIN);
  cg_test_perfetto_assert (AFTER_BEGIN ("1{8:2 10:2 13:2 11{9:2}}"), "duration", "a 8\n",
                           "*depends on others that were lost*");
  cg_test_perfetto_assert (AFTER_BEGIN ("1{8:2 10:1 58:70 11{9:2}}"), "duration", "a 8\n",
                           "*clock that was never set*");
  cg_test_perfetto_assert (AFTER_BEGIN ("1{8:2 10:1 66{4:1}}"), "duration", "a 8\n", "");
  cg_test_perfetto_assert (
      AFTER_BEGIN ("1{10:1 12{2{1:1 2'b'}}} 1{8:2 10:1 11{9:1 10:1}} 1{8:5 10:1 11{9:2}}"),
      "duration", "a 5\na;b 3\n", "");
  cg_test_perfetto_assert (AFTER_BEGIN ("1{8:2 10:1 11{9:1 10:7}} 1{8:5 10:1 11{9:2}}"), "duration",
                           "a 5\na;[unnamed] 3\n", "*name is not defined*");
}

/* Each step on an incremental clock counts once, however often a long streak is cut. */
static void
test_a_long_streak_keeps_its_clock (void)
{
  g_autoptr (GString) trace = cg_test_wire_encode (
      START "1{10:1 6{1{1:6 2:100} 1{1:64 2:0 3:1 4:10}}} 1{8:0 10:1 58:64 11{9:1 10:1}}");
  g_autoptr (CgProfile) profile = NULL;

  for (guint i = 0; i < 1000; i++)
    append (trace, "1{8:1 10:1 58:64 11{9:1 10:1}} 1{8:2 10:1 58:64 11{9:2}}");
  append (trace, "1{8:5 10:1 58:64 11{9:2}}");
  profile = cg_test_load (trace->str, (gssize) trace->len);
  cg_test_assert_stacks (profile, "duration", "a 10050\na;a 20000\n");
  cg_test_assert_warnings (profile, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perfetto/scout/no-packet-is-lost-between-chunks",
                   test_no_packet_is_lost_between_chunks);
  g_test_add_func ("/perfetto/scout/bytes-that-look-like-packets-do-not-count",
                   test_bytes_that_look_like_packets_do_not_count);
  g_test_add_func ("/perfetto/scout/wide-numbers-are-not-cut", test_wide_numbers_are_not_cut);
  g_test_add_func ("/perfetto/scout/all-that-a-packet-holds-counts",
                   test_all_that_a_packet_holds_counts);
  g_test_add_func ("/perfetto/scout/the-last-timestamp-counts", test_the_last_timestamp_counts);
  g_test_add_func ("/perfetto/scout/like-packets-are-told-apart", test_like_packets_are_told_apart);
  g_test_add_func ("/perfetto/scout/a-streak-ends-where-packets-differ",
                   test_a_streak_ends_where_packets_differ);
  g_test_add_func ("/perfetto/scout/a-long-streak-keeps-its-clock",
                   test_a_long_streak_keeps_its_clock);
  return g_test_run ();
}
