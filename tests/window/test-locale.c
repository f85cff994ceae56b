/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The window in German, which has a decimal comma, and laid out from right to left. */

#include "app/state/cg-installation.h"
#include "app/views/calls/cg-calls-page.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "window/cg-window-test.h"

#define FOLDER "meine Läufe 測試"

/* 1,234,567 ns in größe, and then twice that in main. */
static const char trace[] = "[{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":3703.701},{\"ph\":"
                            "\"X\",\"name\":\"größe\",\"ts\":0,\"dur\":1234.567}]";

static void
test_labels_and_separators (void)
{
  CgWindow *window =
      cg_window_test_open (FOLDER "/Zählung 1.folded", "main;größe 1234567\nmain 2469134\n");

  cg_assert_shows (window, "Übersicht");
  cg_assert_shows (window, "*: größte Funktionen");
  cg_assert_shows (window, "Zählung 1.folded");
  cg_assert_shows (window, "3.703.701");
  cg_assert_shows (window, "33,3*%");

  /* Graphviz reads and writes decimal points. */
  cg_drive_act (window, "win.show::call-graph");
  cg_drive_key (cg_drive_find (window, CG_TYPE_CANVAS, 0), GDK_KEY_Down, 0);
  cg_assert_shows (window, "größe, 1.234.567 (33,3*%)");
  cg_drive_close (window);
}

static void
test_typed_times_and_exports (void)
{
  g_autofree char *path = cg_test_scratch_path (FOLDER "/Tabelle für Excel.csv");
  CgWindow *window = cg_window_test_open (FOLDER "/Spur.json", trace);
  const CgModels *models = cg_window_get_models (window);
  char *csv = NULL;
  GtkWindow *dialog;

  cg_assert_shows (window, "3,70*ms");
  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_act (window, "win.export");
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Exportieren*…");
  cg_drive_choose (path);
  g_assert_true (g_file_get_contents (path, &csv, NULL, NULL));
  cg_assert_matches (csv, "id,parent,name,*,größe,*,1234567,*");

  cg_drive_act (window, "win.edit-range");
  dialog = cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG);
  gtk_editable_set_text (cg_drive_find (dialog, ADW_TYPE_ENTRY_ROW, 0), "0.5ms");
  gtk_editable_set_text (cg_drive_find (dialog, ADW_TYPE_ENTRY_ROW, 1), "1,5 ms");
  cg_drive_press (dialog, "Anwenden");
  g_assert_cmpint (cg_navigation_get_range (models->navigation).from, ==, 500000);
  g_assert_cmpint (cg_navigation_get_range (models->navigation).until, ==, 1500000);
  cg_drive_act (window, "win.edit-range");
  g_assert_cmpstr (gtk_editable_get_text (cg_drive_find (
                       cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), ADW_TYPE_ENTRY_ROW, 0)),
                   ==, "0,5ms");
  cg_drive_close (window);
}

/* Groups the functions in the @grouping-th way, and returns the table as CSV. */
static char *
export_groups (CgWindow *window, guint grouping)
{
  g_autofree char *name = g_strdup_printf ("Gruppen %u.csv", grouping);
  g_autofree char *path = cg_test_scratch_path (name);
  char *csv = NULL;

  gtk_drop_down_set_selected (
      cg_drive_find (cg_drive_find (window, CG_TYPE_CALLS_PAGE, 0), GTK_TYPE_DROP_DOWN, 0),
      grouping);
  cg_drive_settle ();
  cg_drive_act (window, "win.export");
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Exportieren*…");
  cg_drive_choose (path);
  g_assert_true (g_file_get_contents (path, &csv, NULL, NULL));
  return csv;
}

static void
test_csv_is_not_translated (void)
{
  CgWindow *window = cg_window_test_open ("Gruppen.folded", "a;b;a 3\n");

  cg_drive_act (window, "win.show::caller-callee");
  cg_assert_matches (export_groups (window, 1), "*\n0,,Unknown Module,*");
  cg_assert_table (window, 0, "Unbekanntes Modul 3\n*");
  cg_assert_matches (export_groups (window, 2), "*\n0,,Unknown File,*");
  cg_assert_matches (export_groups (window, 3), "*\n0,,No Class,*");
  cg_assert_matches (export_groups (window, 4), "*\n0,,Cycle: ? and 1 more,*");
  cg_assert_table (window, 0, "Zyklus: *");
  cg_drive_close (window);
}

static int
get_x (GtkWidget *label, const char *part)
{
  const char *text = gtk_label_get_text (GTK_LABEL (label));
  PangoRectangle place;

  pango_layout_index_to_pos (gtk_label_get_layout (GTK_LABEL (label)), strstr (text, part) - text,
                             &place);
  return place.x;
}

static void
test_figures_keep_their_order (void)
{
  g_autofree char *before = cg_window_test_write ("before.folded", "a 70\n");
  g_autofree char *after = cg_window_test_write ("after.folded", "a 50\n");
  CgWindow *window = cg_drive_new_window ();
  GtkWidget *label;

  gtk_widget_set_default_direction (GTK_TEXT_DIR_RTL);
  cg_window_open (window, CG_PATHS (after), CG_PATHS (before));
  cg_drive_settle ();
  label = cg_drive_find_label (window, "*70 → 50*");
  g_assert_cmpint (get_x (label, "70"), <, get_x (label, "50"));
  label = cg_drive_find_label (window, "*−20");
  g_assert_cmpint (get_x (label, "−"), <, get_x (label, "20"));
  cg_drive_close (window);
  gtk_widget_set_default_direction (GTK_TEXT_DIR_LTR);
}

int
main (int argc, char **argv)
{
  g_autofree char *locales = cg_test_scratch_path (".");
  g_autofree char *folder = cg_test_scratch_path (FOLDER);

  g_mkdir_with_parents (folder, 0700);
  g_free (cg_test_run ("localedef", "--no-archive", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8",
                       NULL));
  g_setenv ("LOCPATH", locales, TRUE);
  g_setenv ("LC_ALL", "de_DE.UTF-8", TRUE);
  g_unsetenv ("LANGUAGE");
  cg_installation_set_locale ();

  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/locale/labels-and-separators", test_labels_and_separators);
  g_test_add_func ("/locale/typed-times-and-exports", test_typed_times_and_exports);
  g_test_add_func ("/locale/csv-is-not-translated", test_csv_is_not_translated);
  g_test_add_func ("/locale/figures-keep-their-order", test_figures_keep_their_order);
  return g_test_run ();
}
