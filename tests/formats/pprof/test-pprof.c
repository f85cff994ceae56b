/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/pprof/cg-test-wire.h"

/* Strings 0 to 7; a test's own follow from 8. */
#define STRINGS " 6'' 6'cpu' 6'count' 6'main' 6'work' 6'leaf' 6'/bin/app' 6'a.c'"
#define TYPE " 1{1:1 2:2}"
/* Locations 1 to 3 are main, work and leaf. */
#define CODE                                                                                       \
  "3{1:1 5:6} 5{1:1 2:3 4:7} 5{1:2 2:4 4:7} 5{1:3 2:5}"                                            \
  "4{1:1 2:1 4{1:1 2:10}} 4{1:2 2:1 4{1:2 2:20}} 4{1:3 2:1 4{1:3}}"
#define PROFILE(samples, more) TYPE samples CODE STRINGS more

static void
assert_stacks (const char *notation, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (notation);

  g_assert_cmpstr (profile->format, ==, "pprof");
  cg_test_assert_stacks (profile, "cpu", expected);
  cg_test_assert_warnings (profile, "");
}

static void
test_equal_stacks_add_up (void)
{
  assert_stacks (
      PROFILE ("2{1[3 2 1] 2[5]} 2{1[2 1] 2[7]} 2{1[3 2 1] 2[-1]} 2{1[3 3 1] 2[2]} 2{2[9]}",
               "12:1000"),
      "[unknown] 9\nmain;leaf;leaf 2\nmain;work 7\nmain;work;leaf 4\n");
}

static void
test_fields_come_in_any_order_and_form (void)
{
  assert_stacks ("99:1 <a5 06 1 2 3 4>" STRINGS CODE "2{2:5 1:3 77'x' 1[2] 1:1}" TYPE,
                 "main;work;leaf 5\n");
  assert_stacks (PROFILE ("2{1:-1 2:1}", "4{1:-1 4{1:0x100000001}} 5{1:0x100000001 2:5}"),
                 "leaf 1\n");
}

static void
test_ids_that_end_alike_differ (void)
{
  /* 130 is written as 82 01, and so ends with the byte that is 1. */
  assert_stacks (
      PROFILE (
          "2{1[2 1 1] 2:1} 2{1[130 1] 2:2} 2{1[1 1] 2:4} 2{1:3 2:8} 2{1[1 1] 2:16} 2{1[1] 2:32}",
          "4{1:130 4{1:3}}"),
      "leaf 8\nmain 32\nmain;leaf 2\nmain;main 20\nmain;main;work 1\n");
  cg_test_wire_assert_refused (PROFILE ("2{1{<01 82>} 2:1}", ""), "*damaged");
}

static void
test_sample_types_may_lie_beyond_the_head (void)
{
  g_autoptr (GString) notation = g_string_new (NULL);

  for (guint i = 0; i < 100000; i++)
    g_string_append (notation, "2{1[2 1] 2[1]}");
  assert_stacks (g_string_append (notation, CODE STRINGS TYPE)->str, "main;work 100000\n");
}

static void
test_locations_become_symbols (void)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (
      PROFILE ("2{1[8 7 6 5 4] 2:1}", "6'_Z4betav' 5{1:4 3:8} 5{1:5} 4{1:4 2:1 4{1:2 2:21} 4{1:1 "
                                      "2:11}} 4{1:5 2:1} 4{1:6} 4{1:7 4{1:4}} 4{1:8 2:1 4{1:5}}"));

  cg_test_assert_stacks (profile, "cpu", "main;work;[app];[unknown];beta();[app] 1\n");
  cg_test_assert_symbols (profile, "[app] /bin/app -:0\n"
                                   "[unknown] - -:0\n"
                                   "beta() - -:0\n"
                                   "main /bin/app a.c:11\n"
                                   "work /bin/app a.c:21 inlined\n");
}

