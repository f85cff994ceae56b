/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Opening, browsing and comparing, on profiles small enough to check by eye. */

#include "app/state/cg-settings.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "window/cg-window-test.h"

#define HEADER                                                                                     \
  "v 10400 3\nX demo\nI 1000 100\ns 4 demo\ns 4 main\ns 5 parse\ns 4 load\ns 4 grow\ns 6 demo.c\n" \
  "i 10 1 2 6 a\ni 20 1 3 6 14\ni 30 1 4 6 1e\ni 40 1 5 6 28\nt 1 0\nt 2 1\nt 3 1\nt 4 2\nt 4 3\n"

/* main > parse > grow takes 100 bytes, and main > load > grow 300. Later, parse takes 500 itself.
 */
static const char before[] = HEADER "a 64 4\na 12c 5\n+ 0\nc a\n+ 1\nc 14\n";
static const char after[] = HEADER "a 64 4\na 12c 5\na 1f4 2\n+ 0\nc a\n+ 1\n+ 2\nc 14\n";

static void
test_chooser_tabs_and_comparison (void)
{
  g_autofree char *old_path = cg_window_test_write ("before.txt", before);
  g_autofree char *new_path = cg_window_test_write ("after.txt", after);
  CgWindow *window = cg_drive_new_window ();

  cg_drive_settle ();
  cg_drive_press (window, "Open…");
  cg_drive_choose (new_path);
  cg_drive_act (window, "win.tab(1)");
  cg_assert_table (window, 0, "parse 500\ngrow 400\n");
  cg_drive_select_row (window, 1);
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_Right, 0);
  cg_assert_table (window, 0, "parse 500\ngrow 400\n load 300\n parse 100\n");

  cg_drive_act (window, "win.tab(2)");
  cg_assert_table (window, 0, "main 900\n parse 600\n  grow 100\n load 300\n  grow 300\n");
  cg_assert_selection (window, "grow");

  cg_drive_act (window, "win.tab(3)");
  cg_assert_table (window, 0, "main 900\nparse 600\ngrow 400\nload 300\n");
  cg_assert_table (window, 1, "load 300\nparse 100\n");
  cg_assert_table (window, 2, "");
  cg_assert_table (window, 3, "demo.c:40 400\n");

  cg_drive_act (window, "win.compare");
  cg_drive_choose (old_path);
  cg_assert_table (window, 0, "parse 500\nmain 500\n");
  cg_drive_act (window, "win.side::before");
  cg_assert_table (window, 0, "grow 400\nmain 400\nload 300\nparse 100\n");
  cg_assert_selection (window, "grow");
  cg_drive_act (window, "win.swap");
  cg_assert_table (window, 0, "parse -500\nmain -500\n");
  cg_drive_act (window, "win.close-comparison");
  cg_assert_table (window, 0, "grow 400\nmain 400\n*");
  cg_drive_close (window);
}

static void
test_sorting_search_and_copying (void)
{
  CgWindow *window = cg_window_test_open ("sorted.txt", after);
  GtkEditable *entry;

  cg_drive_act (window, "win.show::caller-callee");
  cg_drive_act (cg_drive_get_view (window, 0), "table.sort(uint32 0)");
  cg_assert_table (window, 0, "grow 400\nload 300\nmain 900\nparse 600\n");
  cg_drive_act (cg_drive_get_view (window, 0), "table.sort(uint32 0)");
  cg_assert_table (window, 0, "parse 600\nmain 900\nload 300\ngrow 400\n");

  cg_drive_act (window, "win.show::top-down");
  cg_drive_act (window, "win.search");
  entry = cg_drive_find (window, GTK_TYPE_SEARCH_ENTRY, 0);
  gtk_editable_set_text (entry, "GRO");
  g_signal_emit_by_name (entry, "search-changed");
  cg_drive_settle ();
  cg_assert_shows (window, "1 function, 44.4%");
  cg_assert_table (window, 0, "main 900\n parse 600\n  grow 100\n load 300\n  grow 300\n");
  cg_drive_act (window, "win.find::previous");
  cg_drive_act (window, "win.copy-stack");
  cg_assert_clipboard (window, "grow  demo.c:40\nparse  demo.c:20\nmain  demo.c:10\n");
  cg_drive_act (window, "win.find::previous");
  cg_drive_act (window, "win.copy-stack");
  cg_assert_clipboard (window, "grow  demo.c:40\nload  demo.c:30\nmain  demo.c:10\n");
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_C, GDK_CONTROL_MASK | GDK_SHIFT_MASK);
  cg_assert_clipboard (window, "Function\tModule\tPeak\tSelf\n    grow\tdemo\t300\t300\n");
  cg_drive_act (window, "win.copy-suppression");
  cg_assert_clipboard (window, "leak:^grow$");

  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_Menu, 0);
  cg_assert_shows (cg_drive_find (window, GTK_TYPE_POPOVER_MENU, 0), "Charge to Caller");
  cg_drive_close (window);
}

