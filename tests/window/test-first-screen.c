/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The first screen, and the ways from it to the evidence. */

#include "app/state/cg-settings.h"
#include "app/views/timeline/cg-timeline-view.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "app/widgets/drawing/cg-sentence-label.h"
#include "window/cg-window-test.h"

static CgWindow *
open_attic (const char *name, const char *base_name)
{
  g_autofree char *path = cg_test_scratch_path (name);
  g_autofree char *base = base_name != NULL ? cg_test_scratch_path (base_name) : NULL;

  g_free (cg_test_run (
      "sh", "-ec",
      "test -f attic || { c++ -O0 -g -o attic \"$CG_TEST_SOURCES/findings/programs/attic.cpp\"; "
      "for mode in faulty sound; do QT_QPA_PLATFORM=none heaptrack -o $mode ./attic $mode >log "
      "2>&1 || true; mv $mode.* $mode; done; }",
      NULL));
  return cg_drive_open (path, base);
}

static CgNavigation *
get_navigation (CgWindow *window)
{
  return cg_window_get_models (window)->navigation;
}

static void
test_a_click_shows_the_evidence (void)
{
  CgWindow *window = open_attic ("faulty", NULL);

  cg_assert_shows (window, "Keeps Growing");
  cg_drive_press (window, "lose allocates 40.0?kB that is never freed.");
  cg_assert_selection (window, "lose");
  g_assert_cmpstr (cg_navigation_describe_metric (get_navigation (window))->name, ==, "leaked");
  cg_drive_act (window, "win.back");

  cg_drive_press (window, "collect allocates * outgrows *");
  cg_assert_shows (window, "Allocated by Block Size");
  cg_assert_table (window, 0, "collect *");
  cg_drive_act (window, "win.back");

  cg_drive_press (window, "label allocates 20*000 blocks *");
  cg_assert_shows (window, "Life in Events");
  cg_drive_act (window, "win.back");

  cg_drive_press (window, "remember keeps growing*");
  cg_assert_shows (cg_drive_find (window, CG_TYPE_TIMELINE_VIEW, 0), "remember");
  cg_assert_table (window, 0, "*remember 1??????\n*");
  cg_drive_close (window);
}

static void
test_nothing_and_gone_are_said (void)
{
  CgWindow *window = open_attic ("sound", NULL);

  cg_assert_shows (window, "Nothing stands out.");
  g_assert_null (cg_drive_find_label (window, "Keeps Growing"));
  cg_drive_close (window);
  window = open_attic ("sound", "faulty");
  cg_assert_shows (window, "Gone");
  cg_drive_close (window);
}

static void
test_cards_appear_with_the_findings (void)
{
  g_autofree char *path = cg_window_test_write ("cards", "main;helper 100\n");
  CgWindow *window = cg_drive_new_window ();
  gint64 start = g_get_monotonic_time ();
  GtkWidget *card;

  cg_window_open (window, CG_PATHS (path), NULL);
  while ((card = cg_drive_find (window, GTK_TYPE_FLOW_BOX_CHILD, 0)) == NULL)
    cg_drive_iterate (start);
  g_assert_cmpfloat (gtk_widget_get_opacity (gtk_widget_get_parent (card)), ==, 0);
  cg_drive_settle ();
  card = cg_drive_find (window, GTK_TYPE_FLOW_BOX_CHILD, 0);
  g_assert_cmpfloat (gtk_widget_get_opacity (gtk_widget_get_parent (card)), ==, 1);
  cg_drive_close (window);
}

static void
test_own_code_is_corrected (void)
{
  CgWindow *window = cg_window_test_open ("own", "(idle) 900\nmain;helper 100\n");

  cg_assert_shows (window, "No idle time");
  cg_drive_press (window, "helper takes 100.0%*");
  cg_drive_act (window, "win.treat-as-system::function");
  cg_drive_act (window, "win.show::summary");
  cg_assert_shows (window, "main takes 100.0%*");
  cg_drive_act (window, "win.hide-idle");
  cg_assert_shows (window, "main takes 10.0%*");
  g_settings_reset (cg_settings_get (), "code-corrections");
  g_settings_reset (cg_settings_get (), "hide-idle");
  cg_drive_settle ();
  cg_drive_close (window);
}

