/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The table's rows, selection, focus and menus, as GTK itself sees them. */

#include "analysis/rows/tables/cg-groups.h"
#include "app/state/cg-settings.h"
#include "app/views/calls/cg-calls-page.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "window/cg-window-test.h"

/* Bottom-Up lists read 50, parse 30, draw 20 and idle 5, of which all but idle have callers. */
static const char small[] = "main;load;read 40\nmain;save;read 10\nmain;parse 30\nmain;draw 20\n"
                            "idle 5\n";

static const char two_modules[] = "events: Ir\n"
                                  "ob=app\nfl=app.c\nfn=main\n1 10\n"
                                  "cob=libz.so\ncfi=z.c\ncfn=inflate\ncalls=1 5\n2 70\n"
                                  "ob=libz.so\nfl=z.c\nfn=inflate\n5 70\n";

static CgWindow *
open_page (const char *name, const char *text, const char *tab_action)
{
  CgWindow *window = cg_window_test_open (name, text);

  cg_drive_act (window, tab_action);
  return window;
}

static CgWindow *
open_small (void)
{
  return open_page ("small.folded", small, "win.tab(1)");
}

/* In Top-Down, main is open and calls f@n down to f1, which cost as much as their number. The last
 * row is tail. */
static CgWindow *
open_fan (guint n)
{
  g_autoptr (GString) text = g_string_new ("tail 1\n");

  for (guint i = 1; i <= n; i++)
    g_string_append_printf (text, "main;f%u %u\n", i, i);
  return open_page ("fan.folded", text->str, "win.tab(2)");
}

/* Sends a key, and leaves the jobs that it starts running. */
static void
press_quickly (CgWindow *window, guint key, GdkModifierType modifiers)
{
  g_assert_true (cg_drive_send_key (window, key, modifiers));
}

static void
press (CgWindow *window, guint key, GdkModifierType modifiers)
{
  press_quickly (window, key, modifiers);
  cg_drive_settle ();
}

static void
start_sorting_by_name (CgWindow *window)
{
  g_assert_true (gtk_widget_activate_action (GTK_WIDGET (cg_drive_get_view (window, 0)),
                                             "table.sort", "u", 0));
}

static void
sort_by_name (CgWindow *window)
{
  start_sorting_by_name (window);
  cg_drive_settle ();
}

/* The names in the rows, indented by depth. A row that GTK draws as selected has a "*" after its
 * name, and the row with the focus has a "<". */
static char *
dump_rows (CgWindow *window)
{
  g_autoptr (GPtrArray) rows = cg_drive_list_rows (window, 0);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      CgCell *cell = cg_drive_get_cell (rows->pdata[i], 0);
      g_autofree char *name = cg_cell_dup_text (cell);

      g_string_append_printf (
          text, "%*s%s%s%s\n", (int) cg_cell_get_row (cell)->depth, "", name,
          gtk_widget_get_state_flags (rows->pdata[i]) & GTK_STATE_FLAG_SELECTED ? "*" : "",
          gtk_widget_is_focus (rows->pdata[i]) ? "<" : "");
    }
  return g_string_free (text, FALSE);
}

