/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The Code page, on a real recording of code/programs/mill.c. */

#include "app/state/cg-settings.h"
#include "app/views/sidebar/cg-sidebar.h"
#include "window/cg-window-test.h"

static CgWindow *
open_mill (void)
{
  g_autofree char *path = cg_test_scratch_path ("mill.out");

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    g_free (cg_test_run ("sh", "-ec",
                         "cc -O0 -gdwarf-4 -o mill \"$CG_TEST_SOURCES/code/programs/mill.c\"; "
                         "valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes "
                         "--branch-sim=yes --callgrind-out-file=mill.out ./mill 16000",
                         NULL));
  return cg_drive_open (path, NULL);
}

static GtkTextBuffer *
get_buffer (CgWindow *window, guint pane)
{
  return gtk_text_view_get_buffer (cg_drive_find (window, GTK_TYPE_TEXT_VIEW, pane));
}

static char *
dup_line (GtkTextIter start)
{
  GtkTextIter end = start;

  gtk_text_iter_forward_to_line_end (&end);
  gtk_text_iter_set_line_offset (&start, 0);
  return gtk_text_iter_get_text (&start, &end);
}

static char *
dup_cursor_line (GtkTextBuffer *buffer)
{
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer, &cursor, gtk_text_buffer_get_insert (buffer));
  return dup_line (cursor);
}

static GtkTextIter
move_to (GtkTextBuffer *buffer, const char *text)
{
  GtkTextIter iter;

  gtk_text_buffer_get_start_iter (buffer, &iter);
  g_assert_true (gtk_text_iter_forward_search (&iter, text, 0, &iter, NULL, NULL));
  gtk_text_buffer_place_cursor (buffer, &iter);
  cg_drive_settle ();
  return iter;
}

static char *
dup_first_linked_line (GtkTextBuffer *buffer)
{
  GtkTextIter iter;

  gtk_text_buffer_get_start_iter (buffer, &iter);
  g_assert_true (gtk_text_iter_forward_to_tag_toggle (
      &iter, gtk_text_tag_table_lookup (gtk_text_buffer_get_tag_table (buffer), "linked")));
  return dup_line (iter);
}

static void
test_it_opens_wide_on_the_users_hottest_function (void)
{
  CgWindow *window = open_mill ();

  /* This page starts on the outermost function, which is the loader's. */
  cg_drive_press (window, "Caller/Callee");
  cg_drive_press (window, "Code");
  cg_assert_selection (window, "grind");
  g_assert_null (cg_drive_find (window, CG_TYPE_TABLE, 0));
  cg_drive_press (window, "Calls");
  g_assert_nonnull (cg_drive_find (window, CG_TYPE_TABLE, 3));
  cg_drive_close (window);
}

static void
test_source_and_assembly_are_linked (void)
{
  CgWindow *window = open_mill ();

  cg_drive_act (window, "win.show::source");
  cg_drive_press (window, "Both");
  g_assert_null (cg_drive_find (window, CG_TYPE_SIDEBAR, 0));
  move_to (get_buffer (window, 1), "<sieve>");
  cg_assert_matches (dup_first_linked_line (get_buffer (window, 0)), "*sieve (grain);");
  move_to (get_buffer (window, 0), "grain * 2654435761U");
  cg_assert_matches (dup_first_linked_line (get_buffer (window, 1)), "*│ crush*");

  g_settings_set_string (cg_settings_get (), "assembly-syntax", "intel");
  cg_drive_settle ();
  move_to (get_buffer (window, 1), "rbp,rsp");
  move_to (get_buffer (window, 1), "taken 15000 of 16000");
  cg_drive_key (cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 1), GDK_KEY_Return, 0);
  cg_assert_matches (dup_cursor_line (get_buffer (window, 1)), "add *,0x1");
  move_to (get_buffer (window, 1), "<sieve>");
  cg_drive_key (cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 1), GDK_KEY_Return, 0);
  cg_assert_selection (window, "sieve");
  cg_drive_act (window, "win.back");
  cg_assert_matches (dup_cursor_line (get_buffer (window, 1)), "*<sieve>*");
  cg_assert_matches (dup_first_linked_line (get_buffer (window, 0)), "*sieve (grain);");
  g_settings_reset (cg_settings_get (), "assembly-syntax");
  g_settings_reset (cg_settings_get (), "code-layout");
  cg_drive_close (window);
}

