/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/cg-test-samples.h"

#define SCHEMA "'$schema':'https://www.speedscope.app/file-format-schema.json'"
#define FRAMES                                                                                     \
  "'shared':{'frames':[{'name':'main','file':null,'line':null},\n"                                 \
  "{'name':'f','file':'a.py','line':3},{'name':'f','file':'a.py','line':4,'col':1},\n"             \
  "{'name':'f','file':'b.py'},{'name':'_Z4betav','file':''}]}"
#define WITH(profiles) "{" FRAMES ",'profiles':[" profiles "]}"
#define SAMPLED(unit, samples, weights)                                                            \
  "{'type':'sampled','unit':'" unit "','samples':[" samples "],'weights':[" weights "]}"
#define EVENTED(events)                                                                            \
  "{'type':'evented','unit':'nanoseconds','startValue':1,'endValue':20,'events':[" events "]}"
#define EVENT(type, frame, at) "{'type':'" #type "','frame':" #frame ",'at':" #at "}"

static void
test_sums_sampled_threads (void)
{
  g_autofree char *json = cg_test_json (
      "{'profiles':[\n"
      "{'weights':[0.29,1,5e-10],'samples':[[0,1],[],[0,2]],'name':'Main','startValue':2,\n"
      "'type':'sampled','unit':'seconds'},\n"
      "{'type':'sampled','unit':'milliseconds','startValue':2500,'samples':[[3,4]],'weights':[2]}\n"
      "],'activeProfileIndex':1," FRAMES "," SCHEMA "}");
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);

  g_assert_cmpstr (profile->format, ==, "speedscope");
  g_assert_cmpstr (cg_profile_string (profile, profile->tracks.data[0].name), ==, "Main");
  g_assert_cmpuint (profile->functions.len, ==, 4);
  cg_test_assert_symbols (profile,
                          "main|-|-:0\nf|-|a.py:3\nf|-|a.py:4\nf|-|b.py:0\nbeta()|-|-:0\n");
  cg_test_assert_sample_times (profile, "1@0 1@1290000000 2@500000000");
  cg_test_assert_robust_text (json, "duration", "f;beta() 2000000\nmain;f 290000001\n");
}

static void
test_gives_each_kind_of_unit_a_metric (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) profile = cg_test_load_json (WITH (
    SAMPLED ("bytes", "[0]", "64") ","
    SAMPLED ("microseconds", "[1]", "2") ","
    SAMPLED ("none", "[0],[0]", "1,2.5")));
  /* clang-format on */

  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, "duration");
  cg_test_assert_stacks (profile, "bytes", "main 64\n");
  cg_test_assert_stacks (profile, "duration", "f 2000\n");
  cg_test_assert_stacks (profile, "samples", "main 4\n");
  cg_test_assert_sample_times (profile, "2@0");
}

static void
test_charges_spans_to_the_open_stack (void)
{
  /* clang-format off */
  g_autofree char *json = cg_test_json (WITH (EVENTED (
    EVENT (O, 0, 2) "," EVENT (O, 1, 2) "," EVENT (C, 1, 4.5) "," EVENT (C, 0, 6) ","
    EVENT (O, 4, 10) "," EVENT (C, 4, 12))));
  /* clang-format on */
  g_autoptr (CgProfile) profile = cg_test_load (json, -1);

  cg_test_assert_sample_times (profile, "1@1 1@4 1@9");
  cg_test_assert_warnings (profile, "");
  cg_test_assert_robust_text (json, "duration", "beta() 2\nmain 1\nmain;f 3\n");
}

static void
test_closes_open_frames_at_the_end (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load_json (WITH (EVENTED (EVENT (O, 0, 2) "," EVENT (O, 1, 5))));

  cg_test_assert_stacks (profile, "duration", "main 3\nmain;f 15\n");
  cg_test_assert_warnings (profile, "*never closed*");
  cg_test_assert_gaps (profile, "");
}

