/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records of perf.data: their order, their fields, and what they cost. */

#include "analysis/layout/cg-activity.h"
#include "cg-test-perf.h"

#include <zstd.h>

#define DEFERRED ((guint64) -640)

static void
map_three (CgTestPerf *perf)
{
  cg_test_perf_map (perf, 0x1000, 0x1000, 0, "/none/a");
  cg_test_perf_map (perf, 0x2000, 0x1000, 0, "/none/b");
  cg_test_perf_map (perf, 0x3000, 0x1000, 0, "/none/c");
  cg_test_perf_map (perf, 0xf000, 0x1000, 0xf000, "[kernel.kallsyms]_text");
}

static void
test_both_byte_orders_give_the_same (void)
{
  for (gboolean is_big_endian = FALSE; is_big_endian <= TRUE; is_big_endian++)
    {
      g_auto (CgTestPerf) perf = cg_test_perf_begin (is_big_endian);
      g_autoptr (CgProfile) profile = NULL;

      cg_test_perf_event (&perf, 1, NULL,
                          (struct perf_event_attr){ .config = PERF_COUNT_HW_INSTRUCTIONS,
                                                    .sample_type = PERF_SAMPLE_CALLCHAIN });
      perf.processor = 3;
      perf.time = 500;
      /* The return address is the first of "c", so the call is the last of "b". */
      cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0xf010, USER, 0x1000, 0x3000, 0x9000));
      perf.time = 200;
      map_three (&perf);
      profile = cg_test_perf_load (&perf);
      cg_test_assert_stacks (profile, "instructions", "[unknown];[b];[a];[kernel.kallsyms] 10\n");
      g_assert_cmpuint (profile->sample_processors.data[0], ==, 3);
      cg_test_assert_warnings (profile, "");
      cg_test_assert_survives_damage (perf.bytes->data, perf.bytes->len);
    }
}

static void
test_a_round_may_overlap_the_next (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();

  perf.time = 500;
  cg_test_perf_chain (&perf, CG_WORDS (0x1010));
  cg_test_perf_record (&perf, CG_PERF_RECORD_END_OF_ROUND, 0, NULL, 0, NULL);
  perf.time = 400;
  map_three (&perf);
  perf.time = 600;
  cg_test_perf_map (&perf, 0x1000, 0x1000, 0, "/none/later");
  cg_test_perf_record (&perf, CG_PERF_RECORD_END_OF_ROUND, 0, NULL, 0, NULL);
  cg_test_perf_assert_stacks (&perf, "samples", "[a] 1\n");
}

static void
test_the_default_is_the_first_event_that_has_samples (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin (FALSE);
  g_autoptr (CgProfile) profile = NULL;

  cg_test_perf_event (&perf, 1, "unused", (struct perf_event_attr){ 0 });
  cg_test_perf_event (&perf, 2, "second", (struct perf_event_attr){ 0 });
  cg_test_perf_event (&perf, 3, "third",
                      (struct perf_event_attr){ .sample_type = PERF_SAMPLE_CALLCHAIN });
  map_three (&perf);
  cg_test_perf_chain (&perf, CG_WORDS (0x1010, 0x2010));
  perf.id = 2;
  cg_test_perf_sample (&perf, 0x3010, NULL, 0);
  perf.id = 99;
  cg_test_perf_sample (&perf, 0x3010, NULL, 0);
  profile = cg_test_perf_load (&perf);
  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, "second");
  cg_test_assert_stacks (profile, "second", "[c] 10\n");
  cg_test_assert_stacks (profile, "third", "[b];[a] 10\n");
  cg_test_assert_gaps (profile, "lost");
}