static void
test_filters_and_history (void)
{
  CgWindow *window = cg_window_test_open ("filtered.txt", after);

  cg_drive_act (window, "win.show::caller-callee");
  cg_drive_select_row (window, 1);
  cg_drive_act (window, "win.filter-function::focus");
  cg_assert_table (window, 0, "parse 600\nmain 600\ngrow 100\n");
  cg_assert_shows (window, "Focus: parse");
  cg_assert_shows (window, "66.7% of total");
  cg_drive_act (window, "win.metric::allocations");
  cg_assert_table (window, 0, "parse 2\nmain 2\ngrow 1\n");
  cg_drive_act (window, "win.filter-function::exclude");
  cg_assert_shows (window, "The Filters Leave Nothing");

  cg_drive_act (window, "win.back");
  cg_drive_act (window, "win.back");
  cg_drive_act (window, "win.back");
  cg_assert_table (window, 0, "main 900\nparse 600\ngrow 400\nload 300\n");
  cg_drive_act (window, "win.forward");
  cg_assert_selection (window, "parse");
  cg_drive_act (window, "win.remove-filter(uint32 0)");

  cg_navigation_set_range (cg_window_get_models (window)->navigation, (CgRange){ 0, 10000000 });
  cg_drive_settle ();
  cg_assert_table (window, 0, "grow 100\n* 100\n* 100\n");
  cg_drive_act (window, "win.compare-ranges");
  cg_assert_table (window, 0, "main 700\nparse 400\nload 300\ngrow 200\n");
  cg_drive_close (window);
}

static void
test_flame_graph_by_keyboard (void)
{
  CgWindow *window = cg_window_test_open ("flame.txt", after);
  CgCanvas *canvas;

  cg_drive_act (window, "win.show::flame-graph");
  canvas = cg_drive_find (window, CG_TYPE_CANVAS, 1);
  cg_assert_selection (window, "main");
  cg_drive_key (canvas, GDK_KEY_Down, 0);
  cg_drive_key (canvas, GDK_KEY_Right, 0);
  cg_assert_shows (window, "load, 300*B (33.3%)");
  cg_drive_key (canvas, GDK_KEY_Return, 0);
  g_assert_cmpuint (
      cg_navigation_get_view_state (cg_window_get_models (window)->navigation)->zoom.len, ==, 2);
  cg_drive_act (window, "win.show::flame-graph-bottom-up");
  g_assert_null (cg_drive_find_label (window, "Show All"));
  cg_drive_act (window, "win.show::flame-graph");
  cg_drive_press (window, "Show All");
  g_assert_cmpuint (
      cg_navigation_get_view_state (cg_window_get_models (window)->navigation)->zoom.len, ==, 0);
  cg_drive_close (window);
}

static void
test_summary_by_keyboard (void)
{
  CgWindow *window = cg_window_test_open ("summary.txt", after);
  GtkWidget *list =
      gtk_widget_get_next_sibling (cg_drive_find_label (window, "Peak: Top Functions"));

  gtk_widget_grab_focus (cg_drive_find (list, GTK_TYPE_LIST_BOX_ROW, 1));
  cg_drive_key (list, GDK_KEY_F10, GDK_SHIFT_MASK);
  cg_assert_selection (window, "grow");
  cg_assert_shows (cg_drive_find (window, GTK_TYPE_POPOVER_MENU, 0), "Copy Stack");
  cg_drive_close (window);
}

static void
test_summary_ends_with_cycles (void)
{
  CgWindow *window = cg_window_test_open ("cycles.txt", "main;ping;pong;ping 5\nmain;rest 3\n");

  cg_assert_shows (window, "Cycles of Recursion");
  cg_drive_act (window, "win.collapse-recursion");
  cg_assert_shows (window, "File Details");
  g_assert_null (cg_drive_find_label (window, "Cycles of Recursion"));
  cg_drive_close (window);
}

static void
test_tabs_take_the_focus (void)
{
  static const char *const tabs[] = { "win.tab(3)", "win.tab(1)", "win.tab(2)", "win.tab(3)" };
  CgWindow *window = cg_window_test_open ("focus.txt", after);

  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", TRUE, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (tabs); i++)
    {
      GtkWidget *focus;

      cg_drive_act (window, tabs[i]);
      focus = gtk_root_get_focus (GTK_ROOT (window));
      g_assert_nonnull (focus);
      g_assert_cmpstr (gtk_widget_get_css_name (focus), ==, "row");
      g_assert_true (gtk_widget_is_ancestor (focus, cg_drive_find (window, CG_TYPE_TABLE, 0)));
    }
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  cg_drive_close (window);
}

