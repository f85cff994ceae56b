/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Programs recorded with the real perf, whose own reading of each file is the reference. */

#include "base/cg-text.h"
#include "support/cg-test.h"

#include <glib/gstdio.h>

static char *
run_shell (const char *script)
{
  return cg_test_run ("sh", "-ec", script, NULL);
}

static CgProfile *
load (const char *name)
{
  g_autofree char *path = cg_test_scratch_path (name);

  return cg_test_load_file (path);
}

/* Builds "program" and records it to "run.data". Returns NULL if the test is skipped. */
static CgProfile *
record (const char *compiler, const char *source, const char *options)
{
  g_autofree char *script = g_strdup_printf (
      "rm -rf run.data program; %s -g -o program "
      "\"$CG_TEST_SOURCES/formats/perf-data/programs/%s\"; perf record -q -N -m "
      "1024 -e cpu-clock/period=1000000/u --user-callchains -o run.data %s ./program",
      compiler, source, options);
  g_autofree char *verdict = run_shell (
      "perf record -N -m 1024 -e cpu-clock:u -o probe.data true >&2 && echo allowed || true");

  if (verdict[0] == '\0')
    {
      g_test_skip ("perf is not installed, or the kernel does not let it record");
      return NULL;
    }
  g_free (run_shell (script));
  return load ("run.data");
}

static CgProfile *
record_spin (const char *options)
{
  return record ("cc -O0", "spin.c", options);
}

/* The sum of the stacks that match a glob. */
static gint64
get_cost (const CgProfile *profile, const char *metric, const char *pattern)
{
  g_autofree char *folded = cg_test_fold (profile, metric);
  g_auto (GStrv) lines = g_strsplit (folded, "\n", -1);
  gint64 sum = 0;

  for (guint i = 0; lines[i] != NULL && lines[i][0] != '\0'; i++)
    {
      char *cost = strrchr (lines[i], ' ');

      *cost = '\0';
      sum += g_pattern_match_simple (pattern, lines[i]) ? g_ascii_strtoll (cost + 1, NULL, 10) : 0;
    }
  return sum;
}

/* "_init" has no size, and perf stretches it over the stubs that follow it. */
static gboolean
is_stub (const char *name)
{
  return g_str_has_suffix (name, "@plt") || g_str_equal (name, "_init");
}

/* A library has several names for some functions, and perf may pick another. So only the program's
 * own frames are told by name. Inlined functions are left out. */
static char *
describe_sample (const CgProfile *profile, gsize index)
{
  CgSample sample = profile->samples.data[index];
  CgStack stack = profile->stacks.data[sample.stack];
  GString *text =
      g_string_new (cg_profile_string (profile, profile->tracks.data[stack.track].thread));

  g_string_append_printf (text, " at %" G_GINT64_FORMAT, sample.time);
  for (CgSiteId site = stack.site; site != CG_NONE; site = profile->sites.data[site].parent)
    {
      const CgSymbol *symbol =
          cg_profile_get_symbols (profile, &profile->frames.data[profile->sites.data[site].frame]);
      const CgFunction *function = &profile->functions.data[symbol->function];
      const char *module = cg_path_get_base (cg_profile_string (profile, function->module) ?: "");
      const char *name = cg_profile_string (profile, function->name);

      /* perf ends a stack that it cannot finish with an address that is none. */
      if (*module != '\0')
        g_string_append_printf (text, " < %s",
                                g_str_equal (module, "program")
                                        && !(function->flags & CG_FUNCTION_NO_SYMBOL)
                                        && !is_stub (name)
                                    ? name
                                    : module);
    }
  return g_string_free (text, FALSE);
}

