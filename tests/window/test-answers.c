/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the window shows stays true while files, sides and filters change under it. */

#include "analysis/source/cg-source-file.h"
#include "app/state/cg-settings.h"
#include "app/widgets/cg-notice-bar.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "window/cg-window-test.h"

#include <glib/gstdio.h>
#include <utime.h>

/* A sample of `perf script`: main calls one function of a module. */
#define SAMPLE(thread, period, function, module)                                                   \
  thread " 1.000: " period " cycles:\n\t10 " function " (" module ")\n\t20 main (/app)\n\n"

#define assert_hides(top, pattern) g_assert_null (cg_drive_find_label (top, pattern))

static gint64
get_total (CgWindow *window)
{
  const CgModels *models = cg_window_get_models (window);

  return cg_aggregate_get_total (cg_document_get_aggregate (models->document), CG_NET,
                                 cg_navigation_get_metric (models->navigation));
}

static void
rewrite_and_reload (CgWindow *window, const char *name, const char *text)
{
  g_free (cg_window_test_write (name, text));
  cg_drive_act (window, "win.reload");
}

static void
filter_row (CgWindow *window, guint position, const char *action)
{
  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_select_row (window, position);
  cg_drive_act (window, action);
}

static void
set_age (const char *path, time_t seconds)
{
  time_t then = time (NULL) - seconds;

  g_assert_cmpint (g_utime (path, &(struct utimbuf){ then, then }), ==, 0);
}

/* Filters */

static void
test_filters_spare_namesakes_in_other_modules (void)
{
  CgWindow *window =
      cg_window_test_open ("modules.txt", SAMPLE ("app 7", "30", "init", "/a.so")
                                              SAMPLE ("app 7", "5", "init", "/b.so"));

  cg_drive_act (window, "win.metric::cycles");
  filter_row (window, 1, "win.filter-function::focus");
  g_assert_cmpint (get_total (window), ==, 5);
  cg_drive_act (window, "win.clear-filters");
  filter_row (window, 0, "win.filter-function::exclude");
  g_assert_cmpint (get_total (window), ==, 5);

  /* The next build lies elsewhere, and its functions come in another order. */
  rewrite_and_reload (window, "modules.txt",
                      SAMPLE ("app 8", "7", "init", "/new/b.so")
                          SAMPLE ("app 8", "40", "init", "/new/a.so"));
  g_assert_cmpint (get_total (window), ==, 7);
  cg_assert_shows (window, "14.9% of total");
  assert_hides (window, "*matches nothing*");

  rewrite_and_reload (window, "modules.txt", SAMPLE ("app 9", "9", "init", "/b.so"));
  g_assert_cmpint (get_total (window), ==, 9);
  cg_assert_shows (window, "The filter “Exclude: init” matches nothing in this profile");
  cg_drive_act (window, "win.remove-filter(uint32 0)");
  assert_hides (window, "*matches nothing*");
  cg_drive_close (window);
}

#define NODE(id, url, line)                                                                        \
  "{\"id\":" id ",\"callFrame\":{\"functionName\":\"run\",\"url\":\"" url                          \
  "\",\"lineNumber\":" line ",\"columnNumber\":0}}"

static void
test_filters_spare_namesakes_in_one_file (void)
{
  CgWindow *window = cg_window_test_open (
      "script.cpuprofile",
      "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,3,4]}"
      "," NODE ("2", "a.js", "1") "," NODE ("3", "a.js", "9") "," NODE (
          "4", "b.js", "1") "],\"startTime\":0,\"endTime\":70,\"samples\":[2,2,2,3,3,4],"
                            "\"timeDeltas\":[10,10,10,10,10,10]}");

  cg_drive_act (window, "win.metric::samples");
  filter_row (window, 1, "win.filter-function::exclude");
  g_assert_cmpint (get_total (window), ==, 4);
  filter_row (window, 1, "win.filter-function::exclude");
  g_assert_cmpint (get_total (window), ==, 3);
  cg_drive_act (window, "win.reload");
  g_assert_cmpint (get_total (window), ==, 3);
  cg_drive_close (window);
}

