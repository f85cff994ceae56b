/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-test-calls.h"
#include "formats/common/cg-timed-calls.h"

/* @script is events with commas between them: "B TIME NAME", "E TIME [NAME]", "X START END NAME",
 * or "T NUMBER" to change the track. */
static void
feed (CgBuilder *builder, CgTimedCalls *calls, const char *script)
{
  g_auto (GStrv) events = g_strsplit (script, ", ", -1);
  CgTrackId track = cg_builder_only_track (builder);

  for (char **event = events; *event != NULL; event++)
    {
      char kind = **event;
      char *rest = *event + 1;
      gint64 time = g_ascii_strtoll (rest, &rest, 10);
      gint64 end = kind == 'X' ? g_ascii_strtoll (rest, &rest, 10) : 0;
      CgStringId name = cg_builder_string (builder, g_strchug (rest), -1);

      if (kind == 'T')
        track = cg_builder_track (builder, &(CgTrack){ .part = time });
      else if (kind == 'B')
        cg_timed_calls_begin (calls, track, time, name);
      else if (kind == 'E')
        cg_timed_calls_end (calls, track, time, name);
      else
        cg_timed_calls_add_whole (calls, track, time, end, name);
    }
}

static CgProfile *
run (const char *script, CgStrangeEnd strange_end)
{
  g_auto (CgReader) reader = { .builder = cg_builder_new () };
  g_autoptr (CgTimedCalls) calls = cg_timed_calls_new (&reader, strange_end);

  cg_builder_standard_metric (reader.builder, CG_ROLE_SAMPLE_COUNT);
  feed (reader.builder, calls, script);
  g_assert_true (cg_timed_calls_finish (calls, NULL));
  cg_reader_flush_warnings (&reader, "input");
  return cg_builder_finish (reader.builder, NULL);
}

static void
assert_gives (const char *script, const char *calls, const char *warnings)
{
  g_autoptr (CgProfile) profile = run (script, CG_STRANGE_END_CLOSES);

  cg_test_assert_calls (profile, calls);
  cg_test_assert_warnings (profile, warnings);
}

static void
test_self_time_is_the_duration_metric (void)
{
  g_autoptr (CgProfile) profile =
      run ("B 100 f, B 101 f, E 104, B 105 g, E 107 g, E 110 f, T 1, X 100 120 f",
           CG_STRANGE_END_CLOSES);

  cg_test_assert_calls (profile, "f 0-10\n.f 1-4\n.g 5-7\nf 0-20\n");
  cg_test_assert_stacks (profile, "duration", "f 25\nf;f 3\nf;g 2\n");
  g_assert_cmpuint (profile->call_metric, ==, 1);
  g_assert_cmpint (profile->duration, ==, 20);
}

static void
test_no_calls_add_no_metric (void)
{
  g_autoptr (CgProfile) profile = run ("E 1 f", CG_STRANGE_END_CLOSES);

  g_assert_cmpuint (cg_profile_find_metric (profile, "duration"), ==, CG_NONE);
}

static void
test_events_are_sorted_and_keep_their_order_among_equals (void)
{
  assert_gives ("E 9, B 5 g, E 5, B 5 h, B 0 f, E 6", "f 0-9\n.g 5-5\n.h 5-6\n", "");
}

static void
test_an_end_closes_the_innermost_call_of_its_name (void)
{
  assert_gives (
      "B 0 f, B 1 f, B 2 g, B 3 h, E 5 f, E 9 f", "f 0-9\n.f 1-5\n..g 2-5\n...h 3-5\n",
      "input: a call was still open when its caller ended* (2 times, first at 0.000000005 s)");
}

static void
test_a_strange_end_closes_or_is_dropped (void)
{
  const char *script = "B 0 f, B 1 g, E 2 g, B 3 h, E 4 g, E 5";
  g_autoptr (CgProfile) strict = run (script, CG_STRANGE_END_IS_DROPPED);

  assert_gives (script, "f 0-5\n.g 1-2\n.h 3-4\n", "");
  cg_test_assert_calls (strict, "f 0-5\n.g 1-2\n.h 3-5\n");
  cg_test_assert_warnings (strict, "*an end has no begin*a call never ends*");
}

static void
test_an_end_without_a_begin_still_extends_the_recording (void)
{
  assert_gives ("E 0 f, B 2 f, E 3", "f 2-3\n",
                "input: an end has no begin, so its call was lost (1 time, at 0.000000000 s)");
}

static void
test_an_open_call_ends_with_its_caller_or_the_recording (void)
{
  assert_gives ("B 0 f, B 1 g, T 1, X 2 30 h", "f 0-30\n.g 1-30\nh 2-30\n",
                "*never ends* (2 times*");
  assert_gives ("X 0 10 f, B 9 g, X 20 90 h", "f 0-10\n.g 9-10\nh 20-90\n", "*never ends*overlap*");
  assert_gives ("X 0 10 f, B 0 g, X 20 90 h", "g 0-90\n.f 0-10\n.h 20-90\n", "*never ends* s)");
}