static void
test_a_group_gives_each_event_what_it_has_added (void)
{
  const guint64 with_lost_count = 1 << 4;
  struct perf_event_attr group = { .sample_type = PERF_SAMPLE_READ,
                                   .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID
                                                  | PERF_FORMAT_TOTAL_TIME_ENABLED
                                                  | with_lost_count };
  g_auto (CgTestPerf) perf = cg_test_perf_begin (FALSE);

  cg_test_perf_event (&perf, 2, "member", group);
  cg_test_perf_event (&perf, 1, "leader", group);
  map_three (&perf);
  cg_test_perf_sample (&perf, 0x1010, CG_WORDS (2, 999, 100, 1, 0, 7, 2, 0));
  cg_test_perf_sample (&perf, 0x2010, CG_WORDS (2, 999, 250, 1, 0, 7, 2, 0));
  cg_test_perf_sample (&perf, 0x3010, CG_WORDS (2, 999, 300, 1, 0, 12, 2, 0));
  cg_test_perf_assert_stacks (&perf, "leader", "[a] 100\n[b] 150\n[c] 50\n");
  cg_test_perf_assert_stacks (&perf, "member", "[a] 7\n[c] 5\n");
}

static void
test_branches_are_a_stack_only_if_they_are_calls (void)
{
  for (gboolean are_calls = FALSE; are_calls <= TRUE; are_calls++)
    {
      g_auto (CgTestPerf) perf = cg_test_perf_begin (FALSE);

      cg_test_perf_event (
          &perf, 1, "e",
          (struct perf_event_attr){ .sample_type = PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK,
                                    .branch_sample_type =
                                        PERF_SAMPLE_BRANCH_HW_INDEX
                                        | (are_calls ? PERF_SAMPLE_BRANCH_CALL_STACK : 0) });
      map_three (&perf);
      cg_test_perf_sample (
          &perf, 0,
          CG_WORDS (4, KERNEL, 0xf010, USER, 0x1010, 2, 0, 0x2000, 0x1000, 0, 0x3000, 0x2000, 0));
      cg_test_perf_assert_stacks (&perf, "samples",
                                  are_calls ? "[c];[b];[a];[kernel.kallsyms] 1\n"
                                            : "[a];[kernel.kallsyms] 1\n");
    }
}

static void
test_a_deferred_chain_joins_the_samples_with_its_cookie (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();

  map_three (&perf);
  cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0xf010, DEFERRED, 55));
  cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0xf020, DEFERRED, 55));
  cg_test_perf_record (&perf, CG_PERF_RECORD_DEFERRED_CHAIN, 0, CG_WORDS (55, 2, 0x1010, 0x2010),
                       NULL);
  cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0xf010, DEFERRED, 56));
  cg_test_perf_assert_stacks (&perf, "samples",
                              "[b];[a];[kernel.kallsyms] 2\n[kernel.kallsyms] 1\n");
}

static void
test_records_may_straddle_compressed_ones (void)
{
  g_auto (CgTestPerf) plain = cg_test_perf_begin_usual ();
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  guint8 packed[4096] = { 0 };
  gsize size;

  map_three (&plain);
  for (guint i = 0; i < 20; i++)
    cg_test_perf_chain (&plain, CG_WORDS (0x1010 + i, 0x2010));
  size = ZSTD_compress (packed, sizeof packed - 8, plain.bytes->data + perf.bytes->len,
                        plain.bytes->len - perf.bytes->len, 1);
  for (gsize at = 0; at < size; at += 8)
    {
      guint64 word;

      memcpy (&word, packed + at, sizeof word);
      if (at % 16 == 0 && at + 8 <= size)
        cg_test_perf_record (&perf, CG_PERF_RECORD_COMPRESSED, 0, CG_WORDS (word), NULL);
      else
        cg_test_perf_record (&perf, CG_PERF_RECORD_COMPRESSED_WITH_LENGTH, 0,
                             CG_WORDS (MIN (size - at, 8), word), NULL);
    }
  cg_test_perf_assert_stacks (&perf, "samples", "[b];[a] 20\n");
  cg_test_assert_survives_damage (perf.bytes->data, perf.bytes->len);
}

