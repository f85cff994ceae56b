/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cg-test-calls.h"
#include "cg-test-ctf.h"
#include "formats/cg-load.h"
#include "formats/ctf/cg-ctf-slices.h"

#include <glib/gstdio.h>

#define ONE_CALL "thread 1 1 demo, 0 entry 0x10, 5 exit 0x10"

static void
assert_refused (const char *path, const char *pattern)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (cg_load_file (path, NULL, NULL, NULL, &error));
  if (!g_pattern_match_simple (pattern, error->message))
    g_error ("\"%s\" does not match \"%s\"", error->message, pattern);
}

static void
test_a_folder_needs_a_trace (void)
{
  g_autofree char *folder = cg_test_scratch_path ("no-trace");

  g_free (cg_test_run ("sh", "-c",
                       "mkdir -p no-trace/a && cd no-trace && echo text >metadata && mkfifo "
                       "a/metadata && ln -s .. a/up",
                       NULL));
  assert_refused (folder, "*holds no trace*");
  g_free (cg_test_run ("sh", "-c", "cd no-trace && seq 1100 | xargs touch", NULL));
  assert_refused (folder, "*holds no trace*");
}

static void
test_one_file_of_a_trace_points_to_the_folder (void)
{
  g_autofree char *folder = cg_test_write_ctf ("parts", ONE_CALL);
  g_autofree char *metadata = g_build_filename (folder, "metadata", NULL);
  g_autofree char *stream = g_build_filename (folder, "cpu0", NULL);

  assert_refused (metadata, "*open the folder*");
  assert_refused (stream, "*open the folder*");
}

#ifndef CG_CTF_DECODER

static void
test_a_build_without_babeltrace_says_so (void)
{
  g_autofree char *folder = cg_test_write_ctf ("trace", ONE_CALL);

  assert_refused (folder, "*built without libbabeltrace2*");
}

#else

static CgProfile *
load (const char *script)
{
  static guint n_traces;
  g_autofree char *name = g_strdup_printf ("trace-%u", n_traces++);
  g_autofree char *folder = cg_test_write_ctf (name, script);

  return cg_test_load_file (folder);
}

static void
assert_gives (const char *script, const char *calls, const char *warnings)
{
  g_autoptr (CgProfile) profile = load (script);

  g_assert_cmpstr (profile->format, ==, "ctf");
  cg_test_assert_calls (profile, calls);
  cg_test_assert_warnings (profile, warnings);
}

static void
test_threads_move_between_streams (void)
{
  g_autoptr (CgProfile) profile =
      load ("thread 7 9 tracer, 1 dump, 2 other, thread 7 7 demo, 10 entry 0x10, 14 exit 0x20, "
            "thread 7 8 pool, 15 exit 0x10, "
            "cpu, thread 7 8 demo, 11 entry 0x10, thread 7 7 demo, 12 entry 0x20, 19 exit 0x10");

  cg_test_assert_calls (profile, "0x10 0-9\n.0x20 2-4\n0x10 1-5\n");
  cg_test_assert_tracks (profile, "7/7 demo/demo\n7/8 demo/pool\n");
  cg_test_assert_stacks (profile, "duration", "0x10 11\n0x10;0x20 2\n");
  cg_test_assert_warnings (profile, "*does not say which files hold them*too");
  g_assert_cmpuint (profile->functions.data[0].module, ==, CG_NO_STRING);
}

static void
test_fast_exits_close_the_innermost_call (void)
{
  assert_gives ("0 fast-entry 0x10, 1 fast-entry 0x20, 2 fast-exit, 3 fast-exit",
                "0x10 0-3\n.0x20 1-2\n", "*does not tell threads apart*");
}

static void
test_an_exit_that_lost_its_entry_is_dropped (void)
{
  assert_gives ("thread 1 1 demo, 0 entry 0x10, lost, 2 exit 0x20, 3 exit 0x10", "0x10 0-3\n",
                "*discarded events*an end has no begin*");
}