static void
test_names_open_on_one_track_mean_nothing_on_another (void)
{
  assert_gives ("B 0 f, T 1, B 1 g, B 2 h, E 3 f, E 4", "f 0-4\ng 1-4\n.h 2-3\n",
                "*never ends* (1 time*");
}

static void
test_whole_calls_nest_by_time (void)
{
  assert_gives ("X 0 4 g, X 6 10 h, X 0 10 f, X 10 12 i", "f 0-10\n.g 0-4\n.h 6-10\ni 10-12\n", "");
  assert_gives ("X 2 3 g, B 1 f, E 4, X 0 9 main", "main 0-9\n.f 1-4\n..g 2-3\n", "");
}

static void
test_equal_calls_nest_by_their_place_in_the_file (void)
{
  assert_gives ("E 5, X 0 5 f, X 0 5 g, B 0 h, X 0 5 i", "f 0-5\n.g 0-5\n..h 0-5\n...i 0-5\n", "");
}

static void
test_an_empty_call_has_children_only_by_pairing (void)
{
  assert_gives ("B 0 f, B 0 g, E 0, E 0", "f 0-0\n.g 0-0\n", "");
  assert_gives ("B 0 f, B 0 g, E 0, E 0, X 1 2 h, X 2 2 i", "f 0-0\ng 0-0\nh 1-2\ni 2-2\n", "");
}

static void
test_an_overlap_makes_the_smaller_cut (void)
{
  assert_gives ("X 0 10 f, X 6 14 g", "f 0-10\n.g 6-10\n", "*overlap* (1 time, at 0.000000006 s)");
  assert_gives ("X 0 10 f, X 6 15 g", "f 0-6\ng 6-15\n", "*overlap*");
  assert_gives ("X 0 20 f, X 1 10 g, X 9 25 h", "f 0-20\n.g 1-9\n.h 9-20\n", "*overlap* (2 times*");
}

static void
test_names_are_demangled_but_paired_as_written (void)
{
  assert_gives ("B 0 _ZN1AC1Ev, B 1 _ZN1AC2Ev, E 2 _ZN1AC1Ev, X 3 4",
                "A::A() 0-2\n.A::A() 1-2\n[unnamed] 3-4\n", "*still open*");
}

static void
test_any_events_give_a_tree (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  for (guint round = 0; round < 500; round++)
    {
      g_autoptr (GString) script = g_string_new ("T 0");
      g_autoptr (CgProfile) profile = NULL;
      guint n_calls = 0;

      for (guint i = 0; i < round / 4; i++)
        {
          char kind = "BBEETX"[g_rand_int_range (dice, 0, 5 + round % 2)];
          int time = g_rand_int_range (dice, 0, kind == 'T' ? 3 : 50);

          g_string_append_printf (script, ", %c %d", kind, time);
          if (kind == 'X')
            g_string_append_printf (script, " %d", g_rand_int_range (dice, time, 60));
          g_string_append_printf (script, " %c", g_rand_int_range (dice, 'f', 'j'));
          n_calls += kind == 'B' || kind == 'X';
        }
      profile = run (script->str, CG_STRANGE_END_CLOSES);
      cg_test_assert_nested (profile);
      g_assert_cmpuint (profile->calls.len, ==, n_calls);
    }
}

/* Events are kept in as few bytes as their numbers need. */
static void
test_steps_of_any_size_keep_their_times (void)
{
  for (guint bits = 0; bits < 62; bits++)
    {
      long long step = 1LL << bits;
      g_autofree char *forward = g_strdup_printf ("B %lld f, E 0, B 0 g, E %lld", -step, step - 1);
      g_autofree char *back = g_strdup_printf ("B 0 g, E %lld g, B %lld f, E 0 f", step - 1, -step);
      g_autofree char *calls =
          g_strdup_printf ("f 0-%lld\ng %lld-%lld\n", step, step, 2 * step - 1);

      assert_gives (forward, calls, "");
      assert_gives (back, calls, "");
    }
}

/* This many calls are nested by two threads. Each track has one end too many and one too few. */
static void
test_large_tracks_stay_apart (void)
{
  g_autoptr (GString) script = g_string_new ("T 0");
  g_autoptr (CgProfile) profile = NULL;

  for (guint track = 1; track <= 8; track++)
    {
      g_string_append_printf (script, ", T %u, E %u, B 10 main", track, 9 - track);
      for (guint i = 1; i <= 5000; i++)
        g_string_append_printf (script, ", B %u f, E %u", 10 * i, 10 * i + track);
    }
  profile = run (script->str, CG_STRANGE_END_CLOSES);
  cg_test_assert_nested (profile);
  g_assert_cmpuint (cg_test_count_calls (profile, "main", "f"), ==, 8 * 5000);
  cg_test_assert_stacks (profile, "duration", "main 219984\nmain;f 180000\n");
  cg_test_assert_warnings (profile, "*no begin* (8 times, first at 0.000000000 s)\n"
                                    "*never ends* (8 times, first at 0.000000009 s)");
}

