/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Record, find, fix and record again; following a file; and what is kept between sessions. */

#include "app/state/cg-recent.h"
#include "app/state/cg-recordings.h"
#include "window/cg-window-test.h"

#include <stdio.h>

static void
shell (const char *script)
{
  g_free (cg_test_run ("sh", "-ec", script, NULL));
}

static void
wait_for_label (gpointer top, const char *pattern)
{
  for (gint64 start = g_get_monotonic_time (); cg_drive_find_label (top, pattern) == NULL;)
    cg_drive_iterate (start);
  cg_drive_settle ();
}

static void
wait_for_table (CgWindow *window, const char *pattern)
{
  for (gint64 start = g_get_monotonic_time ();; cg_drive_iterate (start))
    {
      g_autofree char *table = NULL;

      cg_drive_settle ();
      table = cg_drive_get_view (window, 0) != NULL ? cg_drive_dump_table (window, 0) : NULL;
      if (table != NULL && g_pattern_match_simple (pattern, table))
        return;
    }
}

static void
type_into (gpointer dialog, const char *id, const char *text)
{
  gtk_editable_set_text (g_object_get_data (dialog, id), text);
}

/* Fills in the Record dialog for the heap of a command in the scratch folder, and returns it. */
static GtkWindow *
order (CgWindow *window, const char *command, const char *n_runs)
{
  g_autofree char *folder = cg_test_scratch_path ("");
  GtkWindow *dialog;

  cg_drive_act (window, "win.record");
  dialog = cg_drive_find_dialog (ADW_TYPE_WINDOW);
  type_into (dialog, "folder", folder);
  type_into (dialog, "program", command);
  type_into (dialog, "runs", n_runs);
  adw_combo_row_set_selected (g_object_get_data (G_OBJECT (dialog), "question"), 2);
  return dialog;
}

static void
write_note (CgWindow *window, const char *text)
{
  GtkWindow *dialog;

  cg_drive_act (window, "win.add-note");
  dialog = cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG);
  gtk_text_buffer_set_text (
      gtk_text_view_get_buffer (g_object_get_data (G_OBJECT (dialog), "text")), text, -1);
  cg_drive_press (dialog, "Save");
}

static char *
dup_code (CgWindow *window)
{
  char *text;

  g_object_get (gtk_text_view_get_buffer (cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 0)), "text",
                &text, NULL);
  return text;
}

static void
build (void)
{
  shell (
      "cp \"$CG_TEST_SOURCES/export/programs/chores.c\" .; cc -g -O0 -o chores \"$PWD/chores.c\"");
}

static void
test_whole_loop (void)
{
  g_autofree char *saved = cg_test_scratch_path ("proof.callgrove");
  CgWindow *window = cg_drive_new_window ();
  GtkWindow *dialog;

  build ();
  dialog = order (window, "./chores 1000", "3");
  cg_assert_shows (dialog, "heaptrack --raw * 1000");
  cg_drive_press (dialog, "Record");
  g_assert_null (cg_drive_find_dialog (ADW_TYPE_WINDOW));
  cg_drive_press (window, "forget allocates 1.0?MB that is never freed*");
  cg_drive_act (window, "win.show-in::source");
  cg_assert_matches (dup_code (window), "*the leak*");
  write_note (window, "Nobody frees this");

  shell ("sed -i 's|malloc (1000); /. the leak ./|malloc (1000);\\n  free (kept); /* the fix */|' "
         "chores.c; cc -g -O0 -o chores \"$PWD/chores.c\"");
  cg_drive_act (window, "win.record-again");
  cg_assert_shows (window, "*down by 9?%*3 runs against 3*");
  cg_assert_shows (window, "*Gone*");
  cg_assert_shows (window, "Nobody frees this");

  /* The proof is saved, and opens in another window without the program. */
  cg_drive_press (window, "Nobody frees this");
  cg_drive_act (window, "win.show-in::source");
  cg_drive_act (window, "win.save");
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Save…");
  cg_drive_choose (saved);
  cg_drive_close (window);
  shell ("rm -r chores chores.c home/callgrove");
  window = cg_drive_open (saved, NULL);
  cg_assert_selection (window, "forget");
  cg_assert_matches (dup_code (window), "*the leak*the fix*");
  cg_drive_act (window, "win.tab(0)");
  cg_assert_shows (window, "Nobody frees this");
  cg_drive_act (window, "win.swap");
  cg_drive_act (window, "win.reload");
  cg_assert_shows (window, "*down by 9?%*3 runs against 3*");

  /* The command in that file is not one that the user has typed here. */
  cg_drive_act (window, "win.record-again");
  dialog = cg_drive_find_dialog (ADW_TYPE_WINDOW);
  g_assert_cmpstr (gtk_editable_get_text (g_object_get_data (G_OBJECT (dialog), "program")), ==,
                   "");
  gtk_window_close (dialog);
  cg_drive_close (window);
}