static void
test_units_are_converted (void)
{
  static const struct
  {
    const char *name;
    CgUnit unit;
    const char *stacks;
  } cases[] = {
    { "nanoseconds", CG_UNIT_NANOSECONDS, "main 3\n" },
    { "US", CG_UNIT_NANOSECONDS, "main 3000\n" },
    { "Millisecond", CG_UNIT_NANOSECONDS, "main 3000000\n" },
    { "s", CG_UNIT_NANOSECONDS, "main 3000000000\n" },
    { "\u03bcs", CG_UNIT_NANOSECONDS, "main 3000\n" },
    { "\u00b5s", CG_UNIT_NANOSECONDS, "main 3000\n" },
    { "secs", CG_UNIT_NANOSECONDS, "main 3000000000\n" },
    { "hrs", CG_UNIT_NANOSECONDS, "main 10800000000000\n" },
    { "B", CG_UNIT_BYTES, "main 3\n" },
    { "KBytes", CG_UNIT_BYTES, "main 3072\n" },
    { "TB", CG_UNIT_BYTES, "main 3298534883328\n" },
    { "petabyte", CG_UNIT_BYTES, "main 3377699720527872\n" },
    { "bytes", CG_UNIT_BYTES, "main 3\n" },
    { "kB", CG_UNIT_BYTES, "main 3072\n" },
    { "megabytes", CG_UNIT_BYTES, "main 3145728\n" },
    { "gb", CG_UNIT_BYTES, "main 3221225472\n" },
    { "samples", CG_UNIT_COUNT, "main 3\n" },
    { "", CG_UNIT_COUNT, "main 3\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *notation =
          g_strdup_printf ("1{1:1 2:8} 2{1:1 2:3}" CODE STRINGS "6'%s'", cases[i].name);
      g_autoptr (CgProfile) profile = cg_test_wire_load (notation);

      g_assert_cmpint (profile->metrics.data[0].unit, ==, cases[i].unit);
      cg_test_assert_stacks (profile, "cpu", cases[i].stacks);
    }
  cg_test_wire_assert_refused ("1{1:1 2:8} 2{1:1 2:0x200000000}" CODE STRINGS "6'gb'", "*64 bits*");
}

static void
test_default_metric_is_the_named_or_the_last (void)
{
  g_autoptr (CgProfile) named = cg_test_wire_load (TYPE "1{1:3} 1{1:4} 14:3" STRINGS);
  g_autoptr (CgProfile) other = cg_test_wire_load (TYPE "1{1:3} 1{1:4} 14:5" STRINGS);

  g_assert_cmpuint (named->default_metric, ==, 1);
  g_assert_cmpuint (other->default_metric, ==, 2);
  g_assert_cmpstr (named->metrics.data[0].title, ==, "CPU Time");
  cg_test_assert_stacks (named, "cpu", "");
}

static void
test_types_of_one_name_stay_apart (void)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (PROFILE (TYPE "1{} 2{1:1 2[1 2 3]}", ""));

  cg_test_assert_stacks (profile, "cpu", "main 1\n");
  cg_test_assert_stacks (profile, "cpu_2", "main 2\n");
  cg_test_assert_stacks (profile, "value", "main 3\n");
}

static void
test_facts_describe_the_recording (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_wire_load (PROFILE ("", "6'ms' 10:2500000000 11{1:1 2:8} 12:10 13[3 4] 13:5"));
  g_autoptr (GString) facts = g_string_new (NULL);

  for (gsize i = 0; i < profile->facts.len; i++)
    g_string_append_printf (facts, "%s: %s\n",
                            cg_profile_string (profile, profile->facts.data[i].label),
                            cg_profile_string (profile, profile->facts.data[i].value));
  g_assert_cmpstr (
      facts->str, ==,
      "Program: /bin/app\nDuration: 2.50\u00a0s\nSampling period: 10.0\u00a0ms\nComment: "
      "main\nComment: work\nComment: leaf\n");
}

static gint64
sum_labelled (const CgProfile *profile, guint metric, const char *labels)
{
  gint64 sum = 0;

  for (gsize i = 0; i < profile->stacks.len; i++)
    if (g_strcmp0 (
            cg_profile_string (profile, profile->tracks.data[profile->stacks.data[i].track].labels),
            labels)
        == 0)
      sum += cg_costs_get (&profile->stack_costs, metric, i);
  return sum;
}