static void
test_the_sidebar_steps_and_sums (void)
{
  CgWindow *window = cg_window_test_open ("steps", "main;a;b 100\nmain;a 20\nmain;c;b 4\n");
  GtkWidget *title;

  cg_drive_act (window, "win.show::caller-callee");
  g_action_group_change_action_state (G_ACTION_GROUP (window), "sidebar",
                                      g_variant_new_boolean (TRUE));
  cg_drive_select_row (window, 0);
  title = cg_drive_find_label (window, "Stack 1 of 3");
  g_signal_emit_by_name (gtk_widget_get_next_sibling (gtk_widget_get_parent (title)), "clicked");
  cg_drive_settle ();
  cg_assert_shows (window, "Stack 3 of 3");
  cg_drive_act (window, "win.copy-stack");
  cg_assert_clipboard (window, "b\nc\nmain\n");

  gtk_selection_model_select_range (gtk_column_view_get_model (cg_drive_get_view (window, 0)), 1, 2,
                                    TRUE);
  cg_drive_settle ();
  cg_assert_shows (gtk_widget_get_parent (cg_drive_find_label (window, "2 Rows Selected")), "124");
  cg_drive_select_row (window, 0);
  g_assert_null (cg_drive_find_label (window, "2 Rows Selected"));
  cg_drive_close (window);
}

static void
test_dumps_are_browsed_and_compared (void)
{
  g_autofree char *first = cg_window_test_write ("dump.1", "f 8\n");
  g_autofree char *second = cg_window_test_write ("dump.2", "f 17\n");
  g_autofree char *third = cg_window_test_write ("dump.3", "f 25\n");
  CgWindow *window = cg_drive_new_window ();

  cg_navigation_open (
      get_navigation (window),
      &(CgSources){ { (GStrv) CG_PATHS (first, second, third) }, .kind = CG_FILES_SERIES }, FALSE);
  cg_drive_settle ();
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "f 25\n");
  gtk_drop_down_set_selected (cg_drive_find (window, GTK_TYPE_DROP_DOWN, 1), 1);
  cg_drive_settle ();
  cg_assert_table (window, 0, "f 17\n");
  gtk_drop_down_set_selected (cg_drive_find (window, GTK_TYPE_DROP_DOWN, 2), 1);
  cg_drive_settle ();
  cg_assert_shows (window, "Before: Dump 1");
  cg_assert_table (window, 0, "f 9\n");
  gtk_drop_down_set_selected (cg_drive_find (window, GTK_TYPE_DROP_DOWN, 2), 0);
  cg_drive_settle ();
  cg_assert_table (window, 0, "f 17\n");
  cg_drive_close (window);
}

static void
test_details_and_arguments_of_calls (void)
{
  CgWindow *window =
      cg_window_test_open ("clang", "[{\"ph\":\"X\",\"ts\":0,\"dur\":90,\"name\":\"Source\","
                                    "\"args\":{\"detail\":\"/usr/include/<b>\",\"depth\":2}}]");
  g_autofree char *path = NULL;

  cg_drive_press (window, "Source <<b>> takes*");
  cg_drive_act (window, "win.show-call::longest");
  cg_assert_shows (window, "detail: /usr/include/<b>, depth: 2");
  cg_drive_act (window, "win.by-detail");
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "Source 90*");
  g_assert_true (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "by-detail"));
  cg_drive_close (window);

  /* Reading again would replace a base that is an earlier version of the same file. */
  path = cg_test_scratch_path ("clang");
  window = cg_drive_open (path, path);
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "by-detail"));
  cg_drive_close (window);
}

