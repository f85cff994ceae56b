/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "support/cg-test.h"

static const char sample[] = "# cmdline : perf record sh -c a\n"
                             "b\n"
                             "# perf version : 6.1\n"
                             "app 7/7 [001] 5.000001: 250 cpu-clock:u: \n"
                             "\t  11 _Z4leafi+0x1f (/bin/app)\n"
                             "\t  22 main+0x2 (/bin/app)\n"
                             "\n"
                             "app 7/8 [000] 5.000004500: 3 faults: \n"
                             "\t  33 [unknown] (/lib/libc.so.6)\n"
                             "\t  22 main+0x2 (/bin/app)\n";

static void
assert_reads (const char *text, const char *warnings, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  g_assert_cmpstr (profile->format, ==, "perf-script");
  cg_test_assert_warnings (profile, warnings);
  cg_test_assert_stacks (profile, "samples", expected);
}

static const char *
get_string (const CgProfile *profile, CgStringId id)
{
  return id != CG_NO_STRING ? cg_profile_string (profile, id) : "";
}

/* Lines of "NAME|MODULE|FILE:LINE", then " inlined", in the order in which they were first met. */
static void
assert_symbols (const char *text, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  g_autoptr (GString) all = g_string_new (NULL);

  for (gsize i = 0; i < profile->symbols.len; i++)
    {
      const CgSymbol *symbol = &profile->symbols.data[i];
      const CgFunction *function = &profile->functions.data[symbol->function];

      g_string_append_printf (all, "%s|%s|%s:%u%s\n", get_string (profile, function->name),
                              get_string (profile, function->module),
                              get_string (profile, symbol->file), symbol->line,
                              symbol->flags == CG_SYMBOL_INLINED ? " inlined" : "");
    }
  cg_test_assert_warnings (profile, "");
  g_assert_cmpstr (all->str, ==, expected);
}

static void
test_events_sum_their_periods (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (sample, -1);

  cg_test_assert_stacks (profile, "samples", "main;[libc.so.6] 1\nmain;leaf(int) 1\n");
  cg_test_assert_stacks (profile, "cpu-clock:u", "main;leaf(int) 250\n");
  cg_test_assert_stacks (profile, "faults", "main;[libc.so.6] 3\n");
  g_assert_cmpint (profile->metrics.data[1].unit, ==, CG_UNIT_NANOSECONDS);
  g_assert_cmpint (profile->metrics.data[2].unit, ==, CG_UNIT_COUNT);
  g_assert_cmpuint (profile->default_metric, ==, 1);
  g_assert_cmpstr (get_string (profile, profile->command), ==, "perf record sh -c a\nb");
}

static void
test_samples_have_times_and_threads (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (sample, -1);

  g_assert_cmpuint (profile->samples.len, ==, 2);
  g_assert_cmpint (profile->samples.data[0].time, ==, 0);
  g_assert_cmpint (profile->samples.data[1].time, ==, 3500);
  g_assert_cmpuint (profile->stacks.data[profile->samples.data[1].stack].track, ==, 1);
}

static void
test_missing_period_is_one (void)
{
  g_autoptr (CgProfile) profile = cg_test_load (
      "a 1 1.0: cpu-clock:\n\t1 f (m)\na 1 2.0: sched:sched_switch: prev=a ==> 12 b\n\t1 f (m)\n",
      -1);

  cg_test_assert_stacks (profile, "cpu-clock", "f 1\n");
  cg_test_assert_stacks (profile, "sched:sched_switch", "f 1\n");
  g_assert_cmpint (profile->metrics.data[1].unit, ==, CG_UNIT_COUNT);
}

static void
test_thread_names_can_be_anything (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("    pool: 2 [io] 20 [003] 1.5: 1 e:\n"
                                                "dd 21/22 1.6: 1 e:\n"
                                                "Worker 13\t23 1.7: 1 e:\n"
                                                ":-1 -1/-1 [-01] 1.8: 1 e:\n"
                                                "cc1 21/22 1.9: 1 e:\n",
                                                -1);
  g_autoptr (GString) all = g_string_new (NULL);

  for (gsize i = 0; i < profile->tracks.len; i++)
    g_string_append_printf (all, "%s|%s|%s\n", get_string (profile, profile->tracks.data[i].name),
                            get_string (profile, profile->tracks.data[i].process),
                            get_string (profile, profile->tracks.data[i].thread));
  g_assert_cmpstr (all->str, ==, "pool: 2 [io]||20\ncc1|21|22\nWorker 13||23\n:-1|-1|-1\n");
  cg_test_assert_stacks (profile, "samples", "[unknown] 5\n");
}