static void
test_cancelling_stops_the_nesting (void)
{
  const char *const scripts[] = { "B 0 f, E 1", "X 0 1 f" };

  for (guint i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      g_autoptr (GCancellable) cancellable = g_cancellable_new ();
      g_auto (CgReader) reader = { .builder = cg_builder_new (), .cancellable = cancellable };
      g_autoptr (CgTimedCalls) calls = cg_timed_calls_new (&reader, CG_STRANGE_END_CLOSES);
      g_autoptr (GError) error = NULL;

      feed (reader.builder, calls, scripts[i]);
      g_cancellable_cancel (cancellable);
      g_assert_false (cg_timed_calls_finish (calls, &error));
      g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

static void
test_pairs_that_fit_as_they_stand_are_not_sorted_apart (void)
{
  assert_gives ("B 5 g, B 6 h, E 7 h, E 9 g, B 0 f, E 5 f", "f 0-5\ng 5-9\n.h 6-7\n", "");
  /* These do not fit, by a name, a time and a missing end. */
  assert_gives ("B 5 g, E 9, B 0 f, E 7 f", "f 0-7\n.g 5-7\n", "*no begin*still open*");
  assert_gives ("B 5 f, E 3 f, B 0 f, E 7 f", "f 0-3\nf 5-7\n", "");
  assert_gives ("B 5 g, E 9 g, B 0 f", "f 0-9\n.g 5-9\n", "*never ends*");
}

static void
test_an_end_just_before_its_begin_closes_nothing (void)
{
  assert_gives ("B 0 f, E 2 g, B 2 g, E 5 f", "f 0-5\n.g 2-2\n", "");
  assert_gives ("B 0 f, E 2 f, B 2 f, E 5 f", "f 0-2\nf 2-5\n", "");
  assert_gives ("B 0 f, E 2 g, B 3 g, E 5 g", "f 0-2\ng 3-5\n", "");
  assert_gives ("E 0 g, B 0 g, E 5 g", "g 0-5\n", "*no begin*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/timed-calls/self-time-is-the-duration-metric",
                   test_self_time_is_the_duration_metric);
  g_test_add_func ("/timed-calls/no-calls-add-no-metric", test_no_calls_add_no_metric);
  g_test_add_func ("/timed-calls/events-are-sorted-and-keep-their-order-among-equals",
                   test_events_are_sorted_and_keep_their_order_among_equals);
  g_test_add_func ("/timed-calls/an-end-closes-the-innermost-call-of-its-name",
                   test_an_end_closes_the_innermost_call_of_its_name);
  g_test_add_func ("/timed-calls/a-strange-end-closes-or-is-dropped",
                   test_a_strange_end_closes_or_is_dropped);
  g_test_add_func ("/timed-calls/an-end-without-a-begin-still-extends-the-recording",
                   test_an_end_without_a_begin_still_extends_the_recording);
  g_test_add_func ("/timed-calls/an-open-call-ends-with-its-caller-or-the-recording",
                   test_an_open_call_ends_with_its_caller_or_the_recording);
  g_test_add_func ("/timed-calls/names-open-on-one-track-mean-nothing-on-another",
                   test_names_open_on_one_track_mean_nothing_on_another);
  g_test_add_func ("/timed-calls/whole-calls-nest-by-time", test_whole_calls_nest_by_time);
  g_test_add_func ("/timed-calls/equal-calls-nest-by-their-place-in-the-file",
                   test_equal_calls_nest_by_their_place_in_the_file);
  g_test_add_func ("/timed-calls/an-empty-call-has-children-only-by-pairing",
                   test_an_empty_call_has_children_only_by_pairing);
  g_test_add_func ("/timed-calls/an-overlap-makes-the-smaller-cut",
                   test_an_overlap_makes_the_smaller_cut);
  g_test_add_func ("/timed-calls/names-are-demangled-but-paired-as-written",
                   test_names_are_demangled_but_paired_as_written);
  g_test_add_func ("/timed-calls/any-events-give-a-tree", test_any_events_give_a_tree);
  g_test_add_func ("/timed-calls/steps-of-any-size-keep-their-times",
                   test_steps_of_any_size_keep_their_times);
  g_test_add_func ("/timed-calls/large-tracks-stay-apart", test_large_tracks_stay_apart);
  g_test_add_func ("/timed-calls/cancelling-stops-the-nesting", test_cancelling_stops_the_nesting);
  g_test_add_func ("/timed-calls/pairs-that-fit-as-they-stand-are-not-sorted-apart",
                   test_pairs_that_fit_as_they_stand_are_not_sorted_apart);
  g_test_add_func ("/timed-calls/an-end-just-before-its-begin-closes-nothing",
                   test_an_end_just_before_its_begin_closes_nothing);
  return g_test_run ();
}