/* The first arrow key makes a range of a tenth of what shows, from its left edge. */
static void
test_the_timeline_zooms_and_pans (void)
{
  CgWindow *window =
      cg_window_test_open ("long", "[{\"ph\":\"X\",\"ts\":0,\"dur\":8000000,\"name\":\"f\"}]");
  GtkWidget *canvas =
      cg_drive_find (cg_drive_find (window, CG_TYPE_TIMELINE_VIEW, 0), CG_TYPE_CANVAS, 0);

  cg_drive_act (window, "win.zoom::in");
  cg_drive_key (canvas, GDK_KEY_Page_Down, 0);
  cg_drive_key (canvas, GDK_KEY_Right, 0);
  g_assert_cmpint (cg_navigation_get_range (get_navigation (window)).from, ==, 4000000000);
  g_assert_cmpint (cg_navigation_get_range (get_navigation (window)).until, ==, 4400000000);
  cg_drive_close (window);
}

static void
test_blocks_are_filtered_in_a_dialog (void)
{
  CgWindow *window = open_attic ("faulty", NULL);
  AdwMessageDialog *dialog;

  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_act (window, "win.hide-system");
  cg_drive_act (window, "win.filter-blocks");
  dialog = cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG);
  gtk_editable_set_text (cg_drive_find (dialog, ADW_TYPE_ENTRY_ROW, 0), "plenty");
  g_assert_false (adw_message_dialog_get_response_enabled (dialog, "apply"));
  gtk_editable_set_text (cg_drive_find (dialog, ADW_TYPE_ENTRY_ROW, 0), "1MB");
  cg_drive_press (dialog, "Apply");
  cg_assert_shows (window, "Size ≥ 1.0?MB");
  cg_assert_table (window, 0, "spike 8000000\n");
  cg_drive_close (window);
}

static void
test_a_finding_fits_its_name_to_the_room (void)
{
  const char *name = "a_name_that_is_far_longer_than_any_fixed_limit_would_let_a_finding_show_it";
  g_autofree char *sentence = g_strconcat (name, " takes all of the time.", NULL);
  g_autoptr (GtkWidget) label = g_object_ref_sink (cg_sentence_label_new (sentence, name));
  int height;

  gtk_widget_measure (label, GTK_ORIENTATION_VERTICAL, 1000, NULL, &height, NULL, NULL);
  gtk_widget_allocate (label, 1000, height, -1, NULL);
  g_assert_cmpstr (cg_sentence_label_get_shown (CG_SENTENCE_LABEL (label)), ==, sentence);
  gtk_widget_allocate (label, 450, height, -1, NULL);
  cg_assert_matches (g_strdup (cg_sentence_label_get_shown (CG_SENTENCE_LABEL (label))),
                     "*…* takes all of the time.");
}

static void
test_filters_take_all_selected_rows (void)
{
  CgWindow *window = cg_window_test_open ("several", "main;a 100\nmain;b 20\nmain;c 4\nmain;d 1\n");
  const char *const cases[][2] = { { "win.filter-function::exclude", "a 100\nd 1\n" },
                                   { "win.filter-function::hide", "a 100\nmain 24\nd 1\n" } };

  cg_drive_act (window, "win.show::bottom-up");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      cg_drive_select_row (window, 1);
      gtk_selection_model_select_item (gtk_column_view_get_model (cg_drive_get_view (window, 0)), 2,
                                       FALSE);
      cg_drive_settle ();
      cg_drive_act (window, cases[i][0]);
      cg_assert_table (window, 0, cases[i][1]);
      cg_drive_act (window, "win.back");
    }
  cg_drive_close (window);
}

static void
exclude_four_rows_after_the_first (CgWindow *window)
{
  cg_drive_select_row (window, 1);
  gtk_selection_model_select_range (gtk_column_view_get_model (cg_drive_get_view (window, 0)), 1, 4,
                                    FALSE);
  cg_drive_settle ();
  cg_drive_act (window, "win.filter-function::exclude");
}