static GtkWindow *
start_endless_program (CgWindow *window)
{
  g_autofree char *started = cg_test_scratch_path ("started");

  remove (started);
  g_signal_emit_by_name (
      g_object_get_data (G_OBJECT (order (window, "./chores 1000 hang", "1")), "record"),
      "clicked");
  for (gint64 start = g_get_monotonic_time (); !g_file_test (started, G_FILE_TEST_EXISTS);)
    cg_drive_iterate (start);
  return cg_drive_find_dialog (ADW_TYPE_WINDOW);
}

static guint
count_recordings (void)
{
  g_autoptr (GPtrArray) paths = cg_recordings_list ();

  return paths->len;
}

static void
test_stopping_and_closing_keep_the_recording (void)
{
  CgWindow *window = cg_drive_new_window ();
  guint n_before = count_recordings ();

  build ();
  cg_drive_press (start_endless_program (window), "Stop");
  cg_assert_shows (window, "*stopped before it had finished*");
  cg_assert_shows (window, "forget *");
  start_endless_program (window);
  cg_drive_close (window);
  g_assert_cmpuint (count_recordings (), ==, n_before + 2);
  shell ("test ! -e /proc/$(cat started)");
}

static void
test_troubles_are_shown (void)
{
  CgWindow *window = cg_drive_new_window ();
  GtkWindow *dialog = order (window, "./missing", "1");

  cg_assert_shows (dialog, "There is no program “./missing”*");
  g_assert_false (gtk_widget_get_sensitive (g_object_get_data (G_OBJECT (dialog), "record")));
  type_into (dialog, "program", "true | true");
  cg_assert_shows (dialog, "No shell runs the command*");
  gtk_window_close (dialog);
  cg_drive_close (window);
}

static void
test_growing_file_is_followed (void)
{
  g_autofree char *path = cg_window_test_write ("growing", "");
  CgWindow *window = cg_drive_new_window ();

  cg_window_open (window, CG_PATHS (path), NULL);
  wait_for_label (window, "*the file is empty*");
  shell ("printf 'main;parse;lex 3\\nmain;print 2\\n' >> growing");
  wait_for_label (window, "Following the file*");
  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_select_row (window, 1);
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_Right, 0);
  cg_assert_table (window, 0, "lex 3\nprint 2\n main 2\n");

  shell ("printf 'main;sort 9\\nmain;print 2\\nmain;pr' >> growing");
  wait_for_table (window, "sort 9\nprint 4\n main 4\nlex 3\n");
  cg_assert_selection (window, "print");
  g_assert_null (cg_drive_find_label (window, "The file has changed on disk"));

  /* Another recording in its place would replace what is open, so it is only announced. */
  shell ("printf 'main;other 1\\n' > growing");
  wait_for_label (window, "The file has changed on disk");
  cg_assert_table (window, 0, "sort 9\n*");
  cg_drive_close (window);
}

