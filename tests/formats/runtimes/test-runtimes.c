/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The profiles of Python, Java and V8's heap, and the files of theirs that are no profiles. */

#include "test-runtimes.h"

#include "support/cg-test.h"

static void
test_heapprofile_sums_its_tree (void)
{
  static const char text[] =
      "{\"samples\":[{\"size\":1,\"nodeId\":2}],\"head\":{\"children\":[{\"selfSize\":32,"
      "\"children\":[{"
      "\"callFrame\":{\"functionName\":\"\",\"url\":\"file:///"
      "a.js\",\"lineNumber\":4},\"selfSize\":64}],"
      "\"callFrame\":{\"functionName\":\"fill\",\"url\":\"file:///a.js\",\"lineNumber\":0}}],"
      "\"selfSize\":0,\"callFrame\":{\"functionName\":\"(root)\"}}}";
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  cg_test_assert_stacks (profile, "inuse_space", "fill 32\nfill;(anonymous a.js:5) 64\n");
  cg_test_assert_survives_damage (text, -1);
}

static void
test_real_heapprofile (void)
{
  g_autofree char *path = cg_test_scratch_path ("a.heapprofile");
  g_autoptr (CgProfile) profile = NULL;
  g_autofree char *stacks = NULL;

  g_free (cg_test_run (
      "node", "--heap-prof", "--heap-prof-name=a.heapprofile", "-e",
      "function hoard () { for (let i = 0; i < 300; i++) kept.push (new Array (10000).fill (i)); }"
      "globalThis.kept = []; hoard ();",
      NULL));
  profile = cg_test_load_file (path);
  stacks = cg_test_fold (profile, "inuse_space");
  g_assert_cmpstr (profile->format, ==, "heapprofile");
  g_assert_true (g_regex_match_simple (";hoard(;\\w+)? \\d{8}$", stacks, G_REGEX_MULTILINE, 0));
}

static void
test_other_files_are_named (void)
{
  static const char otlp[] = "\x0a\x04\x0a\x00\x12\x00\x12\x05\x2a\x00\x2a\x01x";

  cg_test_assert_refused ("memray\0\x0d\0\0\0", 11, "*memray transform speedscope*");
  cg_test_assert_refused ("gmon\1\0\0\0", 8, "*gmon.out*");
  cg_test_assert_refused ("JAVA PROFILE 1.0.2\0\0\0\0\x08", 23, "*Java heap dump*");
  cg_test_assert_refused ("{\"snapshot\":{\"meta\":{}},\"nodes\":[1]}", -1,
                          "*heap snapshot of V8*");
  cg_test_assert_refused ("{\"resourceProfiles\":[]}", -1, "*OpenTelemetry*");
  cg_test_assert_refused (otlp, sizeof otlp - 1, "*OpenTelemetry*");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_jfr_tests ();
  add_pstats_tests ();
  g_test_add_func ("/heapprofile/sums-its-tree", test_heapprofile_sums_its_tree);
  g_test_add_func ("/heapprofile/real", test_real_heapprofile);
  g_test_add_func ("/runtimes/other-files-are-named", test_other_files_are_named);
  return g_test_run ();
}