static void
test_keeps_what_is_whole_in_a_cut_file (void)
{
  /* clang-format off */
  g_autoptr (CgProfile) weights = cg_test_load_json (
    "{" FRAMES ",'profiles':[{'type':'sampled','unit':'none','samples':[[0],[1]],'weights':[3,4");
  g_autoptr (CgProfile) events = cg_test_load_json (
    "{" FRAMES ",'profiles':[{'type':'evented','unit':'none','endValue':99,"
    "'events':[" EVENT (O, 0, 2) "," EVENT (O, 1, 5) ",{'at':7,");
  g_autoptr (CgProfile) frames = cg_test_load_json (
    "{'profiles':[" SAMPLED ("none", "[0,1]", "2") "],'shared':{'frames':[{'name':'main'},{'na");
  /* clang-format on */

  cg_test_assert_stacks (weights, "samples", "main 3\n");
  cg_test_assert_gaps (weights, "cut");
  cg_test_assert_stacks (events, "samples", "main 3\n");
  cg_test_assert_stacks (frames, "samples", "main;[unknown] 2\n");
  cg_test_assert_json_refused ("{" SCHEMA ",'profiles':[" SAMPLED ("none", "[0]", "2"),
                               "*cut off*");
}

static void
test_loads_a_file_without_profiles (void)
{
  g_autoptr (CgProfile) profile = cg_test_load_json (WITH (""));

  cg_test_assert_stacks (profile, "samples", "");
}

static void
test_refuses_damage (void)
{
  cg_test_assert_json_refused (WITH (SAMPLED ("none", "[0]", "1,2")), "*samples (1)*weights (2)*");
  cg_test_assert_json_refused (WITH (SAMPLED ("none", "[5]", "1")), "*no frame 5");
  cg_test_assert_json_refused (WITH (SAMPLED ("none", "[-1]", "1")), "*no frame -1");
  cg_test_assert_json_refused (WITH (SAMPLED ("seconds", "[0]", "1e10")), "*64 bits");
  cg_test_assert_json_refused (WITH (SAMPLED ("furlongs", "", "")), "*unit*");
  cg_test_assert_json_refused (WITH ("{'unit':'none'}"), "*profile 1 needs*");
  cg_test_assert_json_refused (WITH (EVENTED (EVENT (X, 0, 2))), "*an event needs*");
  cg_test_assert_json_refused (WITH (EVENTED (EVENT (O, 0, 5) "," EVENT (C, 0, 4))),
                               "*event 2*goes back");
  cg_test_assert_json_refused (WITH (EVENTED (EVENT (O, 1, 5) "," EVENT (C, 2, 6))),
                               "*event 2*frame 2*innermost*");
  cg_test_assert_json_refused (WITH (EVENTED (EVENT (C, 0, 5))), "*event 1*innermost*");
}

static void
test_says_that_counts_were_rounded (void)
{
  g_autoptr (CgProfile) rounded = cg_test_load_json (WITH (SAMPLED ("none", "[0],[0]", "1,0.4")));
  g_autoptr (CgProfile) whole = cg_test_load_json (WITH (SAMPLED ("none", "[0],[0]", "1,2.0")));

  cg_test_assert_warnings (rounded, "*were rounded*");
  cg_test_assert_warnings (whole, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/speedscope/sums-sampled-threads", test_sums_sampled_threads);
  g_test_add_func ("/speedscope/gives-each-kind-of-unit-a-metric",
                   test_gives_each_kind_of_unit_a_metric);
  g_test_add_func ("/speedscope/charges-spans-to-the-open-stack",
                   test_charges_spans_to_the_open_stack);
  g_test_add_func ("/speedscope/closes-open-frames-at-the-end", test_closes_open_frames_at_the_end);
  g_test_add_func ("/speedscope/keeps-what-is-whole-in-a-cut-file",
                   test_keeps_what_is_whole_in_a_cut_file);
  g_test_add_func ("/speedscope/loads-a-file-without-profiles", test_loads_a_file_without_profiles);
  g_test_add_func ("/speedscope/refuses-damage", test_refuses_damage);
  g_test_add_func ("/speedscope/says-that-counts-were-rounded", test_says_that_counts_were_rounded);
  return g_test_run ();
}