static void
test_reopening_returns_to_the_place (void)
{
  g_autofree char *before = cg_window_test_write ("before", "main;parse 3\nmain;print 2\nidle 1\n");
  g_autofree char *after = cg_window_test_write ("after", "main;parse 8\nmain;print 1\nidle 9\n");
  g_autoptr (GPtrArray) recent = NULL;
  CgWindow *window;
  const CgRecent *entry;

  cg_recent_clear ();
  window = cg_drive_open (after, before);
  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_select_row (window, 0);
  cg_drive_act (window, "win.filter-function::exclude");
  cg_drive_select_row (window, 1);
  cg_assert_selection (window, "print");
  cg_window_open (window, CG_PATHS (before), NULL);
  cg_drive_settle ();
  g_assert_cmpint (cg_navigation_get_page (cg_window_get_models (window)->navigation), ==,
                   CG_PAGE_SUMMARY);

  recent = cg_recent_list ();
  g_assert_cmpuint (recent->len, ==, 2);
  entry = recent->pdata[g_str_equal (((CgRecent *) recent->pdata[0])->title, "before")];
  g_assert_cmpstr (entry->title, ==, "before → after");
  gtk_widget_activate_action_variant (GTK_WIDGET (window), entry->action, entry->target);
  cg_drive_settle ();
  cg_assert_table (window, 0, "parse 5\nprint -1\n*");
  cg_assert_selection (window, "print");
  cg_drive_close (window);
}

static void
test_notes_outlive_the_window (void)
{
  static const char trace[] =
      "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":9000,\"name\":\"main\"}]";
  g_autofree char *path = cg_window_test_write ("noted", trace);
  g_autofree char *report = cg_test_scratch_path ("report.html");
  CgWindow *window = cg_drive_open (path, NULL);
  CgRange range = { 1000000, 2000000 };

  cg_navigation_set_range (cg_window_get_models (window)->navigation, range);
  cg_drive_settle ();
  write_note (window, "<b>Start-up</b>\nis slow");
  cg_drive_close (window);

  window = cg_drive_open (path, NULL);
  cg_drive_press (window, "<b>Start-up</b>\nis slow");
  g_assert_cmpint (cg_navigation_get_range (cg_window_get_models (window)->navigation).until, ==,
                   range.until);
  cg_drive_act (window, "win.report");
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Save…");
  cg_drive_choose (report);
  shell ("grep -q '&lt;b&gt;Start-up' report.html");
  cg_drive_act (window, "win.edit-note(uint32 0)");
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Delete");
  g_assert_null (cg_drive_find_label (window, "*Start-up*"));
  cg_drive_close (window);
}

static void
test_copies_what_is_shown (void)
{
  CgWindow *window = cg_window_test_open (
      "copied",
      "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":514514.514,\"name\":\"main\"}]");

  cg_drive_act (window, "win.show::top-down");
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_c, GDK_CONTROL_MASK);
  cg_assert_clipboard (window, "*\nmain\t515?ms (100.0%)\t*");
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_C, GDK_CONTROL_MASK | GDK_SHIFT_MASK);
  cg_assert_clipboard (window, "*\nmain\t514514514\t*");
  cg_drive_close (window);
}

static void
test_the_recording_on_screen_is_repeated (void)
{
  CgWindow *window = cg_drive_new_window ();
  CgDocument *document = cg_window_get_models (window)->document;
  g_autofree char *first = NULL;

  build ();
  cg_drive_press (order (window, "./chores 100", "1"), "Record");
  first = g_strdup (cg_document_get_sources (document)->paths[CG_AFTER][0]);
  cg_drive_press (order (window, "./chores 200", "1"), "Record");
  cg_window_open (window, CG_PATHS (first), NULL);
  cg_drive_settle ();
  cg_drive_act (window, "win.record-again");
  g_assert_cmpstr (cg_document_get_sources (document)->paths[CG_BEFORE][0], ==, first);
  g_assert_cmpint (cg_aggregate_get_total (cg_document_get_aggregate (document), CG_NET, 0), ==, 0);
  cg_drive_close (window);
}