#define LABELLED                                                                                   \
  PROFILE (                                                                                        \
      "2{1:1 2:1 3{1:9 2:4} 3{1:8 2:5}} 2{1:1 2:2 3{1:8 2:5} 3{1:10 3:64} 3{1:9 2:4} 3{1:9 2:4}}"  \
      "2{1:1 2:4 3{1:10 3:16}} 2{1:1 2:8} 2{1:1 2:16 3{1:11 3:77} 3{1:12 2:13}}",                  \
      "6'a' 6'b' 6'bytes' 6'thread id' 6'thread_name' 6'io\npool'")

static void
test_label_sets_are_tracks (void)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (LABELLED);

  cg_test_assert_stacks (profile, "cpu", "main 31\n");
  g_assert_cmpuint (profile->stacks.len, ==, 3);
  g_assert_cmpint (sum_labelled (profile, 0, "a=leaf\nb=work"), ==, 3);
  g_assert_cmpint (sum_labelled (profile, 0, NULL), ==, 12);
  g_assert_cmpint (sum_labelled (profile, 0, "thread id=77\nthread_name=io pool"), ==, 16);
  g_assert_cmpstr (cg_profile_string (profile, profile->tracks.data[2].thread), ==, "77");
  g_assert_cmpstr (cg_profile_string (profile, profile->tracks.data[2].name), ==, "io pool");
}

#define DROPPING                                                                                   \
  PROFILE ("2{1[3 2 1] 2:1} 2{1[1 2 3 2 2] 2:2} 2{1[3 4] 2:4} 2{1[3 5] 2:8} 2{1[3 5 3] 2:16}",     \
           "6'wor|work|l.*' 6'leaf' 7:8 8:9 4{1:4 4{1:3} 4{1:2} 4{1:1}} 4{1:5 4{1:1} 4{1:2}}")

static void
test_drop_frames_cuts_stacks (void)
{
  assert_stacks (DROPPING, "leaf 16\nmain 5\nwork;main;leaf 8\nwork;work;leaf 2\n");
  assert_stacks (PROFILE ("2{1[3 2 1] 2:1}", "6'wor|ork' 7:8"), "main;work;leaf 1\n");
  assert_stacks (PROFILE ("2{1[3 4 1] 2:1}",
                          "6'.(anonymous namespace)::F::operator()(int) const' 5{1:4 2:8}"
                          "6'.anonymous namespace.::F::operator..' 7:9 4{1:4 4{1:4}}"),
                 "main 1\n");
}

static void
test_unusable_pattern_keeps_frames (void)
{
  static const char *const patterns[] = { "[a", "(a+)+" };

  for (guint i = 0; i < G_N_ELEMENTS (patterns); i++)
    {
      g_autofree char *notation = g_strdup_printf (
          PROFILE ("2{1[4 1] 2:1}",
                   "6'%s' 7:8 6'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaab' 5{1:4 2:9} 4{1:4 4{1:4}}"),
          patterns[i]);
      g_autoptr (CgProfile) profile = cg_test_wire_load (notation);

      cg_test_assert_stacks (profile, "cpu", "main;aaaaaaaaaaaaaaaaaaaaaaaaaaaaaab 1\n");
      cg_test_assert_warnings (profile, "*frames to drop cannot be used*");
    }
}

static void
test_faults_are_named (void)
{
  cg_test_wire_assert_refused (PROFILE ("2{1:9 2:1}", ""), "*location 9, which is not defined");
  cg_test_wire_assert_refused (PROFILE ("", "4{1:4 4{1:9}}"), "*location 4 refers to function 9*");
  cg_test_wire_assert_refused (PROFILE ("2{1:1 2:1 3{1:8}}", ""), "*string 8 is used*");
  cg_test_wire_assert_refused (PROFILE ("2{1:1 2:1} 2{1:1 2[1 2]}", ""),
                               "*sample 2 does not have one value*");
  cg_test_wire_assert_refused (PROFILE ("", "5{2:3}"), "*has no id");
  cg_test_wire_assert_refused (TYPE "2{} 6'x'", "*does not start with the empty string");
  cg_test_wire_assert_refused (TYPE "6'' 2{1[1] <0f>}", "input: byte 8: this record is damaged");
  cg_test_wire_assert_refused (TYPE "6'' <0f>", "input: byte 8: this record is damaged");
}