static void
test_header_may_hold_the_only_frame (void)
{
  assert_reads ("  app 1 1.1: 5 e:  4011 alone+0x1 (/m)\n"
                "  app 1 1.2: 5 e:  4011 alone+0x1 (/m)\n"
                "\t4022 listed (/m)\n"
                "  app 1 1.3: 4033 add (/m)\n"
                "  app 1 1.4: 77 4044 weighed (/m)\n"
                "  app 1 1.5: sys:enter: fd: 0x3\n",
                "", "[unknown] 1\nadd 1\nalone 1\nlisted 1\nweighed 1\n");
}

static void
test_headers_may_lack_times (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("dd 19 cycles:\n"
                                                "ffff10 inner ([kernel.kallsyms])\n"
                                                "add outer (/bin/dd)\n"
                                                "   dd 19/19 40 cycles: 4011 alone (/bin/dd)\n",
                                                -1);

  g_assert_false (cg_profile_has_times (profile));
  cg_test_assert_stacks (profile, "cycles", "alone 40\nouter;inner 1\n");
  cg_test_assert_refused ("Chapter 1 begins:\nIt was a dark night.\n", -1, "*not a profile*");
}

static void
test_frames_keep_their_parentheses (void)
{
  assert_symbols ("app 1 1.0: e:\n"
                  "\t1 (anonymous namespace)::f(int) const+0x1a (/a b.so (deleted))\n"
                  "\t2 Ptr::operator->(int)\n"
                  "\t3 [unknown] ([unknown])\n"
                  "\t4 [unknown] ([vdso])\n"
                  "\t5 (/lib/x.so)\n"
                  "\t6\n",
                  "[unknown]||:0\n"
                  "[x.so]|/lib/x.so|:0\n"
                  "[vdso]|[vdso]|:0\n"
                  "Ptr::operator->(int)||:0\n"
                  "(anonymous namespace)::f(int) const|/a b.so (deleted)|:0\n");
}

static void
test_inlined_frames_borrow_a_module (void)
{
  assert_symbols ("app 1 1.0: e:\n"
                  "\t10 tiny+0x1 (inlined)\n"
                  "\t10 small+0x1 (inlined)\n"
                  "\t10 host+0x1 (/app)\n"
                  "\t30 main (/app)\n",
                  "main|/app|:0\n"
                  "host|/app|:0\n"
                  "small|/app|:0 inlined\n"
                  "tiny|/app|:0 inlined\n");
}

static void
test_only_jit_symbols_split_at_arrows (void)
{
  assert_symbols ("java 1 1.0: e:\n"
                  "\t10 LA;::a->LB;::b+0x4 (/tmp/perf-17.map)\n"
                  "\t20 P::operator-> (/tmp/perf-x.map)\n",
                  "P::operator->|/tmp/perf-x.map|:0\n"
                  "LA;::a|/tmp/perf-17.map|:0\n"
                  "LB;::b|/tmp/perf-17.map|:0 inlined\n");
}

static void
test_source_lines_follow_frames (void)
{
  assert_symbols ("app 1 1.0: e:\n"
                  "\t10 small+0x1\n"
                  "  /src/a b.h:4 (inlined)\n"
                  "\t10 host+0x1 (/app)\n"
                  "  a.c:9\n"
                  "\t10 host+0x1 (/app)\n"
                  "  a.c:12\n"
                  "\t20 start (/libc)\n"
                  "  libc[20]\n"
                  "\t30 _start (/app)\n"
                  "  ?\?:0\n",
                  "_start|/app|:0\n"
                  "start|/libc|:0\n"
                  "host|/app|a.c:12\n"
                  "host|/app|a.c:9\n"
                  "small|/app|/src/a b.h:4 inlined\n");
}

static void
test_other_records_are_no_samples (void)
{
  assert_reads ("a 1 1.0: PERF_RECORD_COMM: a:1/1\na 1 1.1: e:\n\t1 f (m)\n", "", "f 1\n");
  assert_reads ("a 1 1.1: e:\n\t1 f (m)\na 1 1.2: PERF_RECORD_LOST lost 9\n", "input: perf lost*",
                "f 1\n");
}

static void
test_stray_lines_are_skipped (void)
{
  assert_reads ("a 1 1.1: e:\n  x.c:1\n\t1 f (m)\nWarning!\n\n\t2 g (m)\n",
                "input: line 2: *skipped (and 1 more time)", "g;f 1\n");
}