static void
test_losses_and_cuts_are_gaps (void)
{
  const guint16 dropped_by_filter = 1 << 15;
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  g_autoptr (CgProfile) whole = NULL;
  g_autoptr (CgProfile) cut = NULL;

  cg_test_perf_record (&perf, PERF_RECORD_LOST_SAMPLES, 0, CG_WORDS (3), NULL);
  cg_test_perf_record (&perf, PERF_RECORD_LOST_SAMPLES, dropped_by_filter, CG_WORDS (50), NULL);
  cg_test_perf_record (&perf, PERF_RECORD_LOST, 0, CG_WORDS (1, 2), NULL);
  cg_test_perf_record (&perf, PERF_RECORD_LOST_SAMPLES, 0, CG_WORDS (4), NULL);
  whole = cg_test_perf_load (&perf);
  cut = cg_test_load (perf.bytes->data, perf.bytes->len - 4);
  cg_test_assert_gaps (whole, "lost:7");
  cg_test_assert_gaps (cut, "cut lost:3");
  cg_test_assert_refused (perf.bytes->data, 12, "*cut off inside its header");
  cg_test_assert_refused (perf.bytes->data, 40, "*list of events is cut off*");
  g_byte_array_append (perf.bytes, (const guint8 *) "\x09\0\0\0\0\0\x04\0", 8);
  cg_test_assert_refused (perf.bytes->data, perf.bytes->len, "*byte *: a record is too short*");
}

static void
test_a_chain_at_the_limit_is_truncated (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  g_autoptr (CgProfile) profile = NULL;
  guint64 chain[PERF_MAX_STACK_DEPTH] = { 0 };

  for (guint length = PERF_MAX_STACK_DEPTH - 3; length <= PERF_MAX_STACK_DEPTH; length++)
    cg_test_perf_chain (&perf, chain, length);
  profile = cg_test_perf_load (&perf);
  cg_test_assert_warnings (profile, "*25.0% of the stacks*perf_event_max_stack*");
}

static void
leave (CgTestPerf *perf, guint64 from, guint64 until, guint16 flags)
{
  perf->time = from;
  cg_test_perf_record (perf, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT | flags, NULL, 0,
                       NULL);
  perf->time = until;
  cg_test_perf_record (perf, PERF_RECORD_SWITCH, 0, NULL, 0, NULL);
}

static void
test_a_wait_belongs_to_the_call_that_blocked (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();

  cg_test_perf_event (
      &perf, 2, "sched:sched_switch",
      (struct perf_event_attr){ PERF_TYPE_TRACEPOINT, .sample_type = PERF_SAMPLE_CALLCHAIN });
  map_three (&perf);
  cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0xf010, USER, 0x1010, 0x3010));
  leave (&perf, 1000, 1500, 0);
  cg_test_perf_chain (&perf, CG_WORDS (KERNEL, 0xf010, USER, 0x2010, 0x3010));
  leave (&perf, 2000, 2070, PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
  /* The stack of an earlier wait says nothing of this one. */
  leave (&perf, 3000, 3004, 0);
  perf.id = 1;
  cg_test_perf_chain (&perf, CG_WORDS (0x2010, 0x3010));

  cg_test_perf_assert_stacks (&perf, "blocked", "[c];[a] 500\n[unknown] 4\n");
  cg_test_perf_assert_stacks (&perf, "preempted", "[c];[b] 70\n");
  cg_test_perf_assert_stacks (&perf, "waiting", "[c];[a] 500\n[c];[b] 70\n[unknown] 4\n");
  cg_test_perf_assert_stacks (&perf, "wall", "[c];[a] 500\n[c];[b] 80\n[unknown] 4\n");
  cg_test_assert_survives_damage (perf.bytes->data, perf.bytes->len);
}