static void
test_filters_follow_both_sides (void)
{
  g_autofree char *before =
      cg_window_test_write ("sides-before.txt", SAMPLE ("app 7", "10", "kept", "/old/lib.so.1")
                                                    SAMPLE ("app 7", "20", "gone", "/old/lib.so.1")
                                                        SAMPLE ("app 7", "70", "own", "/app"));
  g_autofree char *after =
      cg_window_test_write ("sides-after.txt", SAMPLE ("app 8", "330", "kept", "/new/lib.so.2")
                                                   SAMPLE ("app 8", "70", "own", "/app"));
  CgWindow *window = cg_drive_open (after, before);

  cg_drive_act (window, "win.metric::cycles");
  filter_row (window, 0, "win.filter-function::focus");
  cg_drive_act (window, "win.side::before");
  cg_assert_shows (window, "10.0% of total");
  cg_drive_act (window, "win.side::after");
  cg_assert_shows (window, "82.5% of total");
  cg_drive_act (window, "win.swap");
  g_assert_cmpint (get_total (window), ==, 10 - 330);
  cg_assert_selection (window, "kept");

  cg_drive_act (window, "win.clear-filters");
  filter_row (window, 0, "win.filter-module::focus");
  g_assert_cmpint (get_total (window), ==, 30 - 330);
  cg_drive_act (window, "win.swap");
  g_assert_cmpint (get_total (window), ==, 330 - 30);
  cg_drive_close (window);
}

/* Reloading */

static void
test_reload_removes_only_what_cannot_apply (void)
{
  CgWindow *window = cg_window_test_open (
      "threads.txt", SAMPLE ("pool 7", "10", "a", "/app") SAMPLE ("pool 8", "20", "b", "/app")
                         SAMPLE ("disk 9", "40", "b", "/app"));

  cg_drive_act (window, "win.metric::cycles");
  filter_row (window, 0, "win.filter-function::focus");
  cg_drive_press (window, "All Threads");
  cg_drive_press (window, "pool (8)");
  cg_drive_press (window, "disk (9)");
  g_assert_cmpint (get_total (window), ==, 60);

  /* The thread with a name of its own is found again; the one of the pool cannot be. */
  rewrite_and_reload (window, "threads.txt",
                      SAMPLE ("pool 17", "1", "b", "/app") SAMPLE ("disk 19", "2", "a", "/app")
                          SAMPLE ("disk 19", "4", "b", "/app"));
  g_assert_cmpint (get_total (window), ==, 4);
  cg_assert_shows (window, "The filter “Thread *8” no longer applies, and was removed");

  cg_navigation_set_range (cg_window_get_models (window)->navigation, (CgRange){ 0, 5 });
  cg_drive_settle ();
  rewrite_and_reload (window, "threads.txt", "events: Ir\nob=/app\nfn=a\n1 3\nfn=b\n1 5\n");
  g_assert_cmpint (get_total (window), ==, 5);
  cg_assert_shows (window, "*“Thread disk” no longer applies*\n*time range*");
  cg_drive_close (window);
}

static void
test_reload_after_a_failure (void)
{
  g_autofree char *path = cg_window_test_write ("late.folded", "");
  CgWindow *window = cg_drive_new_window ();

  cg_window_open (window, CG_PATHS (path), NULL);
  cg_drive_settle ();
  cg_assert_shows (window, "Cannot Open the Profile");
  g_free (cg_window_test_write ("late.folded", "main;a 3\nmain;b 2\n"));
  cg_drive_press (window, "Reload");
  filter_row (window, 0, "win.filter-function::exclude");
  cg_assert_table (window, 0, "b 2\n");

  rewrite_and_reload (window, "late.folded", "");
  cg_assert_shows (window, "Cannot Open the Profile");
  rewrite_and_reload (window, "late.folded", "main;b 7\nmain;a 9\n");
  cg_assert_table (window, 0, "b 7\n");
  cg_drive_close (window);
}

/* Comparing */