#define assert_rows(window, expected)                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *rows_ = dump_rows (window);                                                   \
    g_assert_cmpstr (rows_, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END

static GtkWidget *
get_row (CgWindow *window, guint index)
{
  g_autoptr (GPtrArray) rows = cg_drive_list_rows (window, 0);

  g_assert_cmpuint (index, <, rows->len);
  return rows->pdata[index];
}

/* The name in the row that has the focus, which must be in view. */
static char *
dup_focused_name (CgWindow *window)
{
  GtkWidget *row = gtk_root_get_focus (GTK_ROOT (window));
  GtkWidget *list = gtk_widget_get_parent (row);
  graphene_rect_t bounds;

  g_assert_true (gtk_widget_get_mapped (row) && gtk_widget_compute_bounds (row, list, &bounds));
  g_assert_cmpfloat (bounds.origin.y, >=, 0);
  g_assert_cmpfloat (bounds.origin.y + bounds.size.height, <=, gtk_widget_get_height (list));
  return cg_cell_dup_text (cg_drive_get_cell (row, 0));
}

/* Presses a button of the pointer on a row's arrow. */
static void
click_arrow (CgWindow *window, guint index)
{
  GtkWidget *view = GTK_WIDGET (cg_drive_get_view (window, 0));
  GtkWidget *cell = GTK_WIDGET (cg_drive_get_cell (get_row (window, index), 0));
  graphene_point_t point;

  g_assert_true (gtk_widget_compute_point (cell, view, &GRAPHENE_POINT_INIT (12, 8), &point));
  g_signal_emit_by_name (cg_drive_get_controller (view, GTK_TYPE_GESTURE_CLICK), "pressed", 1,
                         (double) point.x, (double) point.y);
  cg_drive_settle ();
}

static void
note_splice (GListModel *model, guint position, guint n_removed, guint n_added, GString *log)
{
  g_string_append_printf (log, "%u-%u+%u ", position, n_removed, n_added);
}

static void
test_items_follow_their_rows (void)
{
  CgWindow *window = open_small ();
  GListModel *model = G_LIST_MODEL (gtk_column_view_get_model (cg_drive_get_view (window, 0)));
  g_autoptr (GString) splices = g_string_new (NULL);
  g_autoptr (CgRowItem) parse = g_list_model_get_item (model, 1);
  g_autoptr (CgRowItem) moved = NULL;
  g_autoptr (CgRowItem) load = NULL;
  GtkWidget *parse_widget = get_row (window, 1);
  const CgOutlineItem *row;

  g_signal_connect (model, "items-changed", G_CALLBACK (note_splice), splices);
  press (window, GDK_KEY_Right, 0);
  moved = g_list_model_get_item (model, 3);
  g_assert_true (moved == parse && get_row (window, 3) == parse_widget);
  g_assert_cmpuint (cg_row_item_get_position (parse), ==, 3);

  load = g_list_model_get_item (model, 1);
  press (window, GDK_KEY_Left, 0);
  g_assert_cmpuint (cg_row_item_get_position (parse), ==, 1);
  g_assert_cmpuint (cg_row_item_get_position (load), ==, CG_NONE);
  sort_by_name (window);
  g_assert_cmpstr (splices->str, ==, "1-0+2 1-2+0 ");
  g_assert_cmpuint (cg_row_item_get_position (parse), ==, 1);
  g_assert_cmpuint (cg_row_item_get_row (parse)->row, ==,
                    cg_row_model_get_row (CG_ROW_MODEL (model), 1)->row);
  g_assert_true (get_row (window, 1) == parse_widget);

  /* An item outlives even its window. */
  cg_drive_close (window);
  row = cg_row_item_get_row (load);
  cg_assert_matches (cg_row_set_dup_name (row->rows, row->row), "load");
}

static void
test_cells_show_their_rows (void)
{
  CgWindow *window = open_small ();

  sort_by_name (window);
  cg_assert_matches (cg_cell_dup_text (cg_drive_get_cell (get_row (window, 0), 0)), "draw");
  cg_assert_matches (cg_cell_dup_text (cg_drive_get_cell (get_row (window, 0), 1)), "20");
  gtk_test_accessible_assert_property (cg_drive_get_cell (get_row (window, 0), 1),
                                       GTK_ACCESSIBLE_PROPERTY_LABEL, "20");
  gtk_test_accessible_assert_property (get_row (window, 0), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       "draw, 20 (19.0%), level 1");
  cg_drive_close (window);
}

/* One sign for each row: "-" if a screen reader is told that it is open, "+" if closed, and "." if
 * it is told neither. */
static char *
dump_expanded_states (CgWindow *window)
{
  g_autoptr (GPtrArray) rows = cg_drive_list_rows (window, 0);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    {
      g_autofree char *unless_open =
          gtk_test_accessible_has_state (rows->pdata[i], GTK_ACCESSIBLE_STATE_EXPANDED)
              ? gtk_test_accessible_check_state (rows->pdata[i], GTK_ACCESSIBLE_STATE_EXPANDED,
                                                 TRUE)
              : g_strdup ("undefined");

      g_string_append_c (text, unless_open == NULL                  ? '-'
                               : g_str_equal (unless_open, "false") ? '+'
                                                                    : '.');
    }
  return g_string_free (text, FALSE);
}

static void
test_expanded_state (void)
{
  CgWindow *window = open_small ();

  cg_assert_matches (dump_expanded_states (window), "+++.");
  press (window, GDK_KEY_Right, 0);
  cg_assert_matches (dump_expanded_states (window), "-++++.");
  sort_by_name (window);
  assert_rows (window, "draw\nidle\nparse\nread*<\n load\n save\n");
  cg_assert_matches (dump_expanded_states (window), "+.+-++");
  press (window, GDK_KEY_Left, 0);
  cg_assert_matches (dump_expanded_states (window), "+.++");
  cg_drive_close (window);
}

static void
test_multi_selection_is_kept (void)
{
  CgWindow *window = open_small ();

  press (window, GDK_KEY_Down, 0);
  press (window, GDK_KEY_Down, GDK_SHIFT_MASK);
  assert_rows (window, "read\nparse*\ndraw*<\nidle\n");
  click_arrow (window, 0);
  assert_rows (window, "read<\n load\n save\nparse*\ndraw*\nidle\n");
  sort_by_name (window);
  assert_rows (window, "draw*\nidle\nparse*\nread<\n load\n save\n");
  press (window, GDK_KEY_asterisk, 0);
  assert_rows (window, "draw*\nidle\nparse*\nread<\n load\n  main\n save\n");
  press (window, GDK_KEY_Left, 0);
  assert_rows (window, "draw*\nidle\nparse*\nread<\n");
  press (window, GDK_KEY_c, GDK_CONTROL_MASK);
  cg_assert_clipboard (window, "Function\t*\ndraw\t20 (19.0%)\t20\nparse\t30 (28.6%)\t30\n");

  /* A search drops the rows that it hides from the selection. */
  cg_search_model_set_text (cg_window_get_models (window)->search, "^(parse|idle)$", TRUE);
  cg_drive_settle ();
  assert_rows (window, "idle<\nparse*\n");
  cg_drive_close (window);
}

/* main is a caller three times over, and only one of its rows is selected. */
static void
test_selection_goes_by_path (void)
{
  CgWindow *window = open_small ();

  click_arrow (window, 2);
  click_arrow (window, 1);
  cg_drive_select_row (window, 2);
  press (window, GDK_KEY_Down, GDK_SHIFT_MASK);
  assert_rows (window, "read\nparse\n main*\ndraw*<\n main\nidle\n");
  sort_by_name (window);
  assert_rows (window, "draw*<\n main\nidle\nparse\n main*\nread\n");

  /* The row that hides the current one takes its place. */
  click_arrow (window, 3);
  assert_rows (window, "draw*\n main\nidle\nparse*<\nread\n");
  cg_assert_selection (window, "parse");
  cg_drive_close (window);
}

static void
test_keys_act_on_the_focused_row (void)
{
  CgWindow *window = open_small ();

  press (window, GDK_KEY_Down, GDK_CONTROL_MASK);
  press (window, GDK_KEY_Right, 0);
  assert_rows (window, "read*\nparse<\n main\ndraw\nidle\n");
  press (window, GDK_KEY_Right, 0);
  press (window, GDK_KEY_Down, 0);
  assert_rows (window, "read\nparse\n main\ndraw*<\nidle\n");

  /* Both the arrow and the range start from where the row is after the sort. */
  sort_by_name (window);
  press (window, GDK_KEY_Down, GDK_SHIFT_MASK);
  assert_rows (window, "draw*\nidle*<\nparse\n main\nread\n");
  press (window, GDK_KEY_Return, 0);
  cg_assert_selection (window, "idle");
  cg_drive_close (window);
}

static void
test_long_table_keeps_its_cursor (void)
{
  CgWindow *window = open_fan (3000);

  press (window, GDK_KEY_Down, 0);
  cg_assert_matches (dup_focused_name (window), "f3000");
  sort_by_name (window);
  cg_assert_matches (dup_focused_name (window), "f3000");
  press (window, GDK_KEY_Up, 0);
  cg_assert_matches (dup_focused_name (window), "f2999");
  sort_by_name (window);
  press (window, GDK_KEY_Up, 0);
  cg_assert_matches (dup_focused_name (window), "f3000");
  cg_assert_selection (window, "f3000");

  press (window, GDK_KEY_Left, 0);
  press (window, GDK_KEY_Left, 0);
  press (window, GDK_KEY_Up, GDK_SHIFT_MASK);
  assert_rows (window, "tail*<\nmain*\n");
  cg_drive_close (window);
}

/* The rows of a long list reach GTK in steps, during which the rows after them are not listed. */
static void
test_selection_below_a_long_opening (void)
{
  CgWindow *window = open_fan (3000);

  press (window, GDK_KEY_Left, 0);
  press (window, GDK_KEY_Down, 0);
  click_arrow (window, 0);
  cg_assert_matches (dup_focused_name (window), "main");
  press (window, GDK_KEY_c, GDK_CONTROL_MASK);
  cg_assert_clipboard (window, "Function\t*\ntail\t1 (<0.1%)\t1\n");
  press (window, GDK_KEY_Left, 0);
  assert_rows (window, "main<\ntail*\n");
  cg_drive_close (window);
}

/* A job's result arrives through the main loop, so everything between two settles overlaps. */
static void
test_overlapping_openings (void)
{
  CgWindow *window = open_small ();

  press_quickly (window, GDK_KEY_Right, 0);
  press_quickly (window, GDK_KEY_Down, 0);
  press_quickly (window, GDK_KEY_Right, 0);
  press_quickly (window, GDK_KEY_Down, 0);
  press_quickly (window, GDK_KEY_Right, 0);
  press (window, GDK_KEY_Left, 0);
  assert_rows (window, "read\n load\n save\nparse\n main\ndraw*<\nidle\n");

  /* The row is hidden before its children arrive. */
  cg_drive_select_row (window, 1);
  press_quickly (window, GDK_KEY_Right, 0);
  press_quickly (window, GDK_KEY_Up, 0);
  press (window, GDK_KEY_Left, 0);
  assert_rows (window, "read*<\nparse\n main\ndraw\nidle\n");
  cg_drive_close (window);
}

static void
test_keys_during_a_sort (void)
{
  CgWindow *window = open_small ();

  press_quickly (window, GDK_KEY_Right, 0);
  sort_by_name (window);
  assert_rows (window, "draw\nidle\nparse\nread*<\n load\n save\n");

  start_sorting_by_name (window);
  press_quickly (window, GDK_KEY_Left, 0);
  press_quickly (window, GDK_KEY_Up, 0);
  press_quickly (window, GDK_KEY_Right, 0);
  press (window, GDK_KEY_Up, GDK_SHIFT_MASK);
  assert_rows (window, "read\nparse*\n main\nidle*<\ndraw\n");
  cg_assert_selection (window, "parse");

  /* The window may close with jobs of both kinds on their way. */
  start_sorting_by_name (window);
  press_quickly (window, GDK_KEY_Down, 0);
  press_quickly (window, GDK_KEY_Right, 0);
  cg_drive_close (window);
}

static GtkWidget *
open_menu (CgWindow *window, gpointer widget)
{
  cg_drive_key (widget, GDK_KEY_Menu, 0);
  return cg_drive_find (window, GTK_TYPE_POPOVER_MENU, 0);
}

static void
test_menu_of_a_group (void)
{
  CgWindow *window = open_page ("modules.callgrind", two_modules, "win.tab(3)");
  GtkWidget *menu;

  cg_drive_select_row (window, 0);
  cg_assert_selection (window, "main");
  gtk_drop_down_set_selected (
      cg_drive_find (cg_drive_find (window, CG_TYPE_CALLS_PAGE, 0), GTK_TYPE_DROP_DOWN, 0),
      CG_GROUP_MODULE);
  cg_drive_settle ();
  sort_by_name (window);
  press (window, GDK_KEY_Down, 0);
  sort_by_name (window);
  assert_rows (window, "libz.so*<\napp\n main\n");

  menu = open_menu (window, cg_drive_get_view (window, 0));
  g_assert_null (cg_drive_find_label (menu, "Show In"));
  g_assert_null (cg_drive_find_label (menu, "Copy Stack"));
  cg_drive_press (menu, "Copy Name");
  cg_assert_clipboard (window, "libz.so");
  cg_drive_close (window);
}

static void
test_menu_of_a_line (void)
{
  CgWindow *window = open_page ("lines.callgrind", two_modules, "win.tab(3)");
  GtkWidget *menu;

  cg_drive_select_row (window, 0);
  menu = open_menu (window, cg_drive_get_view (window, 3));
  g_assert_null (cg_drive_find_label (menu, "Open in Editor"));
  cg_drive_press (menu, "Copy Name");
  cg_assert_clipboard (window, "app.c:2");
  cg_drive_close (window);
}

static void
test_menu_is_for_the_focused_row (void)
{
  CgWindow *window = open_small ();

  press (window, GDK_KEY_Down, GDK_SHIFT_MASK);
  cg_drive_press (open_menu (window, cg_drive_get_view (window, 0)), "Copy Name");
  cg_assert_clipboard (window, "parse");
  cg_assert_matches (dump_rows (window), "read?\nparse?*\ndraw\nidle\n");
  cg_drive_close (window);
}

/* A bar of sizes and a thread's lane are no function, whatever was selected before. */
static void
test_menu_key_in_drawings (void)
{
  CgWindow *window = open_page (
      "calls.json", "[{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":9}]", "win.tab(1)");
  CgCanvas *chart;

  cg_assert_selection (window, "main");
  cg_drive_act (window, "win.show::sizes");
  g_assert_null (open_menu (window, cg_drive_find (window, CG_TYPE_CANVAS, 1)));

  cg_drive_act (window, "win.show::flame-chart");
  chart = cg_drive_find (window, CG_TYPE_CANVAS, 1);
  cg_drive_key (chart, GDK_KEY_Up, 0);
  g_assert_null (open_menu (window, chart));
  cg_drive_key (chart, GDK_KEY_Down, 0);
  cg_assert_shows (open_menu (window, chart), "Copy Stack");
  cg_drive_close (window);
}