/* main calls f1 to f@n, which cost as much as their number. */
static CgWindow *
open_fan (guint n)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 1; i <= n; i++)
    g_string_append_printf (text, "main;f%u %u\n", i, i);
  return cg_window_test_open ("fan.folded", text->str);
}

static void
test_list_model_contract (void)
{
  CgWindow *window = open_fan (300);
  g_autoptr (GObject) held = NULL;
  g_autoptr (GObject) again = NULL;
  g_autoptr (GObject) renewed = NULL;
  g_autoptr (GtkBitset) selected = NULL;
  GtkSelectionModel *model;

  cg_drive_act (window, "win.show::top-down");
  model = gtk_column_view_get_model (cg_drive_get_view (window, 0));
  held = g_list_model_get_item (G_LIST_MODEL (model), 300);
  again = g_list_model_get_item (G_LIST_MODEL (model), 300);
  g_assert_true (held != NULL && held == again);
  g_assert_null (g_list_model_get_item (G_LIST_MODEL (model), 301));

  gtk_selection_model_select_range (model, 299, 10, TRUE);
  selected = gtk_selection_model_get_selection (model);
  g_assert_cmpuint (gtk_bitset_get_size (selected), ==, 2);
  g_assert_false (gtk_selection_model_is_selected (model, 301));

  cg_drive_select_row (window, 0);
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_Left, 0);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (model)), ==, 1);
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_Right, 0);
  renewed = g_list_model_get_item (G_LIST_MODEL (model), 300);
  g_assert_true (renewed != NULL && renewed != held);
  cg_drive_close (window);
}

/* Each point down the middle of a table that first shows on a selection has a row. */
static void
test_new_table_has_no_gap (void)
{
  CgWindow *window = open_fan (300);
  GtkWidget *view;

  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_select_row (window, 10);
  cg_drive_act (window, "win.tab(3)");
  view = GTK_WIDGET (cg_drive_get_view (window, 0));
  for (int y = 50; y < gtk_widget_get_height (view); y += 10)
    g_assert_false (GTK_IS_LIST_VIEW (gtk_widget_pick (view, 40, y, GTK_PICK_DEFAULT)));
  cg_drive_close (window);
}

static void
test_neighbours_share_by_need (void)
{
  CgWindow *window = open_fan (300);

  cg_drive_act (window, "win.show::caller-callee");
  cg_assert_selection (window, "f300");
  cg_drive_select_row (window, 0);
  cg_assert_selection (window, "main");
  g_assert_cmpint (gtk_widget_get_height (cg_drive_find (window, CG_TYPE_TABLE, 2)), >,
                   4 * gtk_widget_get_height (cg_drive_find (window, CG_TYPE_TABLE, 1)));

  /* Room that no table needs goes below the last one. */
  cg_drive_select_row (window, 1);
  g_assert_cmpint (gtk_widget_get_height (cg_drive_find (window, CG_TYPE_TABLE, 2)), >,
                   4 * gtk_widget_get_height (cg_drive_find (window, CG_TYPE_TABLE, 1)));
  cg_drive_close (window);
}

static void
test_trouble_is_explained (void)
{
  g_autofree char *bad = cg_window_test_write ("<b>new.txt", "v 10400 9\n");
  g_autofree char *cut = cg_window_test_write ("cut.txt", HEADER "a 64 4\n+ 0\n+ 0");
  CgWindow *window = cg_drive_open (cut, NULL);

  cg_assert_shows (window, "cut.txt: the file is cut off*");
  cg_window_open (window, CG_PATHS (bad), NULL);
  cg_drive_settle ();
  cg_assert_shows (window, "*<b>new.txt: line 1: this is version 9*");
  cg_drive_press (window, "Back");
  cg_assert_shows (window, "Peak: Top Functions");
  cg_drive_close (window);
}

static void
test_changed_file (void)
{
  CgWindow *window = cg_window_test_open ("again.txt", before);

  cg_drive_act (window, "win.show::bottom-up");
  g_free (cg_window_test_write ("again.txt", after));
  for (guint i = 0; i < 100 && cg_drive_find_label (window, "The file has changed on disk") == NULL;
       i++)
    cg_drive_settle ();
  cg_drive_press (window, "Compare With Previous");
  cg_assert_table (window, 0, "parse 500\n*");
  cg_drive_act (window, "win.close-comparison");
  cg_drive_act (window, "win.reload");
  cg_assert_table (window, 0, "parse 500\n*grow 400\n*");
  cg_drive_close (window);
}

