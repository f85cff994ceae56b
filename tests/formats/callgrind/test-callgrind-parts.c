/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The headers of a Callgrind file: parts, events and totals. */

#include "cg-test-places.h"

static void
assert_track (const CgProfile *profile, CgTrackId id, const char *process, const char *thread,
              guint part, const char *name)
{
  const CgTrack *track = &profile->tracks.data[id];

  g_assert_cmpstr (cg_profile_string (profile, track->process), ==, process);
  g_assert_cmpstr (cg_profile_string (profile, track->thread), ==, thread);
  g_assert_cmpuint (track->part, ==, part);
  g_assert_cmpstr (cg_profile_string (profile, track->name), ==, name);
}

static const CgMetric *
get_metric (const CgProfile *profile, const char *name)
{
  guint metric = cg_profile_find_metric (profile, name);

  g_assert_cmpuint (metric, !=, CG_NONE);
  return &profile->metrics.data[metric];
}

static void
test_each_part_is_a_track (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("pid: 40\n"
                                                "cmd:  ./app -x\n"
                                                "part: 7\n"
                                                "thread: 2\n"
                                                "desc: Trigger: Client Request\n"
                                                "events: A\n"
                                                "fn=f\n"
                                                "1 1\n"
                                                "desc: Timerange: Basic block 0 - 9\n"
                                                "events: A\n"
                                                "fn=f\n"
                                                "1 2\n",
                                                -1);

  g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "./app -x");
  g_assert_cmpuint (profile->tracks.len, ==, 2);
  assert_track (profile, 0, "40", "2", 7, "Client Request");
  assert_track (profile, 1, "40", NULL, 2, NULL);
  g_assert_cmpuint (profile->line_costs.rows.len, ==, 2);
  for (guint i = 0; i < 2; i++)
    {
      g_assert_cmpuint (profile->line_costs.rows.data[i].track, ==, i);
      g_assert_cmpint (cg_costs_get (&profile->line_costs.values, 0, i), ==, i + 1);
    }
}

static void
test_only_events_start_a_part (void)
{
  cg_test_assert_graph ("positions: instr line\n"
                        "events: A\n"
                        "ob=app\n"
                        "fl=(1) a.c\n"
                        "fn=(1) f\n"
                        "1 5 1\n"
                        "summary: 77\n"
                        "flavour: lime\n"
                        "1 +1 2\n"
                        "events: A\n"
                        "1 +1 4\n"
                        "fn=(1)\n"
                        "1 +1 8\n",
                        "",
                        "?\?\? at :1 = 4\n"
                        "f at :2 = 8\n"
                        "f@a.c!app at a.c:5 = 1\n"
                        "f@a.c!app at a.c:6 = 2\n");
}

static void
test_events_map_by_name (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load ("events: A B\nfn=f\n1 1 2\nevents: C\tA\nfn=f\n1 10 20\n", -1);
  g_autofree char *names = cg_profile_list_metrics (profile);

  g_assert_cmpstr (names, ==, "A, B, C");
  cg_test_assert_line_costs (profile, "f at :1 = 21 2 10\n");
}

static void
test_holds_hundreds_of_events (void)
{
  g_autoptr (GString) text = g_string_new ("events:");
  g_autoptr (CgProfile) profile = NULL;

  for (guint i = 0; i < 300; i++)
    g_string_append_printf (text, " E%u", i);
  g_string_append (text, "\n1");
  for (guint i = 0; i < 300; i++)
    g_string_append_printf (text, " %u", i * 2);
  profile = cg_test_load (text->str, -1);

  g_assert_cmpuint (profile->metrics.len, ==, 300);
  g_assert_cmpint (
      cg_costs_get (&profile->line_costs.values, cg_profile_find_metric (profile, "E299"), 0), ==,
      598);
}

static void
test_event_lines_give_titles_and_formulas (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("event: Sum = Ir + 2 * Late : Both: all of it\n"
                                                "event: Late = Ir\n"
                                                "event: Absent : Never counted\n"
                                                "events: Ir cycles:u\n"
                                                "event: Ir:Steps\n"
                                                "event: cycles:u : Cycles\n"
                                                "event: Twice=2 Sum\n"
                                                "events: Late\n",
                                                -1);
  g_autofree char *names = cg_profile_list_metrics (profile);

  g_assert_cmpstr (names, ==, "Ir, cycles:u, Late, Sum, Twice");
  g_assert_cmpstr (get_metric (profile, "Ir")->title, ==, "Steps");
  g_assert_cmpstr (get_metric (profile, "cycles:u")->title, ==, "Cycles");
  g_assert_null (get_metric (profile, "Late")->formula);
  g_assert_cmpstr (get_metric (profile, "Sum")->formula, ==, "Ir + 2 * Late");
  g_assert_cmpstr (get_metric (profile, "Sum")->title, ==, "Both: all of it");
  g_assert_cmpstr (get_metric (profile, "Twice")->formula, ==, "2 Sum");
}