static void
test_half_written_sample_is_dropped (void)
{
  assert_reads ("a 1 1.1: e:\n\t1 f (m)\n\na 1 1.2: e:\n\t1 f (m)\n\t2 ma", "input: *cut off*",
                "f 1\n");
  assert_reads ("a 1 1.1: e:\n\t1 f (m)\n\na 1 1.2: 25", "input: *cut off*", "f 1\n");
}

static void
test_header_alone_is_an_empty_profile (void)
{
  assert_reads ("# ========\n# perf version : 6.1\n# ========\n#\n", "", "");
}

static void
test_saved_forms_read_alike (void)
{
  g_autoptr (GString) text = g_string_new (sample);

  g_string_replace (text, "\n", "\r\n", 0);
  g_string_prepend (text, "\xef\xbb\xbf\r\n");
  assert_reads (g_strchomp (text->str), "", "main;[libc.so.6] 1\nmain;leaf(int) 1\n");
  cg_test_assert_refused ("a 1 1.1: e: \r\t1 f (m)\r", -1, "input: *");
}

static void
test_survives_damage (void)
{
  cg_test_assert_survives_damage (sample, -1);
  cg_test_assert_survives_damage (
      "j 1 c:\n1 a->b (/perf-1.map)\n  a.c:1 (inlined)\n2 c (inlined)\n  m[2]\n", -1);
}

static void
test_endless_inline_chain_is_refused (void)
{
  g_autoptr (GString) text = g_string_new ("java 1 1.0: 1 e:\n\t10 ");

  for (guint i = 0; i < 1024; i++)
    g_string_append (text, "f->");
  g_string_append (text, "g (/tmp/perf-1.map)\n\n");
  cg_test_assert_refused (text->str, -1, "input: *more inlined functions than the limit of 1024");
}

static void
assert_gaps (const char *text, const char *expected)
{
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);

  cg_test_assert_gaps (profile, expected);
}

static void
test_outermost_frame_at_an_address_is_real (void)
{
  /* The only frame that shows the library's addresses comes in a later sample. */
  assert_symbols ("app 1 1.0: e:\n"
                  "\t9010 alloc+0x10 (inlined)\n"
                  "\t1240 tiny+0x10 (inlined)\n"
                  "\t1240 hot+0x10 (inlined)\n"
                  "\t1240 tiny+0x10 (inlined)\n"
                  "\t1240 hot+0x10 (inlined)\n"
                  "\t1074 main+0x14 (/app)\n"
                  "app 1 1.1: e:\n"
                  "\t9410 grow+0x10 (/libc)\n",
                  "main|/app|:0\n"
                  "grow|/libc|:0\n"
                  "hot|/app|:0\n"
                  "tiny|/app|:0 inlined\n"
                  "alloc|/libc|:0\n");
}

/* Expects the module of "f", which runs from 0x50000 to 0x50020 and calls @callee. */
static void
assert_module (const char *callee, const char *others, const char *expected)
{
  g_autofree char *text = g_strdup_printf (
      "a 1 1.0: e:\n%s\t50020 f+0x20 (inlined)\n\t1000 main (/app)\na 1 1.1: e:\n%s", callee,
      others);
  g_autoptr (CgProfile) profile = cg_test_load (text, -1);
  const CgFunction *function = profile->functions.data;

  while (!g_str_equal (get_string (profile, function->name), "f"))
    function++;
  g_assert_cmpstr (get_string (profile, function->module), ==, expected);
}

static void
test_module_is_guessed_only_from_clear_evidence (void)
{
  assert_module ("", "\t90000 far (/app)\n", "");
  assert_module ("", "\t50100 near (/a)\n", "/a");
  assert_module ("", "\t50100 near (/a)\n\t50200 near (/b)\n", "");
  assert_module ("", "\t50100 near (/a)\n\t50010 across+0x90 (/b)\n", "/a");
  assert_module ("", "\t50100 near (/a)\n\t50008 f.isra.0+0x8 (/b)\n", "/b");
  assert_module ("", "\t58000 callee (/a)\n\t50100 near (inlined)\n", "/a");
  assert_module ("\t58000 callee (/a)\n", "", "/a");
  assert_module ("\t98000 callee (/a)\n", "", "");
}

static void
test_thread_name_may_start_like_a_comment (void)
{
  assert_reads (
      "# cmdline : perf record ./app 4 2.5: fast:\n"
      "#0 io 2 1.0: e:\n\t1 f (m)\n\na 1 1.1: e:\n\t2 g (m)\n\n# 2 1.2: e:\n\t1 f (m)\n\n",
      "", "f 2\ng 1\n");
  assert_reads ("# cpus : 2\na 1 e:\n\t2 g (m)\n\n#0 io 2 e:\n\t1 f (m)\n\n", "", "f 1\ng 1\n");
}