static void
test_appended_profiles_are_refused (void)
{
  cg_test_wire_assert_refused ("9:5" PROFILE ("", "") "9:6" PROFILE ("", ""),
                               "*two profiles were appended*");
  cg_test_wire_assert_refused (PROFILE ("", "") PROFILE ("", ""),
                               "*several profiles were appended*");
}

static void
test_older_formats_are_refused (void)
{
  cg_test_assert_refused ("\xef\xbb\xbf\r\ngoroutine profile: total 1\r\n", -1, "*older formats*");
  cg_test_assert_refused ("heap profile: 1: 16 [1: 16] @ heap/1048576\n", -1, "*older formats*");
}

static void
test_cut_file_keeps_what_has_names (void)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (PROFILE ("2{1:1 2:3}", "<12 04 08 01>"));

  cg_test_assert_stacks (profile, "cpu", "main 3\n");
  cg_test_assert_warnings (profile, "*cut off*");
  cg_test_wire_assert_refused (TYPE "2{1:1 2:3} <12 04 08>", "*cut off before the names*");
}

static void
test_survives_damage (void)
{
  cg_test_wire_assert_survives_damage (LABELLED);
  cg_test_wire_assert_survives_damage (DROPPING);
}

static CgProfile *
load_recording (const char *name)
{
  g_autofree char *path = cg_test_scratch_path (name);
  CgProfile *profile = cg_test_load_file (path);

  cg_test_assert_warnings (profile, "");
  return profile;
}

static void
assert_has_stack (const CgProfile *profile, const char *metric, const char *line)
{
  g_autofree char *folded = cg_test_fold (profile, metric);

  if (strstr (folded, line) == NULL)
    g_error ("no \"%s\" in:\n%s", line, folded);
}

static void
test_reads_what_go_records (void)
{
  g_autofree char *source = cg_test_source_path ("formats/pprof/orchard.go");
  g_autofree char *folder = cg_test_scratch_path ("go");
  g_autofree char *cache = g_strconcat ("GOCACHE=", folder, NULL);
  g_autofree char *modules = g_strconcat ("GOPATH=", folder, NULL);
  g_autofree char *in_use = NULL;
  g_autoptr (CgProfile) heap = NULL;
  g_autoptr (CgProfile) cpu = NULL;

  g_free (cg_test_run ("env", cache, modules, "GOENV=off", "GOFLAGS=", "GOPROXY=off",
                       "GOTOOLCHAIN=local", "go", "run", source, NULL));

  heap = load_recording ("heap.pb.gz");
  assert_has_stack (heap, "alloc_objects", "runtime.main;main.main;main.harvest;main.pick 50\n");
  assert_has_stack (heap, "alloc_space", "runtime.main;main.main;main.harvest;main.pick 204800\n");
  assert_has_stack (heap, "inuse_space", "runtime.main;main.main;main.plant 102400\n");
  in_use = cg_test_fold (heap, "inuse_objects");
  g_assert_null (strstr (in_use, "main.pick"));
  g_assert_cmpstr (heap->metrics.data[heap->default_metric].name, ==, "inuse_space");
  g_assert_cmpuint (heap->tracks.len, ==, 1);

  cpu = load_recording ("cpu.pb.gz");
  assert_has_stack (cpu, "samples", "main.main;runtime/pprof.Do;main.spin ");
  g_assert_cmpint (sum_labelled (cpu, 0, "row=1\ntree=apple"), >, 0);
  g_assert_cmpint (sum_labelled (cpu, 0, "tree=pear"), >, 0);
  g_assert_cmpint (sum_labelled (cpu, 1, "tree=pear"), ==,
                   sum_labelled (cpu, 0, "tree=pear") * 10000000);
}