static void
assert_same_as_perf (const CgProfile *profile)
{
  g_autofree char *text =
      run_shell ("PERF_CONFIG=/dev/null perf script -i run.data --ns --no-inline --no-demangle -F "
                 "comm,pid,tid,time,period,event,ip,sym,dso");
  g_autoptr (CgProfile) reference = cg_test_load (text, -1);

  g_assert_cmpuint (profile->samples.len, >, 20);
  g_assert_cmpuint (profile->samples.len, ==, reference->samples.len);
  for (gsize i = 0; i < profile->samples.len; i++)
    {
      g_autofree char *ours = describe_sample (profile, i);
      g_autofree char *theirs = describe_sample (reference, i);

      /* perf gives up in stubs and epilogues, and then has only the inner frames. */
      if (g_str_has_suffix (theirs, "_start") || !g_str_has_prefix (ours, theirs))
        g_assert_cmpstr (ours, ==, theirs);
    }
}

static void
test_frame_pointers_agree_with_perf (void)
{
  g_autoptr (CgProfile) profile = record_spin ("-g");

  if (profile == NULL)
    return;
  assert_same_as_perf (profile);
  g_assert_cmpint (get_cost (profile, "samples", "*main;spin") * 2, >, profile->samples.len);
  g_assert_cmpstr (cg_profile_string (profile, profile->tracks.data[0].name), ==, "program");
  g_assert_true (profile->has_lines);
  cg_test_assert_warnings (profile, "");
}

static void
test_unwound_c_agrees_with_perf (void)
{
  g_autoptr (CgProfile) profile = record ("cc -O2 -fno-inline", "spin.c", "--call-graph dwarf");

  if (profile == NULL)
    return;
  assert_same_as_perf (profile);
  g_assert_cmpint (get_cost (profile, "samples", "_start;*;main;spin") * 2, >,
                   profile->samples.len);
}

static void
test_unwound_threads_agree_with_perf (void)
{
  const char *const compilers[] = { "g++ -O2 -pthread", "clang++ -O2 -pthread -fuse-ld=lld" };

  for (guint i = 0; i < G_N_ELEMENTS (compilers); i++)
    {
      g_autoptr (CgProfile) profile = record (compilers[i], "relay.cpp", "--call-graph dwarf");

      if (profile == NULL)
        return;
      assert_same_as_perf (profile);
      g_assert_cmpuint (profile->tracks.len, ==, 3);
      g_assert_cmpint (get_cost (profile, "samples", "*descend<long>*descend<long>*;stir*"), >, 0);
      g_assert_cmpint (get_cost (profile, "samples", "*qsort*;order;stir*"), >, 0);
      g_assert_cmpint (get_cost (profile, "samples", "_start;*;main;*raise;*;on_signal;stir*"), >,
                       0);
    }
}

static void
test_short_copies_of_the_stack_are_reported (void)
{
  g_autoptr (CgProfile) profile = record ("g++ -O2 -pthread", "relay.cpp", "--call-graph dwarf,64");

  if (profile != NULL)
    cg_test_assert_warnings (profile, "*% of the stacks lack their outer callers*dwarf,65528*");
}

static void
test_every_form_is_read (void)
{
  const char *const forms[] = { "-g -z",
                                "-g --threads",
                                "-g --threads -z",
                                "-g --buildid-mmap",
                                "-g --per-thread --no-timestamp",
                                "-g -o - >run.data" };

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (CgProfile) profile = record_spin (forms[i]);

      if (profile == NULL)
        return;
      g_test_message ("%s", forms[i]);
      g_assert_cmpint (get_cost (profile, "samples", "*main;spin"), >, 20);
      g_assert_cmpint (cg_profile_has_times (profile), ==, strstr (forms[i], "timestamp") == NULL);
      cg_test_assert_warnings (profile, "");
    }
}

static void
test_a_wrapped_or_cut_file_keeps_its_samples (void)
{
  g_autoptr (CgProfile) whole = record_spin ("-g");
  g_autoptr (CgProfile) wrapped = NULL;
  g_autoptr (CgProfile) cut = NULL;
  g_autofree char *stacks = NULL;

  if (whole == NULL)
    return;
  g_free (
      run_shell ("gzip -c run.data >run.gz; start=$(od -An -tu8 -j40 -N8 run.data); size=$(od -An "
                 "-tu8 -j48 -N8 run.data); head -c $((start + size - 300)) run.data >cut.data"));
  wrapped = load ("run.gz");
  cut = load ("cut.data");
  stacks = cg_test_fold (whole, "samples");
  cg_test_assert_stacks (wrapped, "samples", stacks);
  cg_test_assert_gaps (cut, "cut");
  g_assert_cmpint (get_cost (cut, "cpu-clock:u", "*main;spin"), >, 20000000);
}