static void
test_a_sort_ends_with_its_column (void)
{
  CgWindow *window = cg_window_test_open ("events", "events: A B\nfn=f\n1 9 1\nfn=g\n1 2 5\n");
  GtkColumnView *view;

  cg_drive_act (window, "win.show::bottom-up");
  view = cg_drive_get_view (window, 0);
  cg_drive_act (view, "table.column-metric-1");
  g_assert_true (gtk_widget_activate_action (
      GTK_WIDGET (view), "table.sort", "u",
      g_list_model_get_n_items (gtk_column_view_get_columns (view)) - 1));
  cg_drive_settle ();
  cg_assert_table (window, 0, "g 2\nf 9\n");
  cg_drive_act (view, "table.column-metric-1");
  cg_assert_table (window, 0, "f 9\ng 2\n");
  g_settings_reset (cg_settings_get (), "columns");
  cg_drive_close (window);
}

static void
test_a_row_in_view_is_picked_without_a_jump (void)
{
  CgWindow *window = open_fan (2000);
  GtkAdjustment *scroll =
      gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (cg_drive_get_view (window, 0)));
  double value;

  press (window, GDK_KEY_End, 0);
  for (guint i = 0; i < 20; i++)
    press (window, GDK_KEY_Page_Up, 0);
  value = gtk_adjustment_get_value (scroll);
  for (guint i = 0; i < 8; i++)
    {
      press (window, GDK_KEY_Down, 0);
      g_assert_cmpfloat_with_epsilon (gtk_adjustment_get_value (scroll), value, 2);
    }
  cg_drive_close (window);
}