static void
test_an_entry_is_named_by_the_file_of_its_moment (void)
{
  assert_gives ("thread 1 1 demo, 0 entry 0x1010, 1 info 0x1000 0x100 /none/pie 1, "
                "1 info 0x4000 0x100 /none/fixed 0, 2 entry 0x1010, 3 entry 0x40ff, "
                "4 entry 0x4100, 5 load 0xf00 0x180 /none/over, 6 entry 0x1010, 7 entry 0x10f0, "
                "8 unload 0xf00, 9 entry 0x1010, 10 dump, 11 entry 0x40ff, 12 exit 0x40ff, "
                "13 exit 0x1010, 14 exit 0x10f0, 15 exit 0x1010, 16 exit 0x4100, 17 exit 0x40ff, "
                "18 exit 0x1010, 19 exit 0x1010",
                "0x1010 0-19\n.pie+0x10 2-18\n..fixed+0x40ff 3-17\n...0x4100 4-16\n"
                "....over+0x110 6-15\n.....0x10f0 7-14\n......0x1010 9-13\n.......0x40ff 11-12\n",
                "*which files*too*");
}

static void
test_processes_have_their_own_files (void)
{
  assert_gives ("thread 1 1 a, 0 load 0x1000 0x100 /none/a, thread 2 2 b, 0 dump, "
                "0 load 0x1000 0x100 /none/b, 0 entry 0x1010, 1 exit 0x1010, "
                "thread 1 3 a, 2 entry 0x1010, 3 exit 0x1010",
                "b+0x10 0-1\na+0x10 2-3\n", "*“/none/b”*“/none/a”*");
}

static void
test_all_traces_below_a_folder_are_one_recording (void)
{
  g_autofree char *session = cg_test_scratch_path ("session");
  g_autoptr (CgProfile) profile = NULL;
  CgProgress progress = { 0 };

  g_free (
      cg_test_write_ctf ("session/ust/uid/0/64-bit", "thread 1 1 a, 5 entry 0x10, 9 exit 0x10"));
  g_free (
      cg_test_write_ctf ("session/ust/uid/0/32-bit", "thread 2 2 b, 6 entry 0x20, 7 exit 0x20"));
  profile = cg_load_file (session, NULL, &progress, NULL, NULL);
  cg_test_assert_calls (profile, "0x10 0-4\n0x20 1-2\n");
  g_assert_cmpfloat (cg_progress_get_fraction (&progress), ==, 1.0);
}

static char *
build_garden (const char *kind)
{
  g_autofree char *source = cg_test_source_path ("formats/timed/garden.c");
  char *program = cg_test_scratch_path ("garden");

  g_free (cg_test_run ("cc", "-finstrument-functions", "-pthread", "-fPIE", kind,
                       "-Wl,--build-id=0x01020abc", "-o", program, source, NULL));
  return program;
}

static void
test_names_come_from_the_recorded_program (void)
{
  g_autofree char *program = build_garden ("-pie");
  g_autofree char *line = cg_test_run ("sh", "-c", "nm garden | grep ' weed$'", NULL);
  unsigned long long weed = g_ascii_strtoull (line, NULL, 16);
  g_autofree char *unnamed = g_strdup_printf ("garden+0x%llx 0-0\n.garden+0x0 0-0\n", weed);

  for (guint is_same = 0; is_same < 2; is_same++)
    {
      g_autofree char *script =
          g_strdup_printf ("thread 1 1 demo, 0 load 0x70000 0x9000 %s, 0 id 0x70000 1 2 0x0a %s, 1 "
                           "entry %llu, 1 entry 0x70000, 1 fast-exit, 1 fast-exit",
                           program, is_same ? "0xbc" : "0xbd", 0x70000 + weed);
      g_autoptr (CgProfile) profile = load (script);

      cg_test_assert_calls (profile, is_same ? "weed 0-0\n.garden+0x0 0-0\n" : unnamed);
      cg_test_assert_warnings (profile, is_same ? "*garden” are named by their addresses*"
                                                : "*garden” is not the build that was recorded*");
      g_assert_cmpstr (
          cg_profile_string (profile, cg_test_get_function (profile, profile->calls.data)->module),
          ==, program);
    }
}