static void
test_a_rebuilt_program_lends_no_names (void)
{
  const char *const forms[] = { "-g", "-g -z" };

  for (guint i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autoptr (CgProfile) fresh = record_spin (forms[i]);
      g_autoptr (CgProfile) stale = NULL;

      if (fresh == NULL)
        return;
      g_free (run_shell (
          "cc -O1 -o new \"$CG_TEST_SOURCES/formats/perf-data/programs/spin.c\"; mv new program"));
      stale = load ("run.data");
      g_assert_cmpint (get_cost (stale, "samples", "*spin*"), ==, 0);
      g_assert_cmpint (get_cost (stale, "samples", "*[program];[program]"), >, 20);
      cg_test_assert_warnings (stale, "*program” is not the build that was recorded*");
    }
}

static void
test_local_symbols_can_be_turned_off (void)
{
  g_autoptr (CgProfile) profile = NULL;

  g_setenv ("CALLGROVE_LOCAL_SYMBOLS", "0", TRUE);
  profile = record_spin ("-g");
  g_unsetenv ("CALLGROVE_LOCAL_SYMBOLS");
  if (profile != NULL)
    g_assert_cmpint (get_cost (profile, "samples", "[libc.so.6];[program];[program]"), >, 20);
}

/* The software event needs fewer rights than the tracepoint, and is taken at the same moment. */
static void
test_sleep_is_blocked_time (void)
{
  g_autofree char *verdict = run_shell (
      "perf record -N -e context-switches:k -o probe.data true >&2 && echo allowed || true");
  g_autoptr (CgProfile) profile = NULL;

  if (verdict[0] == '\0')
    g_test_skip ("the kernel does not let perf record its own code");
  else
    profile = record ("g++ -O2 -pthread", "relay.cpp",
                      "-e context-switches/period=1/ --switch-events --call-graph dwarf "
                      "--no-user-callchains");
  if (profile == NULL)
    return;
  g_assert_cmpint (get_cost (profile, "blocked", "_start;*;main;doze;*sleep"), >, 190000000);
  g_assert_cmpint (get_cost (profile, "waiting", "*schedule*"), ==, 0);
  g_assert_cmpint (get_cost (profile, "wall", "*"), ==,
                   get_cost (profile, "blocked", "*") + get_cost (profile, "preempted", "*")
                       + get_cost (profile, "cpu-clock/period=1000000/u", "*"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/real-perf/frame-pointers-agree-with-perf",
                   test_frame_pointers_agree_with_perf);
  g_test_add_func ("/real-perf/unwound-c-agrees-with-perf", test_unwound_c_agrees_with_perf);
  g_test_add_func ("/real-perf/unwound-threads-agree-with-perf",
                   test_unwound_threads_agree_with_perf);
  g_test_add_func ("/real-perf/short-copies-of-the-stack-are-reported",
                   test_short_copies_of_the_stack_are_reported);
  g_test_add_func ("/real-perf/every-form-is-read", test_every_form_is_read);
  g_test_add_func ("/real-perf/a-wrapped-or-cut-file-keeps-its-samples",
                   test_a_wrapped_or_cut_file_keeps_its_samples);
  g_test_add_func ("/real-perf/a-rebuilt-program-lends-no-names",
                   test_a_rebuilt_program_lends_no_names);
  g_test_add_func ("/real-perf/local-symbols-can-be-turned-off",
                   test_local_symbols_can_be_turned_off);
  g_test_add_func ("/real-perf/sleep-is-blocked-time", test_sleep_is_blocked_time);
  return g_test_run ();
}
