/* SPDX-License-Identifier: GPL-3.0-or-later */

/* perf.data, through a stand-in for perf and through the real one. */

#include "formats/cg-load.h"
#include "support/cg-test.h"

#include <glib/gstdio.h>
#include <signal.h>

#define PRINT_SAMPLE "printf 'a 1/1 1.0: 5 e:\\n\\t1 f (m)\\n\\n'\n"

static char *
write_file (const char *name, const char *text)
{
  char *path = cg_test_scratch_path (name);

  g_assert_true (
      g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
  return path;
}

/* Leaves one program on the search path: a "perf" that runs @script, or none for NULL. The script
 * has the usual path. Returns that, for restore_path(). */
static char *
replace_perf (const char *script)
{
  char *usual = g_strdup (g_getenv ("PATH"));
  g_autofree char *quoted = g_shell_quote (usual);
  g_autofree char *folder = cg_test_scratch_path (script != NULL ? "." : "nowhere");
  g_autofree char *text =
      g_strdup_printf ("#!/bin/sh\nPATH=%s\n%s", quoted, script != NULL ? script : "");

  g_free (write_file ("perf", text));
  g_setenv ("PATH", folder, TRUE);
  return usual;
}

static void
restore_path (char *usual)
{
  g_setenv ("PATH", usual, TRUE);
  g_free (usual);
}

static void
assert_reads (const char *script, const char *warnings, const char *expected)
{
  char *usual = replace_perf (script);
  g_autoptr (CgProfile) profile = cg_test_load ("PERFILE2 bytes", -1);

  g_assert_cmpstr (profile->format, ==, "perf-data");
  cg_test_assert_warnings (profile, warnings);
  cg_test_assert_stacks (profile, "e", expected);
  restore_path (usual);
}

static void
assert_refused (const char *script, const char *pattern)
{
  char *usual = replace_perf (script);

  cg_test_assert_refused ("2ELIFREP", -1, pattern);
  restore_path (usual);
}

static void
test_missing_perf_is_named (void)
{
  g_setenv ("FLATPAK_ID", CG_APP_ID, TRUE);
  assert_refused (NULL, "input: *needs the program “perf”*outside the sandbox*");
  g_unsetenv ("FLATPAK_ID");
  assert_refused (NULL, "input: *needs the program “perf”*install it*");
}

static void
test_refusal_is_passed_on (void)
{
  assert_refused ("printf 'File not owned\\n  by you\\n' >&2; exit 1",
                  "input: perf could not read the file: File not owned by you");
  assert_refused ("exit 1", "input: perf could not read the file: it gave no reason");
  assert_refused ("echo 'do not have TIME attribute' >&2; exit 1", "*TIME attribute");
}

static void
test_late_failure_keeps_the_samples (void)
{
  assert_reads (PRINT_SAMPLE "echo broken >&2; exit 1", "input: perf failed *: broken", "f 5\n");
}

static void
test_long_complaints_do_not_stall (void)
{
  assert_reads ("seq 100000 >&2\n" PRINT_SAMPLE, "input: perf says: *99999 100000", "f 5\n");
}

static void
test_perf_stays_off_the_network (void)
{
  g_setenv ("DEBUGINFOD_URLS", "file:///nowhere", TRUE);
  assert_reads ("[ \"$LC_ALL,$DEBUGINFOD_URLS\" = C, ] || exit 1\n" PRINT_SAMPLE, "", "f 5\n");
  g_setenv ("DEBUGINFOD_URLS", "", TRUE);
}

/* A copy that has no name while perf runs cannot be left behind, not even by a signal. */
static void
test_stream_is_copied_and_removed (void)
{
  assert_reads ("printf 'a 1 1.0: e:\\n\\t1 %s, %s links (m)\\n' \"$(cat \"$3\")\" "
                "\"$(stat -L -c %h \"$3\")\"",
                "", "PERFILE2 bytes, 0 links 1\n");
}

static void
test_files_and_folders_are_read_in_place (void)
{
  char *usual = replace_perf ("printf 'a 1 1.0: e:\\n\\t1 %s (m)\\n' \"${3##*/}\"");
  g_autofree char *folder = cg_test_scratch_path ("$(a b)");
  g_autofree char *file =
      g_mkdir (folder, 0700) == 0 ? write_file ("$(a b)/data", "PERFILE2") : NULL;
  g_autoptr (CgProfile) of_folder = cg_test_load_file (folder);
  g_autoptr (CgProfile) of_file = cg_test_load_file (file);

  cg_test_assert_stacks (of_folder, "e", "$(a b) 1\n");
  cg_test_assert_stacks (of_file, "e", "data 1\n");
  restore_path (usual);
}

static void
test_progress_follows_the_samples (void)
{
  char *usual = replace_perf ("echo '# time of first sample : 0.5'\n"
                              "echo '# time of last sample : 1.5'\n" PRINT_SAMPLE);
  g_autofree char *path = write_file ("half", "PERFILE2");
  CgProgress progress = { .total = 8 };
  g_autoptr (CgProfile) profile = cg_load_file (path, &progress, NULL, NULL);

  g_assert_nonnull (profile);
  g_assert_cmpfloat_with_epsilon (cg_progress_get_fraction (&progress), 0.5, 0.1);
  restore_path (usual);
}

/* Returns the id of the stand-in, which it writes once it runs. */
static gpointer
cancel_when_running (gpointer cancellable)
{
  g_autofree char *path = cg_test_scratch_path ("perf.pid");
  g_autofree char *pid = NULL;

  while (!g_file_get_contents (path, &pid, NULL, NULL))
    g_usleep (1000);
  g_cancellable_cancel (cancellable);
  return GINT_TO_POINTER (g_ascii_strtoll (pid, NULL, 10));
}

static void
test_cancelling_ends_perf (void)
{
  char *usual = replace_perf ("echo $$ >\"$0.new\"; mv \"$0.new\" \"$0.pid\"; exec sleep 1000");
  g_autofree char *path = write_file ("slow", "PERFILE2");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  GThread *thread = g_thread_new ("cancel", cancel_when_running, cancellable);
  g_autoptr (GError) error = NULL;
  g_autoptr (CgProfile) profile = cg_load_file (path, NULL, cancellable, &error);
  pid_t pid = GPOINTER_TO_INT (g_thread_join (thread));

  g_assert_null (profile);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  for (guint i = 0; i < 3000 && kill (pid, 0) == 0; i++)
    g_usleep (10000);
  g_assert_cmpint (kill (pid, 0), ==, -1);
  restore_path (usual);
}

/* Records the program to "spin.data". NULL if the test is skipped. */
static CgProfile *
record (const char *option, const char *other_option)
{
  g_autofree char *source = cg_test_source_path ("formats/perf/programs/spin.c");
  g_autofree char *path = cg_test_scratch_path ("spin.data");
  g_autofree char *verdict = cg_test_run (
      "sh", "-c", "perf record -N -e cpu-clock:u -o probe.data true >&2 && echo allowed || true",
      NULL);

  if (verdict[0] == '\0')
    {
      g_test_skip ("perf is not installed, or the kernel does not let it record");
      return NULL;
    }
  g_free (cg_test_run ("cc", "-O0", "-fno-omit-frame-pointer", "-o", "spin", source, NULL));
  g_free (cg_test_run ("perf", "record", "-N", "-e", "cpu-clock:u", "-c", "1000000", option,
                       other_option, "-o", path, "./spin", NULL));
  return cg_test_load_file (path);
}

/* The cost of the one stack that ends in @end. */
static gint64
get_cost (const CgProfile *profile, const char *metric, const char *end)
{
  g_autofree char *folded = cg_test_fold (profile, metric);
  const char *found = strstr (folded, end);

  g_assert_nonnull (found);
  return g_ascii_strtoll (found + strlen (end), NULL, 10);
}

static void
test_records_with_the_real_perf (void)
{
  g_autoptr (CgProfile) profile = record ("-g", "--user-callchains");
  g_autoptr (CgProfile) of_text = NULL;
  g_autofree char *text = NULL;
  gint64 n_samples;

  if (profile == NULL)
    return;
  n_samples = get_cost (profile, "samples", "main;spin ");
  g_assert_cmpint (n_samples * 2, >, profile->samples.len);
  g_assert_cmpint (get_cost (profile, "cpu-clock:u", "main;spin "), ==, n_samples * 1000000);
  g_assert_cmpstr (cg_profile_string (profile, profile->tracks.data[0].name), ==, "spin");

  text = cg_test_run ("perf", "script", "-i", "spin.data", NULL);
  of_text = cg_test_load (text, -1);
  g_assert_cmpuint (of_text->samples.len, ==, profile->samples.len);
  g_assert_cmpint (get_cost (of_text, "samples", "main;spin "), ==, n_samples);
}

static void
test_records_without_times_or_stacks (void)
{
  g_autoptr (CgProfile) profile = record ("--per-thread", "--no-timestamp");

  if (profile == NULL)
    return;
  g_assert_false (cg_profile_has_times (profile));
  g_assert_cmpint (get_cost (profile, "samples", "spin "), >, 0);
  g_assert_cmpint (get_cost (profile, "cpu-clock:u", "spin "), ==,
                   get_cost (profile, "samples", "spin ") * 1000000);
}

static void
assert_gaps (const char *script, const void *data, gssize length, const char *expected)
{
  char *usual = replace_perf (script);
  g_autoptr (CgProfile) profile = cg_test_load (data, length);

  cg_test_assert_gaps (profile, expected);
  restore_path (usual);
}

static void
test_only_missing_samples_are_gaps (void)
{
  assert_gaps (PRINT_SAMPLE "echo 'no symbols found' >&2", "PERFILE2", -1, "");
  assert_gaps (PRINT_SAMPLE "echo '3 unprocessable samples' >&2", "PERFILE2", -1, "lost");
  assert_gaps (PRINT_SAMPLE "exit 1", "PERFILE2", -1, "lost");
}

static void
test_records_tell_of_losses_and_cuts (void)
{
  /* A record starts with its type, its flags from bit 32, and its size from bit 48. */
  const guint64 lost = 13 | (guint64) 16 << 48, filtered = lost | (guint64) 1 << 47;
  const guint64 magic = 0x32454c4946524550;
  guint64 piped[] = { magic, 16, lost, 3, filtered, 50, lost, 4 };
  guint64 file[] = { magic, 104, [5] = 104, [6] = 16, [13] = lost, 6, lost, 70 };

  assert_gaps (PRINT_SAMPLE, piped, sizeof piped, "lost:7");
  assert_gaps (PRINT_SAMPLE, piped, sizeof piped - 4, "cut lost:3");
  assert_gaps (PRINT_SAMPLE, file, sizeof file, "lost:6");
  assert_gaps (PRINT_SAMPLE, file, 104, "cut");
  file[6] = 0;
  assert_gaps (PRINT_SAMPLE, file, sizeof file, "cut");
}

static void
test_settings_do_not_turn_stacks_over (void)
{
  g_autofree char *settings = write_file ("perfconfig", "[call-graph]\norder = caller\n");
  g_autoptr (CgProfile) profile = NULL;

  g_setenv ("PERF_CONFIG", settings, TRUE);
  profile = record ("-g", "--user-callchains");
  g_unsetenv ("PERF_CONFIG");
  if (profile == NULL)
    return;
  g_assert_cmpint (get_cost (profile, "samples", "main;spin "), >, 0);
  cg_test_assert_gaps (profile, "");
}

static void
test_local_symbols_can_be_turned_off (void)
{
  g_autoptr (CgProfile) profile = NULL;
  g_autofree char *stacks = NULL;

  g_setenv ("CALLGROVE_LOCAL_SYMBOLS", "0", TRUE);
  profile = record ("-g", "--user-callchains");
  g_unsetenv ("CALLGROVE_LOCAL_SYMBOLS");
  if (profile == NULL)
    return;
  stacks = cg_test_fold (profile, "samples");
  g_assert_nonnull (strstr (stacks, "[spin];[spin] "));
  g_assert_null (strstr (stacks, "main"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-data/missing-perf-is-named", test_missing_perf_is_named);
  g_test_add_func ("/perf-data/refusal-is-passed-on", test_refusal_is_passed_on);
  g_test_add_func ("/perf-data/late-failure-keeps-the-samples",
                   test_late_failure_keeps_the_samples);
  g_test_add_func ("/perf-data/long-complaints-do-not-stall", test_long_complaints_do_not_stall);
  g_test_add_func ("/perf-data/perf-stays-off-the-network", test_perf_stays_off_the_network);
  g_test_add_func ("/perf-data/stream-is-copied-and-removed", test_stream_is_copied_and_removed);
  g_test_add_func ("/perf-data/files-and-folders-are-read-in-place",
                   test_files_and_folders_are_read_in_place);
  g_test_add_func ("/perf-data/progress-follows-the-samples", test_progress_follows_the_samples);
  g_test_add_func ("/perf-data/cancelling-ends-perf", test_cancelling_ends_perf);
  g_test_add_func ("/perf-data/records-with-the-real-perf", test_records_with_the_real_perf);
  g_test_add_func ("/perf-data/records-without-times-or-stacks",
                   test_records_without_times_or_stacks);
  g_test_add_func ("/perf-data/only-missing-samples-are-gaps", test_only_missing_samples_are_gaps);
  g_test_add_func ("/perf-data/records-tell-of-losses-and-cuts",
                   test_records_tell_of_losses_and_cuts);
  g_test_add_func ("/perf-data/settings-do-not-turn-stacks-over",
                   test_settings_do_not_turn_stacks_over);
  g_test_add_func ("/perf-data/local-symbols-can-be-turned-off",
                   test_local_symbols_can_be_turned_off);
  return g_test_run ();
}