static void
test_a_wait_lasts_to_the_end_unless_its_thread_has_ended (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  g_autoptr (CgProfile) profile = NULL;

  perf.tid = 8;
  cg_test_perf_record (
      &perf, PERF_RECORD_EXIT, 0,
      CG_WORDS (cg_test_perf_pair (&perf, 7, 7), cg_test_perf_pair (&perf, 8, 7), 0), NULL);
  for (perf.time = 1000; perf.tid <= 9; perf.tid++)
    cg_test_perf_record (&perf, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, NULL, 0, NULL);
  perf.time = 1301;
  cg_test_perf_chain (&perf, CG_WORDS (0x10));
  profile = cg_test_perf_load (&perf);
  cg_test_assert_stacks (profile, "waiting", "[unknown] 300\n");
  cg_test_assert_warnings (profile, "*the waits have no stacks*");
}

static void
test_each_thread_has_a_lane_in_natural_order (void)
{
  g_auto (CgTestPerf) perf = cg_test_perf_begin_usual ();
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (CgProfileSet) profile_set = NULL;
  g_autoptr (CgAggregate) aggregate = NULL;
  CgActivity *activity;

  /* Each step of the timeline is 10 ns. Thread 10 runs in the first, and thread 9 waits throughout.
   */
  perf.tid = 9;
  leave (&perf, 1000, 7000, 0);
  perf.tid = 10;
  perf.time = 1005;
  cg_test_perf_chain (&perf, CG_WORDS (0x10));
  profile = cg_test_perf_load (&perf);
  profile_set = cg_profile_set_new (profile, NULL, NULL, NULL, NULL);
  aggregate = cg_aggregate_new (profile_set, query, NULL, NULL);
  activity = cg_activity_new (aggregate, aggregate->metrics.preferred, (CgRange){ 0, 6000 }, NULL);

  g_assert_cmpuint (activity->lanes.len, ==, 2);
  g_assert_cmpuint (activity->lanes.data[0].position, ==, 1);
  g_assert_cmpfloat_with_epsilon (activity->lanes.data[0].running.points[0], 1, 1e-6);
  g_assert_cmpfloat_with_epsilon (activity->lanes.data[1].waiting.points[300], 1, 1e-6);
  g_assert_cmpfloat_with_epsilon (activity->busy.points[0], 1, 1e-6);
  g_assert_cmpfloat (activity->busy.points[300], ==, 0);
  cg_activity_free (activity);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-data/both-byte-orders-give-the-same",
                   test_both_byte_orders_give_the_same);
  g_test_add_func ("/perf-data/a-round-may-overlap-the-next", test_a_round_may_overlap_the_next);
  g_test_add_func ("/perf-data/the-default-is-the-first-event-that-has-samples",
                   test_the_default_is_the_first_event_that_has_samples);
  g_test_add_func ("/perf-data/a-group-gives-each-event-what-it-has-added",
                   test_a_group_gives_each_event_what_it_has_added);
  g_test_add_func ("/perf-data/branches-are-a-stack-only-if-they-are-calls",
                   test_branches_are_a_stack_only_if_they_are_calls);
  g_test_add_func ("/perf-data/a-deferred-chain-joins-the-samples-with-its-cookie",
                   test_a_deferred_chain_joins_the_samples_with_its_cookie);
  g_test_add_func ("/perf-data/records-may-straddle-compressed-ones",
                   test_records_may_straddle_compressed_ones);
  g_test_add_func ("/perf-data/losses-and-cuts-are-gaps", test_losses_and_cuts_are_gaps);
  g_test_add_func ("/perf-data/a-chain-at-the-limit-is-truncated",
                   test_a_chain_at_the_limit_is_truncated);
  g_test_add_func ("/perf-data/a-wait-belongs-to-the-call-that-blocked",
                   test_a_wait_belongs_to_the_call_that_blocked);
  g_test_add_func ("/perf-data/a-wait-lasts-to-the-end-unless-its-thread-has-ended",
                   test_a_wait_lasts_to_the_end_unless_its_thread_has_ended);
  g_test_add_func ("/perf-data/each-thread-has-a-lane-in-natural-order",
                   test_each_thread_has_a_lane_in_natural_order);
  return g_test_run ();
}