static void
test_example_and_dropped_files (void)
{
  g_autofree char *path = cg_window_test_write ("dropped.txt", before);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) files = G_VALUE_INIT;
  CgWindow *window = cg_drive_new_window ();
  gboolean is_taken;

  cg_drive_settle ();
  cg_drive_press (window, "Open Example");
  cg_assert_shows (window, "cache_preview");

  g_value_take_boxed (g_value_init (&files, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array ((GFile *[]){ file, file }, 2));
  g_signal_emit_by_name (cg_drive_get_controller (window, GTK_TYPE_DROP_TARGET), "drop", &files,
                         0.0, 0.0, &is_taken);
  cg_drive_settle ();
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Parts of One Run");
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "grow 800\n");
  cg_drive_close (window);
}

static void
test_dialogs (void)
{
  static const char *const plain[] = { "win.preferences", "win.shortcuts", "win.help", "win.about",
                                       "win.edit-range" };
  g_autofree char *table_path = cg_test_scratch_path ("table.csv");
  g_autofree char *picture_path = cg_test_scratch_path ("flame.png");
  g_autofree char *csv = NULL;
  g_autoptr (GdkTexture) picture = NULL;
  CgWindow *window = cg_window_test_open ("dialogs.txt", after);
  GtkWindow *dialog;

  for (guint i = 0; i < G_N_ELEMENTS (plain); i++)
    {
      cg_drive_act (window, plain[i]);
      dialog = cg_drive_find_dialog (ADW_TYPE_WINDOW);
      dialog = dialog ?: cg_drive_find_dialog (GTK_TYPE_SHORTCUTS_WINDOW);
      dialog = dialog ?: cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG);
      g_assert_nonnull (dialog);
      gtk_window_close (dialog);
    }

  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_act (window, "win.new-formula");
  dialog = cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG);
  gtk_editable_set_text (cg_drive_find (dialog, ADW_TYPE_ENTRY_ROW, 0), "mine");
  gtk_editable_set_text (cg_drive_find (dialog, ADW_TYPE_ENTRY_ROW, 1), "2 peak + nope");
  cg_assert_shows (dialog, "*character 10: there is no metric “nope”");
  gtk_editable_set_text (cg_drive_find (dialog, ADW_TYPE_ENTRY_ROW, 1), "2 peak + allocations");
  cg_drive_press (dialog, "Add");
  cg_assert_table (window, 0, "parse 1001\ngrow 802\n");

  cg_drive_act (window, "win.metric::leaked");
  cg_drive_act (window, "win.suppressions");
  dialog = cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG);
  gtk_text_buffer_set_text (
      gtk_text_view_get_buffer (cg_drive_find (dialog, GTK_TYPE_TEXT_VIEW, 0)), "leak:^load$", -1);
  cg_drive_press (dialog, "Apply");
  cg_assert_table (window, 0, "parse 500\ngrow 100\n");
  g_settings_reset (cg_settings_get (), "suppressions");
  cg_drive_settle ();

  cg_drive_act (window, "win.export");
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Export…");
  cg_drive_choose (table_path);
  g_assert_true (g_file_get_contents (table_path, &csv, NULL, NULL));
  g_assert_true (g_pattern_match_simple ("id,parent,name,*\n0,,parse,demo,demo.c,1,0,500,*", csv));

  cg_drive_act (window, "win.show::flame-graph");
  cg_drive_act (window, "win.export");
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Export…");
  cg_drive_choose (picture_path);
  picture = gdk_texture_new_from_filename (picture_path, NULL);
  g_assert_cmpint (gdk_texture_get_width (picture), ==,
                   gtk_widget_get_width (cg_drive_find (window, CG_TYPE_CANVAS, 1)));
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/window/chooser-tabs-and-comparison", test_chooser_tabs_and_comparison);
  g_test_add_func ("/window/sorting-search-and-copying", test_sorting_search_and_copying);
  g_test_add_func ("/window/filters-and-history", test_filters_and_history);
  g_test_add_func ("/window/flame-graph-by-keyboard", test_flame_graph_by_keyboard);
  g_test_add_func ("/window/summary-by-keyboard", test_summary_by_keyboard);
  g_test_add_func ("/window/summary-ends-with-cycles", test_summary_ends_with_cycles);
  g_test_add_func ("/window/tabs-take-the-focus", test_tabs_take_the_focus);
  g_test_add_func ("/window/list-model-contract", test_list_model_contract);
  g_test_add_func ("/window/new-table-has-no-gap", test_new_table_has_no_gap);
  g_test_add_func ("/window/neighbours-share-by-need", test_neighbours_share_by_need);
  g_test_add_func ("/window/trouble-is-explained", test_trouble_is_explained);
  g_test_add_func ("/window/changed-file", test_changed_file);
  g_test_add_func ("/window/example-and-dropped-files", test_example_and_dropped_files);
  g_test_add_func ("/window/dialogs", test_dialogs);
  return g_test_run ();
}