static void
test_older_file_is_the_base (void)
{
  g_autofree char *slow = cg_window_test_write ("slow.folded", "main;a 10\n");
  g_autofree char *fixed = cg_window_test_write ("fixed.folded", "main;a 4\n");

  set_age (slow, 100);
  for (guint opens_slow = 0; opens_slow < 2; opens_slow++)
    {
      CgWindow *window = cg_drive_open (opens_slow ? slow : fixed, NULL);

      cg_drive_act (window, "win.compare");
      cg_drive_choose (opens_slow ? fixed : slow);
      cg_assert_shows (window, "Before: slow.folded");
      g_assert_cmpint (get_total (window), ==, -6);
      if (opens_slow)
        {
          rewrite_and_reload (window, "slow.folded", "main;a 20\n");
          g_assert_cmpint (get_total (window), ==, -16);
        }
      cg_drive_close (window);
    }
}

static void
open_source_from_summary (CgWindow *window, const char *card, const char *function)
{
  GtkWidget *view;

  cg_drive_press (window, card);
  cg_drive_press (window, function);
  cg_drive_act (window, "win.show-in::source");
  view = cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 0);
  g_assert_cmpint (gtk_widget_get_height (view), >, 100);
}

/* GTK warns of a widget that is drawn before it has a place, which ends the test. */
static void
test_source_of_a_comparison (void)
{
  CgWindow *window = cg_drive_new_window ();

  cg_drive_settle ();
  cg_drive_act (window, "win.open-example");
  for (guint round = 0; round < 2; round++)
    {
      open_source_from_summary (window, "Allocations", "split_words");
      cg_drive_act (window, "win.side::before");
      cg_drive_act (window, "win.side::difference");
      cg_drive_act (window, "win.tab(0)");
      open_source_from_summary (window, "Leaked", "cache_preview");
      cg_drive_act (window, "win.clear-filters");
      cg_drive_act (window, "win.tab(0)");
    }
  cg_drive_close (window);
}

/* Source files */

static void
assert_source (const CgProfile *profile, const char *const *folders, const char *pattern)
{
  g_auto (GStrv) paths =
      cg_source_file_list (profile, "main.c", &(CgCodeSearch){ (GStrv) folders });

  cg_assert_matches (g_strdup (paths[0] ?: "none"), pattern);
}

static CgProfile *
load_bare_names (const char *name, const char *module)
{
  g_autofree char *text = g_strdup_printf ("events: Ir\nob=%s\nfl=main.c\nfn=f\n1 5\n", module);
  g_autofree char *path = cg_window_test_write (name, text);

  return cg_test_load_file (path);
}

static void
test_source_is_the_profiles_own (void)
{
  static const char *const none[] = { NULL };
  g_autofree char *start = g_get_current_dir ();
  g_autofree char *other = cg_test_scratch_path ("other");
  g_autofree char *program = cg_test_scratch_path ("other/build/app");
  g_autofree char *located = cg_test_scratch_path ("other/main.c");
  g_autofree char *recorded = NULL;
  g_auto (GStrv) folders = g_new0 (char *, 3);
  g_autoptr (CgProfile) beside = NULL;
  g_autoptr (CgProfile) alone = NULL;
  g_autoptr (CgProfile) stranger = NULL;
  g_autoptr (CgProfile) built_here = NULL;

  g_free (cg_test_run ("mkdir", "own", "other", "alone", "stranger", NULL));
  g_free (cg_window_test_write ("own/main.c", "own\n"));
  g_free (cg_window_test_write ("other/main.c", "other\n"));
  beside = load_bare_names ("own/profile", program);
  alone = load_bare_names ("alone/profile", "/opt/app");
  stranger = load_bare_names ("stranger/profile", "/opt/app");
  built_here = load_bare_names ("alone/built-here", program);

  g_assert_cmpint (g_chdir (other), ==, 0);
  assert_source (beside, none, "*/own/main.c");
  assert_source (beside, CG_PATHS ("", other), "*/own/main.c");
  assert_source (alone, none, "none");
  assert_source (built_here, none, "*/other/main.c");
  g_assert_cmpint (g_chdir (start), ==, 0);

  /* A file that was located for one profile is not shown for another. */
  recorded = cg_source_file_anchor (alone, "main.c");
  cg_source_file_derive_folders (recorded, located, &folders[0], &folders[1]);
  assert_source (alone, (const char *const *) folders, "*/other/main.c");
  assert_source (stranger, (const char *const *) folders, "none");
}

