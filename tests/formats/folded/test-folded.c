/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/cg-test.h"

static void
assert_reads (const char *text, const char *warnings, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  g_assert_cmpstr (profile->format, ==, "folded");
  cg_test_assert_warnings (profile, warnings);
  cg_test_assert_stacks (profile, "samples", expected);
}

static void
test_equal_stacks_add_up (void)
{
  assert_reads ("a;b;c 1\n"
                "a;bb;c 2\n"
                "a;b 4\n"
                "x 8\n"
                "a;b;c;d 16\n"
                "a;b;c 32\n"
                "a;b -1\n"
                "x 9007199254740993\n",
                "",
                "a;b 3\n"
                "a;b;c 33\n"
                "a;b;c;d 16\n"
                "a;bb;c 2\n"
                "x 9007199254741001\n");
}

static void
test_saved_forms_read_alike (void)
{
  assert_reads ("\xef\xbb\xbf\r\n# by hand\r\na;b \t 1 \r\n\r\na\t2", "", "a 2\na;b 1\n");
}

static void
test_names_stay_whole (void)
{
  assert_reads ("f (a.py:3); g_[k] 1\n"
                ";;a;;b; 2\n"
                "_Z4betav;worker 7 12\n"
                "events::poll 3\n",
                "",
                "a;b 2\n"
                "beta();worker 7 12\n"
                "events::poll 3\n"
                "f (a.py:3); g_[k] 1\n");
  assert_reads ("events::poll;read 3\n", "", "events::poll;read 3\n");
}

static void
test_no_frames_are_one_unknown (void)
{
  assert_reads (" 3\n;; 4\na 1\n", "", "[unknown] 7\na 1\n");
}

static void
test_fractions_round_line_by_line (void)
{
  assert_reads ("a 1.5\na 1.5\nb -2.5\nc 0.4\n", "input: *rounded*", "a 4\nb -3\n");
  assert_reads ("a 2.0\n", "", "a 2\n");
}

static void
test_differential_is_after_minus_before (void)
{
  assert_reads ("a;b 6 4\n# note\na;worker 7 0 12\na; 1 2\n", "", "a 1\na;b -2\na;worker 7 12\n");
  assert_reads ("a 0.5 3\n", "input: *rounded*", "a 2\n");
}

static void
test_one_plain_line_makes_numbers_names (void)
{
  assert_reads ("a;b 6.5 4\na;worker  7 12\nc 1\nd 1 2\n", "",
                "a;b 6.5 4\na;worker  7 12\nc 1\nd 1 2\n");
  assert_reads ("a;7 12\n", "", "a;7 12\n");
}

static void
test_other_lines_are_skipped (void)
{
  assert_reads ("a 1\nb\nc 1.\nd 1e\ne 2\ne 3\n",
                "input: line 2: *count was skipped (and 2 more times)", "a 1\ne 5\n");
  assert_reads ("a 1\na;b", "input: *cut off*", "a 1\n");
}

static void
test_half_the_lines_must_be_stacks (void)
{
  cg_test_assert_refused ("a 1\nb\nc\n", -1, "*not a profile*");
  cg_test_assert_refused ("a 1\rb 2\r", -1, "input: *");
  cg_test_assert_refused ("1\n2\n3\n", -1, "*not a profile*");
}

static void
test_overflow_is_an_error (void)
{
  cg_test_assert_refused ("a 1\na 9223372036854775808\n", -1, "input: line 2: *64 bits");
  cg_test_assert_refused ("a 1\na 9223372036854775807\n", -1, "*64 bits");
  cg_test_assert_refused ("a -2 9223372036854775807\n", -1, "*64 bits");
}

static void
test_deep_stack_loads_whole (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (CgProfile) profile = NULL;

  for (guint i = 0; i < 200000; i++)
    g_string_append (text, "again;");
  g_string_append (text, "leaf 1\n");
  profile = cg_test_load (text->str, -1);

  g_assert_cmpuint (profile->sites.len, ==, 200001);
  g_assert_cmpuint (profile->functions.len, ==, 2);
}

static void
test_cut_stream_loses_its_half_line (void)
{
  /* A gzip header and a stored block of 32 bytes, which breaks off. */
  static const char data[] = "\x1f\x8b\x08\0\0\0\0\0\0\x03\x01\x20\0\xdf\xff"
                             "a 1\nb 12";
  g_autoptr (CgProfile) profile = cg_test_load (data, sizeof data - 1);

  cg_test_assert_warnings (profile, "input: *cut off*");
  cg_test_assert_stacks (profile, "samples", "a 1\n");
}