static void
test_known_events_have_titles_and_units (void)
{
  static const struct
  {
    const char *text;
    const char *title;
    CgUnit unit;
    gint64 scale;
  } cases[] = {
    { "events: D1mr", "L1 Read Misses", CG_UNIT_COUNT, 1 },
    { "events: Time_(10ns)", "Time", CG_UNIT_NANOSECONDS, 10 },
    { "events: Memory_(bytes)", "Memory", CG_UNIT_BYTES, 1 },
    { "events: cpu(ms)", "CPU Time", CG_UNIT_NANOSECONDS, 1000000 },
    { "events: inuse_space(kB)", NULL, CG_UNIT_BYTES, 1024 },
    { "events: Time", "Time", CG_UNIT_COUNT, 1 },
    { "version: 0.9.6\nevents: Time", "Time", CG_UNIT_NANOSECONDS, 1000 },
    { "creator: yappi\nevents: Ticks", NULL, CG_UNIT_NANOSECONDS, 1000 },
    { "event: ns : Nanoseconds\nevents: ns", "Nanoseconds", CG_UNIT_NANOSECONDS, 1 },
    { "event: sysTime : sysTime (elapsed us)\nevents: sysTime", "sysTime (elapsed us)",
      CG_UNIT_NANOSECONDS, 1000 },
    { "event: T : T (elapsed ms)\nevents: T", "T (elapsed ms)", CG_UNIT_NANOSECONDS, 1000000 },
    { "events: T\nevent: T : T (system cpu ns)", "T (system cpu ns)", CG_UNIT_NANOSECONDS, 1 },
    { "creator: callgrind-3.13.0\nevents: sysTime", "System Call Time", CG_UNIT_NANOSECONDS,
      1000000 },
    { "event: T : Microseconds\nevents: T", "Microseconds", CG_UNIT_NANOSECONDS, 1000 },
    { "event: M : Heap in KiB\nevents: M", "Heap in KiB", CG_UNIT_BYTES, 1024 },
    { "event: C : Calls (per s)\nevents: C", "Calls (per s)", CG_UNIT_COUNT, 1 },
    { "events: Time_(100us)", "Time", CG_UNIT_NANOSECONDS, 100000 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = g_strconcat (cases[i].text, "\n", NULL);
      g_autoptr (CgProfile) profile = cg_test_load (text, -1);

      g_assert_cmpstr (profile->metrics.data[0].title, ==, cases[i].title);
      g_assert_cmpint (profile->metrics.data[0].unit, ==, cases[i].unit);
      g_assert_cmpint (profile->metrics.data[0].scale, ==, cases[i].scale);
    }
}

static void
test_wrong_totals_warn (void)
{
  cg_test_assert_graph (
      "events: A B\n"
      "fn=f\n"
      "1 1 2\n"
      "totals: 1 3\n"
      "events: A B\n"
      "totals: 4\n"
      "fn=f\n"
      "1 4\n",
      "input: costs were lost: those of part 1 add up to 2 B, but its “totals:” line says 3",
      "f at :1 = 5 2\n");
}

static void
test_parts_must_agree_on_units (void)
{
#define TIMED_PART(unit) "event: T : T (elapsed " unit ")\nevents: T\nfn=f\n1 5\n"
  g_autoptr (CgProfile) profile = cg_test_load (TIMED_PART ("us") TIMED_PART ("us"), -1);

  g_assert_cmpint (get_metric (profile, "T")->scale, ==, 1000);
  cg_test_assert_line_costs (profile, "f at :1 = 10\n");
  cg_test_assert_refused (TIMED_PART ("ms") TIMED_PART ("ns"), -1,
                          "input: line 5: *“T” changes its unit*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/callgrind-parts/each-part-is-a-track", test_each_part_is_a_track);
  g_test_add_func ("/callgrind-parts/only-events-start-a-part", test_only_events_start_a_part);
  g_test_add_func ("/callgrind-parts/events-map-by-name", test_events_map_by_name);
  g_test_add_func ("/callgrind-parts/holds-hundreds-of-events", test_holds_hundreds_of_events);
  g_test_add_func ("/callgrind-parts/event-lines-give-titles-and-formulas",
                   test_event_lines_give_titles_and_formulas);
  g_test_add_func ("/callgrind-parts/known-events-have-titles-and-units",
                   test_known_events_have_titles_and_units);
  g_test_add_func ("/callgrind-parts/wrong-totals-warn", test_wrong_totals_warn);
  g_test_add_func ("/callgrind-parts/parts-must-agree-on-units", test_parts_must_agree_on_units);
  return g_test_run ();
}