/* Notices and lists */

static void
test_warning_of_a_range (void)
{
  g_autoptr (GString) text = g_string_new ("v 10400 3\ns 4 main\ni 10 1 1\nt 1 0\na 10 1\n");
  CgWindow *window;

  /* So many ticks are kept in coarser steps. */
  for (guint tick = 1; tick <= 600000; tick++)
    g_string_append_printf (text, "+ 0\nc %x\n", tick * 10);
  g_string_append (text, "\n# strings: 1\n# ips: 1\n");
  window = cg_window_test_open ("long.txt", text->str);
  assert_hides (window, "*kept in steps*");

  cg_navigation_set_range (cg_window_get_models (window)->navigation,
                           (CgRange){ 1000001, 900000001 });
  cg_drive_settle ();
  cg_assert_shows (window, "*kept in steps*");
  cg_drive_act (window, "win.clear-range");
  assert_hides (window, "*kept in steps*");

  /* Once it is closed, it does not come back with every new range. */
  cg_drive_act (window, "win.back");
  cg_notice_bar_dismiss (cg_drive_find (window, CG_TYPE_NOTICE_BAR, 0));
  cg_navigation_set_range (cg_window_get_models (window)->navigation,
                           (CgRange){ 2000001, 900000001 });
  cg_drive_settle ();
  assert_hides (window, "*kept in steps*");
  cg_drive_close (window);
}

static void
test_every_thread_can_be_chosen (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  GtkWidget *popover;
  GtkEditable *search;
  CgWindow *window;

  for (guint thread = 1; thread <= 1000; thread++)
    g_string_append_printf (text, SAMPLE ("pool %u", "%u", "work", "/app"), 5000 + thread, thread);
  window = cg_window_test_open ("many.txt", text->str);
  cg_drive_act (window, "win.metric::cycles");
  cg_drive_press (window, "All Threads");
  popover = cg_drive_find (window, GTK_TYPE_POPOVER, 0);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (
                        gtk_list_view_get_model (cg_drive_find (popover, GTK_TYPE_LIST_VIEW, 0)))),
                    ==, 1 + 1000);

  search = cg_drive_find (popover, GTK_TYPE_SEARCH_ENTRY, 0);
  gtk_editable_set_text (search, "5003");
  g_signal_emit_by_name (search, "search-changed");
  cg_drive_settle ();
  cg_drive_press (popover, "pool (5003)");
  g_assert_cmpint (get_total (window), ==, 3);
  cg_drive_close (window);
}

static void
test_line_break_in_the_command (void)
{
  CgWindow *window =
      cg_window_test_open ("tab.out", "cmd: sh -c\tone\rtwo\nevents: Ir\nfn=f\n1 5\n");

  cg_assert_shows (window, "sh -c one two");
  cg_document_tell (cg_window_get_models (window)->document, "%s", "first\nsecond");
  cg_drive_settle ();
  cg_assert_shows (window, "first second");
  cg_drive_close (window);
}

/* Arguments */

static char *
print_recent (void)
{
  g_autoptr (GVariant) recent = g_settings_get_value (cg_settings_get (), "recent-files");

  return g_variant_print (recent, FALSE);
}