static void
test_survives_damage (void)
{
  cg_test_assert_survives_damage ("main;a;b 1 2\nmain;a;c 3 4.5\n# x\nmain;;d 5 -6\n 7\nmain;a 8\n",
                                  -1);
}

static void
assert_gaps (const char *text, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  cg_test_assert_gaps (profile, expected);
}

static void
test_counts_may_have_exponents (void)
{
  assert_reads ("a 1.25e+03\nb 5E2\nc -300e-2\nbase 2 7\n", "", "a 1250\nb 500\nbase 2 7\nc -3\n");
  assert_reads ("a 1e2 3e2\n", "", "a 200\n");
  assert_reads ("a 1\nb 2\nc e5\nd x1e5\n", "*skipped (and 1 more time)", "a 1\nb 2\n");
}

static void
test_mangled_names_keep_prefix_and_suffix (void)
{
  assert_reads ("app`_Z1fv;_Z1gi@plt;libx.so`_Z1hv@@X_1;app`_Zx;a@b`c 1\n", "",
                "app`f();g(int)@plt;libx.so`h()@@X_1;app`_Zx;a@b`c 1\n");
}

static void
test_tables_are_refused (void)
{
  cg_test_assert_refused ("name  share  calls\nread   0.5     12\nsend   0.2      7\n", -1,
                          "*not a profile*");
  cg_test_assert_refused ("read, 12\nsend, 7\n", -1, "*not a profile*");
  cg_test_assert_refused ("read\tio\t12\nsend\tnet\t7\n", -1, "*not a profile*");
  assert_reads ("read     12\nsend\t7\n", "", "read 12\nsend 7\n");
  assert_reads ("a  b 1\nc  d 2\ne;f 3\n", "", "a  b 1\nc  d 2\ne;f 3\n");
}

static void
test_only_missing_costs_are_gaps (void)
{
  assert_gaps ("a 1.5\nb 2", "");
  assert_gaps ("# a;b 3\n#samples 5\na 1\n", "");
  assert_gaps ("#1_worker;run 3\na 1\n", "lost");
  assert_gaps ("a 1\nb\n", "lost");
  assert_gaps ("a 1\nb", "cut");
}

static void
test_cut_differential_stays_differential (void)
{
  assert_reads ("a 1 3\na 1 3\na 1 3\na 1 3\na 1 3\na 1 3\na 1 3\na 1 3\nb 12", "*cut off*",
                "a 16\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/folded/equal-stacks-add-up", test_equal_stacks_add_up);
  g_test_add_func ("/folded/saved-forms-read-alike", test_saved_forms_read_alike);
  g_test_add_func ("/folded/names-stay-whole", test_names_stay_whole);
  g_test_add_func ("/folded/no-frames-are-one-unknown", test_no_frames_are_one_unknown);
  g_test_add_func ("/folded/fractions-round-line-by-line", test_fractions_round_line_by_line);
  g_test_add_func ("/folded/differential-is-after-minus-before",
                   test_differential_is_after_minus_before);
  g_test_add_func ("/folded/one-plain-line-makes-numbers-names",
                   test_one_plain_line_makes_numbers_names);
  g_test_add_func ("/folded/other-lines-are-skipped", test_other_lines_are_skipped);
  g_test_add_func ("/folded/half-the-lines-must-be-stacks", test_half_the_lines_must_be_stacks);
  g_test_add_func ("/folded/overflow-is-an-error", test_overflow_is_an_error);
  g_test_add_func ("/folded/deep-stack-loads-whole", test_deep_stack_loads_whole);
  g_test_add_func ("/folded/cut-stream-loses-its-half-line", test_cut_stream_loses_its_half_line);
  g_test_add_func ("/folded/survives-damage", test_survives_damage);
  g_test_add_func ("/folded/counts-may-have-exponents", test_counts_may_have_exponents);
  g_test_add_func ("/folded/mangled-names-keep-prefix-and-suffix",
                   test_mangled_names_keep_prefix_and_suffix);
  g_test_add_func ("/folded/tables-are-refused", test_tables_are_refused);
  g_test_add_func ("/folded/only-missing-costs-are-gaps", test_only_missing_costs_are_gaps);
  g_test_add_func ("/folded/cut-differential-stays-differential",
                   test_cut_differential_stays_differential);
  return g_test_run ();
}