static void
test_headers_may_have_any_fields (void)
{
  static const char *const headers[] = {
    "a b 3 [001] K 1.5: 7 e:",
    "a b 3/3 Sp 1.5:",
    "a b 1.5: 7 e:",
    "a b [001] 1.5: e:",
    "a b 3 U 7 e:",
    "a b e:",
    "a b 3/3 ",
    "a b 3",
  };

  for (guint i = 0; i < G_N_ELEMENTS (headers); i++)
    {
      g_autofree char *text = g_strdup_printf ("%s\n\t1 f (m)\n\n%s\n\n%s\n\t1 f (m)\n\n",
                                               headers[i], headers[i], headers[i]);
      g_autoptr (CgProfile) profile = cg_test_load (text, -1);

      cg_test_assert_warnings (profile, "");
      cg_test_assert_stacks (profile, "samples", "[unknown] 1\nf 2\n");
      g_assert_cmpstr (get_string (profile, profile->tracks.data[0].name), ==, "a b");
      g_assert_cmpint (cg_profile_has_times (profile), ==, strstr (headers[i], "1.5") != NULL);
    }
  assert_reads ("a 1 1.0: e:\n\t1 f (m)\n\nCheck these:\nsignal 11\n", "*skipped*", "f 1\n");
}

static void
test_messages_may_come_first (void)
{
  assert_reads ("Warning:\nno symbols found in /x\na 1 1.0: e:\n\t1 f (m)\n\n",
                "input: line 1: *skipped (and 1 more time)", "f 1\n");
  cg_test_assert_refused ("A log\nat 1 1.0: start:\nnothing more\n", -1, "*not a profile*");
}

static void
test_off_cpu_samples_have_no_time (void)
{
  g_autoptr (CgProfile) profile =
      cg_test_load ("a 1 2.0: 5 cpu-clock:\n\t1 run (m)\n\n"
                    "a 2 18446744070.0: 90 offcpu-time:\n\t2 wait (m)\n",
                    -1);

  cg_test_assert_stacks (profile, "offcpu-time", "wait 90\n");
  g_assert_cmpint (profile->metrics.data[2].unit, ==, CG_UNIT_NANOSECONDS);
  g_assert_cmpstr (get_string (profile, profile->tracks.data[1].thread), ==, "2");
  g_assert_cmpuint (profile->samples.len, ==, 1);
  g_assert_cmpint (profile->duration, ==, 1);
}

static void
test_kinds_of_core_are_summed (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("a 1 1.0: 1 cpu_atom/cycles:pp/:\n\t1 f (m)\n"
                                                "a 1 1.1: 20 cpu_core/cycles:pp/:\n\t1 f (m)\n"
                                                "a 1 300 cpu_core/cycles:pp/:\n\t2 g (m)\n"
                                                "a 1 1.2: 4 cpu_core/branches/u:\n\t1 f (m)\n"
                                                "a 1 1.3: 5 cpu_atom/branches/k:\n\t1 f (m)\n"
                                                "a 1 1.4: 6 cpu_atom/event=0x3c/:\n\t1 f (m)\n"
                                                "a 1 1.5: 7 cpu_atom/slots/:\n\t1 f (m)\n"
                                                "a 1 1.6: 8 slots:\n\t1 f (m)\n",
                                                -1);

  g_assert_cmpstr (profile->metrics.data[profile->default_metric].name, ==, "cycles");
  cg_test_assert_stacks (profile, "cycles", "f 21\ng 300\n");
  cg_test_assert_stacks (profile, "cpu_atom/cycles:pp/", "f 1\n");
  cg_test_assert_stacks (profile, "branches:u", "f 4\n");
  cg_test_assert_stacks (profile, "branches:k", "f 5\n");
  cg_test_assert_stacks (profile, "cpu_*/event=0x3c/", "f 6\n");
  cg_test_assert_stacks (profile, "cpu_*/slots/", "f 7\n");
  cg_test_assert_stacks (profile, "slots", "f 8\n");
}

static void
test_lost_samples_are_counted_once (void)
{
  assert_gaps ("a 1 1.1: e:\n\t1 f (m)\n\n"
               "a 1 1.2: PERF_RECORD_LOST lost 9\n"
               "a 1 1.3: PERF_RECORD_LOST lost 4\n"
               "a 1 1.4: PERF_RECORD_LOST_SAMPLES: id:7: lost samples :12\n",
               "lost:13");
}