static void
test_recent_files_keep_no_arguments (void)
{
  g_autofree char *path =
      cg_window_test_write ("secret.out", "cmd: ./server --token=SECRET\nevents: Ir\nfn=f\n1 5\n");
  CgWindow *window;

  /* As version 1 of the settings stored them. */
  g_settings_reset (cg_settings_get (), "version");
  g_settings_set_value (
      cg_settings_get (), "recent-files",
      g_variant_new_parsed ("[('file:///a', '/bin/a --key SECRET', 'DHAT', @x 1),"
                            " ('file:///b', 'env KEY=SECRET b\u240aSECRET', 'F', 2),"
                            " ('file:///c', '', 'pprof', 3)]"));
  window = cg_drive_new_window ();
  cg_drive_settle ();
  cg_assert_matches (print_recent (), "[('file:///a', 'a', 'DHAT', 1), ('file:///b', 'b', 'F', 2), "
                                      "('file:///c', '', 'pprof', 3)]");
  cg_drive_press (window, "Clear");
  cg_assert_matches (print_recent (), "[]");
  assert_hides (window, "Recent");

  cg_window_open (window, CG_PATHS (path), NULL);
  cg_drive_settle ();
  cg_assert_matches (print_recent (), "[('file:///*/secret.out', 'server', 'Callgrind', *)]");
  adw_split_button_popup (cg_drive_find (window, ADW_TYPE_SPLIT_BUTTON, 0));
  cg_drive_settle ();
  cg_drive_press (window, "Clear Recent Files");
  cg_assert_matches (print_recent (), "[]");
  cg_drive_close (window);
}

static GBytes *
draw_with_command (const char *command, const char *page)
{
  g_autofree char *text = g_strdup_printf (
      "cmd: %s\nevents: Ir\nfn=main\n1 5\ncfn=f\ncalls=1 1\n1 9\nfn=f\n1 9\n", command);
  CgWindow *window = cg_window_test_open ("drawn.out", text);
  GBytes *picture;

  cg_drive_act (window, page);
  picture = cg_canvas_render_png (cg_drive_find (window, CG_TYPE_CANVAS, 0));
  cg_drive_close (window);
  return picture;
}

static void
test_pictures_show_no_arguments (void)
{
  static const char *const pages[] = { "win.show::flame-graph", "win.show::call-graph" };

  for (guint i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      g_autoptr (GBytes) plain = draw_with_command ("server", pages[i]);
      g_autoptr (GBytes) secret = draw_with_command ("server --token=SECRET", pages[i]);

      g_assert_true (g_bytes_equal (plain, secret));
    }
}

static void
test_removed_function_keeps_its_lines (void)
{
  g_autofree char *after = cg_window_test_write ("kept.out", "events: Ir\nfl=a.c\nfn=kept\n3 10\n");
  g_autofree char *before =
      cg_window_test_write ("gone.out", "events: Ir\nfl=a.c\nfn=kept\n3 10\nfn=gone\n7 900\n");
  CgWindow *window = cg_drive_open (after, before);

  cg_drive_act (window, "win.show::caller-callee");
  cg_drive_select_row (window, 0);
  cg_assert_selection (window, "gone");
  cg_assert_shows (window, "Lines");
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/answers/filters-spare-namesakes-in-other-modules",
                   test_filters_spare_namesakes_in_other_modules);
  g_test_add_func ("/answers/filters-spare-namesakes-in-one-file",
                   test_filters_spare_namesakes_in_one_file);
  g_test_add_func ("/answers/filters-follow-both-sides", test_filters_follow_both_sides);
  g_test_add_func ("/answers/reload-removes-only-what-cannot-apply",
                   test_reload_removes_only_what_cannot_apply);
  g_test_add_func ("/answers/reload-after-a-failure", test_reload_after_a_failure);
  g_test_add_func ("/answers/older-file-is-the-base", test_older_file_is_the_base);
  g_test_add_func ("/answers/source-of-a-comparison", test_source_of_a_comparison);
  g_test_add_func ("/answers/source-is-the-profiles-own", test_source_is_the_profiles_own);
  g_test_add_func ("/answers/removed-function-keeps-its-lines",
                   test_removed_function_keeps_its_lines);
  g_test_add_func ("/answers/warning-of-a-range", test_warning_of_a_range);
  g_test_add_func ("/answers/every-thread-can-be-chosen", test_every_thread_can_be_chosen);
  g_test_add_func ("/answers/line-break-in-the-command", test_line_break_in_the_command);
  g_test_add_func ("/answers/recent-files-keep-no-arguments", test_recent_files_keep_no_arguments);
  g_test_add_func ("/answers/pictures-show-no-arguments", test_pictures_show_no_arguments);
  return g_test_run ();
}