static void
test_two_ranges_are_saved_as_a_comparison (void)
{
  g_autofree char *saved = cg_test_scratch_path ("ranges.callgrove");
  CgWindow *window =
      cg_window_test_open ("ranges", "[{\"ph\":\"X\",\"ts\":0,\"dur\":10,\"name\":\"f\"}]");
  CgModels *models = cg_window_get_models (window);
  CgSources sources = *cg_document_get_sources (models->document);
  CgViewState *view_state = cg_navigation_edit (models->navigation);
  GtkWindow *dialog;

  view_state->query->ranges[CG_AFTER] = view_state->query->ranges[CG_BEFORE] = (CgRange){ 0, 3000 };
  cg_navigation_go (models->navigation, view_state);
  sources.compares_with_itself = TRUE;
  cg_navigation_open (models->navigation, &sources, TRUE);
  cg_drive_settle ();
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "f 4000\n");
  cg_drive_act (window, "win.save");
  dialog = cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG);
  cg_drive_key (cg_drive_find (dialog, GTK_TYPE_CHECK_BUTTON, 0), GDK_KEY_Return, 0);
  /* A button that a key has activated looks pressed for a moment before it acts. */
  for (gint64 start = g_get_monotonic_time ();
       cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG) != NULL;)
    cg_drive_iterate (start);
  cg_drive_settle ();
  cg_drive_choose (saved);
  cg_drive_close (window);

  window = cg_drive_open (saved, NULL);
  cg_assert_table (window, 0, "f 4000\n");
  cg_drive_close (window);
}

static void
test_a_slow_writer_is_waited_for (void)
{
  g_autofree char *path = cg_window_test_write ("slow", "main 1\n");
  CgWindow *window = cg_drive_open (path, NULL);
  CgFollower *follower = cg_window_get_models (window)->follower;
  gint64 rests[2];

  for (guint turn = 0; turn < G_N_ELEMENTS (rests); turn++)
    {
      gint64 start = g_get_monotonic_time ();

      shell ("printf 'main;sort 9\\n' >> slow");
      while (cg_follower_get_state (follower) != CG_FILES_GROWING)
        cg_drive_iterate (start);
      while (cg_follower_get_state (follower) == CG_FILES_GROWING)
        cg_drive_iterate (g_get_monotonic_time ());
      rests[turn] = g_get_monotonic_time () - start;
    }
  /* These are least waits, which a slow machine only lengthens. */
  g_assert_cmpint (rests[0], >=, 4 * G_TIME_SPAN_SECOND);
  g_assert_cmpint (rests[1], >=, 12 * G_TIME_SPAN_SECOND);
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/loop/whole-loop", test_whole_loop);
  g_test_add_func ("/loop/stopping-and-closing-keep-the-recording",
                   test_stopping_and_closing_keep_the_recording);
  g_test_add_func ("/loop/troubles-are-shown", test_troubles_are_shown);
  g_test_add_func ("/loop/growing-file-is-followed", test_growing_file_is_followed);
  g_test_add_func ("/loop/reopening-returns-to-the-place", test_reopening_returns_to_the_place);
  g_test_add_func ("/loop/notes-outlive-the-window", test_notes_outlive_the_window);
  g_test_add_func ("/loop/copies-what-is-shown", test_copies_what_is_shown);
  g_test_add_func ("/loop/the-recording-on-screen-is-repeated",
                   test_the_recording_on_screen_is_repeated);
  g_test_add_func ("/loop/two-ranges-are-saved-as-a-comparison",
                   test_two_ranges_are_saved_as_a_comparison);
  g_test_add_func ("/loop/a-slow-writer-is-waited-for", test_a_slow_writer_is_waited_for);
  return g_test_run ();
}