static void
test_a_trace_without_calls_is_an_error (void)
{
  g_autofree char *folder = cg_test_write_ctf ("quiet", "1 dump, 2 other");

  assert_refused (folder, "*no timed calls*");
}

static void
test_an_event_without_its_field_is_left_out (void)
{
  g_autofree char *folder = cg_test_write_ctf ("odd", ONE_CALL ", 6 fast-entry 0x20");
  g_autoptr (CgProfile) profile = NULL;

  g_free (cg_test_run ("sed", "-i", "/fast:func_entry/s/_addr/_place/", "odd/metadata", NULL));
  profile = cg_test_load_file (folder);
  cg_test_assert_calls (profile, "0x10 0-5\n");
  cg_test_assert_warnings (profile, "*lacks its time or one of its fields*");
}

/* Babeltrace 2.0 never ends on a packet of metadata that is shorter than it says. */
static char *
write_endless_trace (void)
{
  char *folder = cg_test_write_ctf ("endless", ONE_CALL);
  g_autofree char *path = g_build_filename (folder, "metadata", NULL);
  const char packet[64] = { 0x57, 0x1d, (char) 0xd1, 0x75, [25] = 0x40, [29] = 0x40, [35] = 1, 8 };

  g_assert_true (g_file_set_contents (path, packet, sizeof packet, NULL));
  return folder;
}

