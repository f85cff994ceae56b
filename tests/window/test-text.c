/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text from a profile stays text. Markup that does not parse makes GTK warn, which ends the test;
 * markup that does would be missing from the label. */

#include "app/state/cg-settings.h"
#include "app/widgets/table/cg-cell.h"
#include "app/window/cg-editor.h"
#include "window/cg-window-test.h"

#define NAME "=<b>a_b</b>&amp;%s<"
#define METRIC "@<i>x_y&"
#define SOURCE "-$(touch hit) <u>`x`;%l&.c"

static const char profile[] =
    "cmd: <s>run</s> & _x\nevent: Ev : " METRIC "\nevents: Ev Two\nob=+<tt>lib\nfl=" SOURCE
    "\nfn=" NAME "\n2 30 1\nfl=<b>gone&.c\nfn=other\n1 5 1\n";

static CgWindow *
open_profile (void)
{
  g_free (cg_window_test_write (SOURCE, "one\n<b>two\n"));
  return cg_window_test_open ("<b>my_run&.out", profile);
}

static void
assert_tooltip (GtkWidget *widget, const char *pattern)
{
  g_autoptr (GtkTooltip) tooltip = g_object_new (GTK_TYPE_TOOLTIP, NULL);
  gboolean has_tooltip = FALSE;

  g_signal_emit_by_name (widget, "query-tooltip", 1, 1, FALSE, tooltip, &has_tooltip);
  g_assert_true (has_tooltip);
  if (pattern != NULL)
    cg_assert_matches (g_strdup (gtk_widget_get_tooltip_text (widget)), pattern);
}

static void
test_labels_and_tooltips (void)
{
  CgWindow *window = open_profile ();

  g_settings_set_boolean (cg_settings_get (), "full-names", TRUE);
  cg_drive_settle ();
  cg_assert_shows (window, "<s>run</s> & _x");
  cg_assert_shows (window, METRIC ": Top Functions");
  assert_tooltip (
      gtk_widget_get_ancestor (cg_drive_find_label (window, NAME), GTK_TYPE_LIST_BOX_ROW), NAME);
  cg_drive_press (window, "File Details");
  cg_assert_shows (window, "*/<b>my_run&.out");

  cg_drive_act (window, "win.show::caller-callee");
  cg_assert_shows (window, NAME);
  cg_assert_shows (window, METRIC);
  cg_assert_shows (window, SOURCE ":2 · +<tt>lib");
  assert_tooltip (cg_drive_find (window, CG_TYPE_CELL, 0), NULL);
  cg_drive_act (window, "win.show::call-graph");
  cg_assert_shows (window, NAME ", 30 *");
  cg_drive_act (window, "win.show::flame-graph");
  cg_assert_shows (window, NAME ", 30 *");
  g_settings_reset (cg_settings_get (), "full-names");
  cg_drive_close (window);
}

static void
open_submenu (CgWindow *window, const char *title)
{
  GtkWidget *menu;

  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_Menu, 0);
  menu = cg_drive_find (window, GTK_TYPE_POPOVER_MENU, 0);
  cg_drive_press (menu, title);
  cg_assert_shows (menu, METRIC);
  gtk_popover_popdown (GTK_POPOVER (menu));
}

static void
test_menus_have_no_stray_mnemonics (void)
{
  CgWindow *window = open_profile ();
  AdwSplitButton *open = cg_drive_find (window, ADW_TYPE_SPLIT_BUTTON, 0);

  cg_drive_act (window, "win.show::bottom-up");
  open_submenu (window, "Sort By");
  open_submenu (window, "Columns");
  adw_split_button_popup (open);
  cg_drive_settle ();
  cg_assert_shows (open, "<b>my_run&.out");
  cg_drive_close (window);
}

static void
test_toasts_and_copies (void)
{
  CgWindow *window = open_profile ();

  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_key (cg_drive_get_view (window, 0), GDK_KEY_c, GDK_CONTROL_MASK);
  cg_assert_clipboard (window,
                       "Function\tModule\t " METRIC "\t*\n " NAME "\t +<tt>lib\t30 (85.7%)\t*");
  cg_drive_select_row (window, 1);
  cg_drive_act (window, "win.open-in-editor");
  cg_assert_shows (window, "“<b>gone&.c” was not found*");
  cg_document_tell (cg_window_get_models (window)->document, "%s", "bad \xff byte\nand a break");
  cg_drive_settle ();
  cg_assert_shows (window, "bad � byte?and a break");
  cg_drive_close (window);
}

static void
test_editor_gets_words_and_no_shell (void)
{
  g_autofree char *record = cg_test_scratch_path ("words");
  g_autofree char *script = cg_window_test_write (
      "editor", "printf '[%s]' \"$@\" >\"$0.new\" && mv \"$0.new\" \"${0%/*}/words\"\n");
  g_autofree char *command = g_strdup_printf ("sh '%s' --goto '%%f:%%l'", script);
  g_auto (GStrv) appended = cg_editor_make_arguments ("vi +%l", "/a b/%l.c", 7, NULL);
  CgWindow *window = open_profile ();
  char *words = NULL;

  g_assert_cmpstrv (appended, CG_PATHS ("vi", "+7", "/a b/%l.c"));
  g_settings_set_string (cg_settings_get (), "editor", command);
  cg_drive_act (window, "win.show::source");
  cg_drive_act (window, "win.open-in-editor");
  for (guint i = 0; i < 300 && !g_file_get_contents (record, &words, NULL, NULL); i++)
    cg_drive_settle ();
  g_assert_nonnull (words);
  cg_assert_matches (words, "[--goto][/*/" SOURCE ":2]");
  g_settings_reset (cg_settings_get (), "editor");
  cg_drive_close (window);
}

static void
test_endless_texts_are_cut (void)
{
  g_autofree char *endless = g_strnfill (1 << 20, 'x');
  g_autofree char *text =
      g_strdup_printf ("cmd: %s\nevent: Ev : %s\nevents: Ev\nob=%s\nfl=%s\nfn=%s\n1 5\n", endless,
                       endless, endless, endless, endless);
  CgWindow *window = cg_window_test_open ("endless.out", text);
  GtkLabel *label;

  cg_drive_press (window, "File Details");
  for (CgPage page = 0; page < CG_N_PAGES; page++)
    {
      cg_navigation_show (cg_window_get_models (window)->navigation, page);
      cg_drive_settle ();
      cg_assert_shows (window, "xxx*…*");
      for (guint i = 0; (label = cg_drive_find (window, GTK_TYPE_LABEL, i)) != NULL; i++)
        g_assert_cmpuint (strlen (gtk_label_get_text (label)), <, 3000);
    }
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/text/labels-and-tooltips", test_labels_and_tooltips);
  g_test_add_func ("/text/menus-have-no-stray-mnemonics", test_menus_have_no_stray_mnemonics);
  g_test_add_func ("/text/toasts-and-copies", test_toasts_and_copies);
  g_test_add_func ("/text/editor-gets-words-and-no-shell", test_editor_gets_words_and_no_shell);
  g_test_add_func ("/text/endless-texts-are-cut", test_endless_texts_are_cut);
  return g_test_run ();
}