static void
test_many_filters_share_a_chip (void)
{
  CgWindow *window = cg_window_test_open ("many", "a 100\nb 50\nc 20\nd 10\ne 5\nf 2\n");

  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_act (window, "win.collapse-recursion");
  exclude_four_rows_after_the_first (window);
  g_assert_null (cg_drive_find_label (window, "Excl* c"));
  cg_drive_press (window, "4 filters");
  g_signal_emit_by_name (gtk_widget_get_next_sibling (cg_drive_find_label (window, "Excl* c")),
                         "clicked");
  cg_drive_settle ();
  cg_assert_table (window, 0, "a 100\nc 20\nf 2\n");
  cg_assert_shows (window, "Excl* b");

  cg_drive_act (window, "win.back");
  cg_drive_act (window, "win.remove-listed-filters");
  cg_assert_table (window, 0, "a 100\nb 50\nc 20\nd 10\ne 5\nf 2\n");
  cg_assert_shows (window, "Recursion collapsed");
  cg_drive_close (window);
}

static void
test_listed_filters_keep_long_names (void)
{
  CgWindow *window = cg_window_test_open (
      "long", "a 100\nb 50\nc 20\nd 10\nremove_dead_bindings_from_environment_and_store 5\n");

  cg_drive_act (window, "win.show::bottom-up");
  exclude_four_rows_after_the_first (window);
  cg_drive_press (window, "4 filters");
  cg_assert_shows (window, "Excl* remove_dead_bindings_from_environment_and_store");
  /* GTK warns if a window is destroyed while the pointer is in its open popover. */
  cg_drive_act (window, "win.remove-listed-filters");
  g_assert_null (cg_drive_find (window, GTK_TYPE_POPOVER, 0));
  cg_drive_close (window);
}

static void
test_a_warning_of_several_files_is_shown_once (void)
{
  g_autofree char *first = cg_window_test_write ("odd: 1", "f 8\ng 1\nno number\nh 1\n");
  g_autofree char *second = cg_window_test_write ("odd: 2", "f 9\ng 1\nno number\nh 1\n");
  g_autofree char *third = cg_window_test_write ("odd: 3", "f 7\ng 1\nh 1\nno number\n");
  CgWindow *window = cg_drive_new_window ();

  cg_navigation_open (
      get_navigation (window),
      &(CgSources){ { (GStrv) CG_PATHS (first, second, third) }, .kind = CG_FILES_RUNS }, FALSE);
  cg_drive_settle ();
  cg_assert_shows (window, "2 files: line 3: *\nodd: 3: line 4: *");
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/first-screen/a-click-shows-the-evidence", test_a_click_shows_the_evidence);
  g_test_add_func ("/first-screen/nothing-and-gone-are-said", test_nothing_and_gone_are_said);
  g_test_add_func ("/first-screen/cards-appear-with-the-findings",
                   test_cards_appear_with_the_findings);
  g_test_add_func ("/first-screen/own-code-is-corrected", test_own_code_is_corrected);
  g_test_add_func ("/first-screen/the-sidebar-steps-and-sums", test_the_sidebar_steps_and_sums);
  g_test_add_func ("/first-screen/dumps-are-browsed-and-compared",
                   test_dumps_are_browsed_and_compared);
  g_test_add_func ("/first-screen/details-and-arguments-of-calls",
                   test_details_and_arguments_of_calls);
  g_test_add_func ("/first-screen/the-timeline-zooms-and-pans", test_the_timeline_zooms_and_pans);
  g_test_add_func ("/first-screen/blocks-are-filtered-in-a-dialog",
                   test_blocks_are_filtered_in_a_dialog);
  g_test_add_func ("/first-screen/a-finding-fits-its-name-to-the-room",
                   test_a_finding_fits_its_name_to_the_room);
  g_test_add_func ("/first-screen/filters-take-all-selected-rows",
                   test_filters_take_all_selected_rows);
  g_test_add_func ("/first-screen/many-filters-share-a-chip", test_many_filters_share_a_chip);
  g_test_add_func ("/first-screen/listed-filters-keep-long-names",
                   test_listed_filters_keep_long_names);
  g_test_add_func ("/first-screen/a-warning-of-several-files-is-shown-once",
                   test_a_warning_of_several_files_is_shown_once);
  return g_test_run ();
}