static void
test_a_decoder_that_gets_stuck_is_stopped (void)
{
  g_autofree char *folder = write_endless_trace ();

  assert_refused (folder, "*: Babeltrace *");
}

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (G_USEC_PER_SEC / 20);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_a_load_can_be_cancelled (void)
{
  g_autofree char *folder = cg_test_write_ctf ("waiting", ONE_CALL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  GThread *thread;

  /* The decoder waits for ever to open this. */
  g_free (cg_test_run ("sh", "-c", "mkdir waiting/index && mkfifo waiting/index/cpu0.idx", NULL));
  thread = g_thread_new ("cancel", cancel_soon, cancellable);
  g_assert_null (cg_load_file (folder, NULL, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (thread);
}

static void
test_an_index_shows_a_cut_between_packets (void)
{
  g_autofree char *folder = cg_test_write_ctf ("indexed", ONE_CALL);
  g_autofree char *stream_path = g_build_filename (folder, "cpu0", NULL);
  g_autofree char *index_path = g_build_filename (folder, "index", "cpu0.idx", NULL);
  GStatBuf stream;

  g_free (cg_test_run ("mkdir", "indexed/index", NULL));
  g_assert_cmpint (g_stat (stream_path, &stream), ==, 0);
  for (guint64 n_packets = 1; n_packets <= 2; n_packets++)
    {
      /* Babeltrace passes over an index of the version 0, so two fields of an entry will do. */
      guint64 index[] = { GUINT64_TO_BE (0xc1f1dcc100000000), GUINT64_TO_BE (16),
                          GUINT64_TO_BE ((n_packets - 1) * stream.st_size),
                          GUINT64_TO_BE (8 * stream.st_size) };
      g_autoptr (CgProfile) profile = NULL;

      g_assert_true (g_file_set_contents (index_path, (char *) index, sizeof index, NULL));
      profile = cg_test_load_file (folder);
      cg_test_assert_gaps (profile, n_packets == 1 ? "" : "cut");
    }
}

static void
test_discarded_events_are_a_loss (void)
{
  g_autoptr (CgProfile) profile = load ("thread 1 1 demo, 0 entry 0x10, lost, 3 exit 0x10");

  cg_test_assert_gaps (profile, "lost");
}

static void
test_version_2_names_the_way_round (void)
{
  g_autofree char *version = cg_test_run ("pkg-config", "--modversion", "babeltrace2", NULL);
  g_autofree char *folder = cg_test_write_ctf ("newer", ONE_CALL);
  g_autofree char *path = g_build_filename (folder, "metadata", NULL);
  const char *plain = "\x1e{\"type\":\"preamble\",\"version\":2}";
  const char packet[37] = { 0x57, 0x1d, (char) 0xd1, 0x75, [35] = 2 };
  /* A later library goes on to read the metadata, and finds that it describes no stream. */
  const char *message = g_str_has_prefix (version, "2.0.")
                            ? "*CTF 2*Babeltrace 2.1*has 2.0.*ctf-1.8*"
                            : "*: Babeltrace *";

  g_assert_true (g_file_set_contents (path, plain, -1, NULL));
  assert_refused (folder, message);
  assert_refused (path, "*open the folder*");
  g_assert_true (g_file_set_contents (path, packet, sizeof packet, NULL));
  assert_refused (folder, message);
}

static void
test_cut_stream_gives_its_whole_packets (void)
{
  g_autofree char *folder =
      cg_test_write_ctf ("cut", "thread 1 1 a, 5 entry 0x10, 9 exit 0x10, 20 entry 0x20");
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  g_autoptr (CgProfile) profile = NULL;

  for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (!g_str_equal (name, "metadata"))
        g_free (cg_test_run ("truncate", "--size=-3", path, NULL));
    }
  profile = cg_test_load_file (folder);
  cg_test_assert_stacks (profile, "duration", "0x10 4\n");
  cg_test_assert_warnings (profile, "*the file is cut off*");
}

/* One thread moves between two processors, and loses an event before each entry. A third stream has
 * only the load of the library, at the very start. */
static void
test_a_large_trace_is_read_in_slices (void)
{
  const guint n_calls = 12000;
  g_autoptr (GString) script = g_string_new ("thread 1 1 demo, 0 load 0x1000 0x100 /none/a");
  g_autoptr (GString) calls = g_string_new (NULL);
  g_autofree char *folder = NULL;
  g_autoptr (CgProfile) profile = NULL;
  g_auto (CgCtfTraces) traces = { NULL };
  g_auto (CgCtfSlices) slices = { NULL };

  g_string_append (script, ", cpu");
  for (guint i = 0; i < n_calls; i++)
    {
      g_string_append_printf (script, ", lost, %u entry 0x%x", 10 + 4 * i, 0x1010 + i % 7);
      g_string_append_printf (calls, "a+0x%x %u-%u\n", 0x10 + i % 7, 4 * i, 4 * i + 1 + i % 3);
    }
  g_string_append (script, ", cpu");
  for (guint i = 0; i < n_calls; i++)
    g_string_append_printf (script, ", %u exit 0x%x", 11 + 4 * i + i % 3, 0x1010 + i % 7);
  folder = cg_test_write_ctf ("large", script->str);

  traces = cg_ctf_folder_find_traces (folder, NULL);
  slices = cg_ctf_slices_plan (&traces, 2, NULL);
  g_assert_cmpuint (slices.edges.len, ==, 1);
  profile = cg_test_load_file (folder);
  cg_test_assert_calls (profile, calls->str);
  /* The first packet of the last stream tells of the losses once more. */
  cg_test_assert_warnings (profile, "*discarded events*(and 12000 more times)*");
}

static void
test_damage_is_survived (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  guint n_refused = 0;

  for (guint round = 0; round < 60; round++)
    {
      g_autofree char *folder = cg_test_write_ctf (
          "damaged", ONE_CALL ", 6 load 0x10 0x10 /none/a, 7 id 0x10 1 2 3 4, 8 entry 0x18");
      g_autofree char *path = g_build_filename (folder, round % 4 == 0 ? "metadata" : "cpu0", NULL);
      g_autoptr (CgProfile) profile = NULL;
      g_autoptr (GError) error = NULL;
      g_autofree char *bytes = NULL;
      gsize size;
      gsize place;

      g_assert_true (g_file_get_contents (path, &bytes, &size, NULL));
      place = g_rand_int_range (dice, 0, size);
      bytes[place] = g_rand_int (dice);
      g_assert_true (g_file_set_contents (path, bytes, round % 5 == 0 ? place : size, NULL));
      profile = cg_load_file (folder, NULL, NULL, NULL, &error);
      g_assert_true ((profile == NULL) != (error == NULL));
      if (profile != NULL)
        cg_test_assert_nested (profile);
      n_refused += profile == NULL;
    }
  g_assert_cmpuint (n_refused, >, 0);
}

static void
assert_records (const char *kind, const char *library)
{
  g_autofree char *recorder = cg_test_source_path ("formats/timed/record-lttng");
  g_autofree char *program = build_garden (kind);
  g_autofree char *folder = cg_test_scratch_path (library);
  const char *argv[] = { recorder, folder, library, program, "3", NULL };
  g_autofree char *complaint = NULL;
  g_autoptr (CgProfile) overlapping = NULL;
  g_autoptr (CgProfile) profile = NULL;
  g_autoptr (GError) error = NULL;
  int status;

  g_assert_true (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                               NULL, &complaint, &status, NULL));
  if (g_spawn_check_wait_status (status, &error))
    {
      profile = cg_test_load_file (folder);
      cg_test_assert_garden (profile);

      /* Two snapshots of a session may hold the same packets. */
      g_free (cg_test_run ("sh", "-c", "cp -r \"$0/ust\" \"$0/again\"", folder, NULL));
      overlapping = cg_test_load_file (folder);
      cg_test_assert_garden (overlapping);
    }
  else if (g_error_matches (error, G_SPAWN_EXIT_ERROR, 77))
    g_test_skip (g_strchomp (complaint));
  else
    g_error ("%s: %s", error->message, complaint);
}

static void
test_lttng_is_read (void)
{
  assert_records ("-pie", "cyg-profile");
  assert_records ("-no-pie", "cyg-profile-fast");
}

#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ctf/a-folder-needs-a-trace", test_a_folder_needs_a_trace);
  g_test_add_func ("/ctf/one-file-of-a-trace-points-to-the-folder",
                   test_one_file_of_a_trace_points_to_the_folder);
#ifndef CG_CTF_DECODER
  g_test_add_func ("/ctf/a-build-without-babeltrace-says-so",
                   test_a_build_without_babeltrace_says_so);
#else
  g_test_add_func ("/ctf/threads-move-between-streams", test_threads_move_between_streams);
  g_test_add_func ("/ctf/fast-exits-close-the-innermost-call",
                   test_fast_exits_close_the_innermost_call);
  g_test_add_func ("/ctf/an-exit-that-lost-its-entry-is-dropped",
                   test_an_exit_that_lost_its_entry_is_dropped);
  g_test_add_func ("/ctf/an-entry-is-named-by-the-file-of-its-moment",
                   test_an_entry_is_named_by_the_file_of_its_moment);
  g_test_add_func ("/ctf/processes-have-their-own-files", test_processes_have_their_own_files);
  g_test_add_func ("/ctf/all-traces-below-a-folder-are-one-recording",
                   test_all_traces_below_a_folder_are_one_recording);
  g_test_add_func ("/ctf/names-come-from-the-recorded-program",
                   test_names_come_from_the_recorded_program);
  g_test_add_func ("/ctf/a-trace-without-calls-is-an-error",
                   test_a_trace_without_calls_is_an_error);
  g_test_add_func ("/ctf/an-event-without-its-field-is-left-out",
                   test_an_event_without_its_field_is_left_out);
  g_test_add_func ("/ctf/a-decoder-that-gets-stuck-is-stopped",
                   test_a_decoder_that_gets_stuck_is_stopped);
  g_test_add_func ("/ctf/a-load-can-be-cancelled", test_a_load_can_be_cancelled);
  g_test_add_func ("/ctf/cut-stream-gives-its-whole-packets",
                   test_cut_stream_gives_its_whole_packets);
  g_test_add_func ("/ctf/an-index-shows-a-cut-between-packets",
                   test_an_index_shows_a_cut_between_packets);
  g_test_add_func ("/ctf/discarded-events-are-a-loss", test_discarded_events_are_a_loss);
  g_test_add_func ("/ctf/version-2-names-the-way-round", test_version_2_names_the_way_round);
  g_test_add_func ("/ctf/a-large-trace-is-read-in-slices", test_a_large_trace_is_read_in_slices);
  g_test_add_func ("/ctf/damage-is-survived", test_damage_is_survived);
  g_test_add_func ("/ctf/lttng-is-read", test_lttng_is_read);
#endif
  return g_test_run ();
}