static void
test_every_cut_inside_a_sample_is_noticed (void)
{
  static const char one[] = "dd 7 1.5: 25 e: \n\t    11 f+0x1 (/m)\n\t    22 main+0x2 (/m)\n\n";
  g_autofree char *text = g_strconcat (one, one, NULL);
  const gsize whole = strlen (text) - strlen ("\n\n");

  for (gsize length = strlen (one) + 1; length <= strlen (text); length++)
    {
      g_autoptr (CgProfile) profile = cg_test_load (text, length);

      cg_test_assert_gaps (profile, length < whole ? "cut" : "");
      cg_test_assert_stacks (profile, "e", length < whole ? "main;f 25\n" : "main;f 50\n");
    }
}

static void
test_cut_is_noticed_without_stacks (void)
{
  static const char one[] = "     app 7 1.5: 25 e:  11 f+0x1 (/m)\n";
  g_autofree char *text = g_strconcat (one, one, NULL);

  for (gsize length = strlen (one) + 1; length <= strlen (text); length++)
    {
      g_autoptr (CgProfile) profile = cg_test_load (text, length);
      gboolean is_whole = length >= strlen (text) - 1;

      cg_test_assert_gaps (profile, is_whole ? "" : "cut");
      cg_test_assert_stacks (profile, "e", is_whole ? "f 50\n" : "f 25\n");
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-script/events-sum-their-periods", test_events_sum_their_periods);
  g_test_add_func ("/perf-script/samples-have-times-and-threads",
                   test_samples_have_times_and_threads);
  g_test_add_func ("/perf-script/missing-period-is-one", test_missing_period_is_one);
  g_test_add_func ("/perf-script/thread-names-can-be-anything", test_thread_names_can_be_anything);
  g_test_add_func ("/perf-script/header-may-hold-the-only-frame",
                   test_header_may_hold_the_only_frame);
  g_test_add_func ("/perf-script/headers-may-lack-times", test_headers_may_lack_times);
  g_test_add_func ("/perf-script/frames-keep-their-parentheses",
                   test_frames_keep_their_parentheses);
  g_test_add_func ("/perf-script/inlined-frames-borrow-a-module",
                   test_inlined_frames_borrow_a_module);
  g_test_add_func ("/perf-script/only-jit-symbols-split-at-arrows",
                   test_only_jit_symbols_split_at_arrows);
  g_test_add_func ("/perf-script/source-lines-follow-frames", test_source_lines_follow_frames);
  g_test_add_func ("/perf-script/other-records-are-no-samples", test_other_records_are_no_samples);
  g_test_add_func ("/perf-script/stray-lines-are-skipped", test_stray_lines_are_skipped);
  g_test_add_func ("/perf-script/half-written-sample-is-dropped",
                   test_half_written_sample_is_dropped);
  g_test_add_func ("/perf-script/header-alone-is-an-empty-profile",
                   test_header_alone_is_an_empty_profile);
  g_test_add_func ("/perf-script/saved-forms-read-alike", test_saved_forms_read_alike);
  g_test_add_func ("/perf-script/survives-damage", test_survives_damage);
  g_test_add_func ("/perf-script/endless-inline-chain-is-refused",
                   test_endless_inline_chain_is_refused);
  g_test_add_func ("/perf-script/outermost-frame-at-an-address-is-real",
                   test_outermost_frame_at_an_address_is_real);
  g_test_add_func ("/perf-script/module-is-guessed-only-from-clear-evidence",
                   test_module_is_guessed_only_from_clear_evidence);
  g_test_add_func ("/perf-script/thread-name-may-start-like-a-comment",
                   test_thread_name_may_start_like_a_comment);
  g_test_add_func ("/perf-script/headers-may-have-any-fields", test_headers_may_have_any_fields);
  g_test_add_func ("/perf-script/messages-may-come-first", test_messages_may_come_first);
  g_test_add_func ("/perf-script/off-cpu-samples-have-no-time", test_off_cpu_samples_have_no_time);
  g_test_add_func ("/perf-script/kinds-of-core-are-summed", test_kinds_of_core_are_summed);
  g_test_add_func ("/perf-script/lost-samples-are-counted-once",
                   test_lost_samples_are_counted_once);
  g_test_add_func ("/perf-script/every-cut-inside-a-sample-is-noticed",
                   test_every_cut_inside_a_sample_is_noticed);
  g_test_add_func ("/perf-script/cut-is-noticed-without-stacks",
                   test_cut_is_noticed_without_stacks);
  return g_test_run ();
}