static void
test_the_gutter_takes_more_metrics (void)
{
  CgWindow *window = open_mill ();
  GtkWidget *text_view;
  int width;

  cg_drive_act (window, "win.show::source");
  text_view = cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 0);
  width = gtk_widget_get_width (
      gtk_text_view_get_gutter (GTK_TEXT_VIEW (text_view), GTK_TEXT_WINDOW_LEFT));
  g_assert_true (gtk_widget_activate_action (text_view, "table.column-metric-1", NULL));
  cg_drive_settle ();
  g_assert_cmpint (gtk_widget_get_width (
                       gtk_text_view_get_gutter (GTK_TEXT_VIEW (text_view), GTK_TEXT_WINDOW_LEFT)),
                   >, width);
  g_settings_reset (cg_settings_get (), "columns");
  cg_drive_close (window);
}

static void
test_changed_source_has_no_text (void)
{
  CgWindow *window;

  g_free (cg_window_test_write ("edited.c", "int f () {\n/* a note */\n}\n"));
  window = cg_window_test_open ("edited.out", "events: Ir\nfl=edited.c\nfn=f\n2 30\n");
  cg_drive_act (window, "win.show::source");
  cg_assert_shows (window, "*has changed since it was profiled*");
  g_assert_cmpint (gtk_text_buffer_get_char_count (get_buffer (window, 0)), ==, 0);
  cg_drive_close (window);
}

static void
test_percentages_can_be_of_the_function (void)
{
  CgWindow *window = cg_window_test_open ("shares.folded", "main;f;g 10\nmain;f 30\nmain 60\n");
  CgModels *models = cg_window_get_models (window);
  const char *const percentages[] = { "10.0%", "25.0%" };

  cg_navigation_visit (models->navigation,
                       cg_profile_set_find_function (cg_document_get_profile_set (models->document),
                                                     &(CgFunctionKey){ "f" }));
  cg_drive_settle ();
  for (guint i = 0; i < G_N_ELEMENTS (percentages); i++)
    {
      g_autoptr (GPtrArray) rows = cg_drive_list_rows (window, 2);

      cg_assert_matches (cg_cell_dup_percent (cg_drive_get_cell (rows->pdata[0], 1)),
                         percentages[i]);
      cg_drive_press (window, "Relative");
    }
  cg_drive_close (window);
}

static void
test_new_colours_keep_the_place (void)
{
  CgWindow *window = open_mill ();

  cg_drive_act (window, "win.show::source");
  cg_drive_press (window, "Both");
  move_to (get_buffer (window, 0), "grain * 2654435761U");
  move_to (get_buffer (window, 1), "<sieve>");
  cg_document_restyle (cg_window_get_models (window)->document);
  cg_drive_settle ();
  cg_assert_matches (dup_cursor_line (get_buffer (window, 0)), "*grain * 2654435761U*");
  cg_assert_matches (dup_cursor_line (get_buffer (window, 1)), "*<sieve>*");
  g_settings_reset (cg_settings_get (), "code-layout");
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/code/it-opens-wide-on-the-users-hottest-function",
                   test_it_opens_wide_on_the_users_hottest_function);
  g_test_add_func ("/code/source-and-assembly-are-linked", test_source_and_assembly_are_linked);
  g_test_add_func ("/code/the-gutter-takes-more-metrics", test_the_gutter_takes_more_metrics);
  g_test_add_func ("/code/changed-source-has-no-text", test_changed_source_has_no_text);
  g_test_add_func ("/code/percentages-can-be-of-the-function",
                   test_percentages_can_be_of_the_function);
  g_test_add_func ("/code/new-colours-keep-the-place", test_new_colours_keep_the_place);
  return g_test_run ();
}