static void
test_files_tell_namesakes_apart (void)
{
  /* Functions 2, 4 and 5 are all "work": of a.c, of b.c, and of a.c again. */
  g_autoptr (CgProfile) profile = cg_test_wire_load (
      PROFILE ("2{1:2 2:1} 2{1:4 2:1} 2{1:5 2:1}",
               "6'b.c' 5{1:4 2:4 4:8} 5{1:5 2:4 4:7} 4{1:4 2:1 4{1:4}} 4{1:5 2:1 4{1:5}}"));

  g_assert_cmpuint (profile->functions.len, ==, 2);
  g_assert_cmpstr (cg_profile_string (profile, profile->functions.data[0].file), ==, "a.c");
  g_assert_cmpstr (cg_profile_string (profile, profile->functions.data[1].file), ==, "b.c");
}

static void
test_undefined_mapping_is_no_module (void)
{
  g_autoptr (CgProfile) profile = cg_test_wire_load (PROFILE ("2{1:4 2:6}", "4{1:4 2:9 4{1:3}}"));

  cg_test_assert_stacks (profile, "cpu", "leaf 6\n");
  cg_test_assert_symbols (profile, "leaf - -:0\n");
  cg_test_assert_warnings (profile, "*mapping is not defined");
  cg_test_assert_gaps (profile, "");
}

static void
test_samples_that_go_lost_are_a_gap (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_wire_load ("1{1:8 2:2} 2{1:1 2:30} 2{1:4 2:7}" CODE STRINGS
                         "6'samples' 6'runtime/pprof.lostProfileEvent' 5{1:4 2:9} 4{1:4 4{1:4}}");

  cg_test_assert_gaps (profile, "lost:7");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pprof/equal-stacks-add-up", test_equal_stacks_add_up);
  g_test_add_func ("/pprof/fields-come-in-any-order-and-form",
                   test_fields_come_in_any_order_and_form);
  g_test_add_func ("/pprof/ids-that-end-alike-differ", test_ids_that_end_alike_differ);
  g_test_add_func ("/pprof/sample-types-may-lie-beyond-the-head",
                   test_sample_types_may_lie_beyond_the_head);
  g_test_add_func ("/pprof/locations-become-symbols", test_locations_become_symbols);
  g_test_add_func ("/pprof/units-are-converted", test_units_are_converted);
  g_test_add_func ("/pprof/default-metric-is-the-named-or-the-last",
                   test_default_metric_is_the_named_or_the_last);
  g_test_add_func ("/pprof/types-of-one-name-stay-apart", test_types_of_one_name_stay_apart);
  g_test_add_func ("/pprof/facts-describe-the-recording", test_facts_describe_the_recording);
  g_test_add_func ("/pprof/label-sets-are-tracks", test_label_sets_are_tracks);
  g_test_add_func ("/pprof/drop-frames-cuts-stacks", test_drop_frames_cuts_stacks);
  g_test_add_func ("/pprof/unusable-pattern-keeps-frames", test_unusable_pattern_keeps_frames);
  g_test_add_func ("/pprof/faults-are-named", test_faults_are_named);
  g_test_add_func ("/pprof/appended-profiles-are-refused", test_appended_profiles_are_refused);
  g_test_add_func ("/pprof/older-formats-are-refused", test_older_formats_are_refused);
  g_test_add_func ("/pprof/cut-file-keeps-what-has-names", test_cut_file_keeps_what_has_names);
  g_test_add_func ("/pprof/survives-damage", test_survives_damage);
  g_test_add_func ("/pprof/reads-what-go-records", test_reads_what_go_records);
  g_test_add_func ("/pprof/files-tell-namesakes-apart", test_files_tell_namesakes_apart);
  g_test_add_func ("/pprof/undefined-mapping-is-no-module", test_undefined_mapping_is_no_module);
  g_test_add_func ("/pprof/samples-that-go-lost-are-a-gap", test_samples_that_go_lost_are_a_gap);
  return g_test_run ();
}