static void
test_the_focus_returns_from_a_menu (void)
{
  CgWindow *window = open_fan (3);
  GtkPopover *menu;
  GtkWidget *row;

  press (window, GDK_KEY_Down, 0);
  row = gtk_root_get_focus (GTK_ROOT (window));
  press (window, GDK_KEY_Menu, 0);
  menu = cg_drive_find (window, GTK_TYPE_POPOVER_MENU, 0);
  /* Under a compositor without input devices, the menu has closed by itself. */
  if (menu != NULL)
    gtk_popover_popdown (menu);
  cg_drive_settle ();
  g_assert_true (gtk_root_get_focus (GTK_ROOT (window)) == row);
  cg_drive_close (window);
}

static void
test_a_search_goes_to_the_heaviest_hit (void)
{
  CgWindow *window = open_page ("hits", "main;a;hit 1\nmain;a 90\nmain;b;hit 20\n", "win.tab(2)");

  cg_search_model_set_text (cg_window_get_models (window)->search, "hit", FALSE);
  cg_drive_settle ();
  assert_rows (window, "main\n a\n  hit\n b\n  hit*<\n");
  cg_drive_close (window);
}

static void
test_the_selection_outlasts_its_path (void)
{
  CgWindow *window = open_page ("hidden", "main;std::sort;compare 5\n", "win.tab(2)");

  press (window, GDK_KEY_End, 0);
  cg_drive_act (window, "win.hide-system");
  assert_rows (window, "main\n compare*<\n");
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  /* This backend keeps what a screen reader would be told. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/table/items-follow-their-rows", test_items_follow_their_rows);
  g_test_add_func ("/table/cells-show-their-rows", test_cells_show_their_rows);
  g_test_add_func ("/table/expanded-state", test_expanded_state);
  g_test_add_func ("/table/multi-selection-is-kept", test_multi_selection_is_kept);
  g_test_add_func ("/table/selection-goes-by-path", test_selection_goes_by_path);
  g_test_add_func ("/table/keys-act-on-the-focused-row", test_keys_act_on_the_focused_row);
  g_test_add_func ("/table/long-table-keeps-its-cursor", test_long_table_keeps_its_cursor);
  g_test_add_func ("/table/selection-below-a-long-opening", test_selection_below_a_long_opening);
  g_test_add_func ("/table/overlapping-openings", test_overlapping_openings);
  g_test_add_func ("/table/keys-during-a-sort", test_keys_during_a_sort);
  g_test_add_func ("/table/menu-of-a-group", test_menu_of_a_group);
  g_test_add_func ("/table/menu-of-a-line", test_menu_of_a_line);
  g_test_add_func ("/table/menu-is-for-the-focused-row", test_menu_is_for_the_focused_row);
  g_test_add_func ("/table/menu-key-in-drawings", test_menu_key_in_drawings);
  g_test_add_func ("/table/a-sort-ends-with-its-column", test_a_sort_ends_with_its_column);
  g_test_add_func ("/table/a-row-in-view-is-picked-without-a-jump",
                   test_a_row_in_view_is_picked_without_a_jump);
  g_test_add_func ("/table/the-focus-returns-from-a-menu", test_the_focus_returns_from_a_menu);
  g_test_add_func ("/table/a-search-goes-to-the-heaviest-hit",
                   test_a_search_goes_to_the_heaviest_hit);
  g_test_add_func ("/table/the-selection-outlasts-its-path", test_the_selection_outlasts_its_path);
  return g_test_run ();
}
