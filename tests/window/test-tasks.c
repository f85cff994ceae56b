/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each task of the guide, in at most three actions from the opened file, on real recordings of
 * programs/faults.c. */

#include "app/state/cg-settings.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "window/cg-window-test.h"

static void
compile (const char *name, const char *option)
{
  g_autofree char *source = cg_test_source_path ("window/programs/faults.c");

  g_free (cg_test_run ("cc", "-O0", "-gdwarf-4", option, source, "-o", name, NULL));
}

static char *
record_heap (const char *name, const char *option)
{
  g_autofree char *file = g_strconcat (name, ".zst", NULL);
  g_autofree char *program = g_strconcat ("./", name, NULL);
  char *path = cg_test_scratch_path (file);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      compile (name, option);
      /* heaptrack opens its viewer afterwards, unless Qt cannot start. */
      g_free (cg_test_run ("env", "QT_QPA_PLATFORM=none", "heaptrack", "-o", name, program, NULL));
    }
  return path;
}

static char *
record_instructions (void)
{
  char *path = cg_test_scratch_path ("faults.callgrind");

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    {
      compile ("counted", "-g");
      g_free (cg_test_run ("valgrind", "-q", "--tool=callgrind", "--separate-recs=1",
                           "--callgrind-out-file=faults.callgrind", "./counted", NULL));
    }
  return path;
}

static char *
record_calls (void)
{
  g_autofree char *json = NULL;

  compile ("traced", "-pg");
  g_free (cg_test_run ("uftrace", "record", "--no-event", "--no-libcall", "-d", "traced.data",
                       "./traced", NULL));
  json = cg_test_run ("uftrace", "dump", "--chrome", "-d", "traced.data", NULL);
  return cg_window_test_write ("faults.json", json);
}

static CgWindow *
open_taken (char *taken_path)
{
  g_autofree char *path = taken_path;

  return cg_drive_open (path, NULL);
}

/* The first row of the summary's list with this title. */
static void
press_first_of (CgWindow *window, const char *title)
{
  GtkWidget *list = gtk_widget_get_next_sibling (cg_drive_find_label (window, title));

  cg_drive_press (list, "*");
}

static GtkTextBuffer *
get_source (CgWindow *window)
{
  return gtk_text_view_get_buffer (cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 0));
}

static void
assert_source_line (CgWindow *window, int offset, const char *part)
{
  g_autofree char *text = NULL;
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_mark (get_source (window), &start,
                                    gtk_text_buffer_get_insert (get_source (window)));
  gtk_text_iter_forward_lines (&start, offset);
  end = start;
  gtk_text_iter_forward_line (&end);
  text = gtk_text_iter_get_text (&start, &end);
  if (strstr (text, part) == NULL)
    g_assert_cmpstr (text, ==, part);
}

static void
test_find_a_leak_and_its_line (void)
{
  CgWindow *window = open_taken (record_heap ("faults", "-g"));

  press_first_of (window, "Leaked: Top Functions");
  cg_assert_selection (window, "forget_buffer");
  cg_assert_table (window, 3, "*faults.c:* 50000\n");
  cg_drive_press (window, "Code");
  assert_source_line (window, 0, "the leak");
  cg_drive_close (window);
}

static void
test_find_who_holds_the_peak (void)
{
  CgWindow *window = open_taken (record_heap ("faults", "-g"));

  press_first_of (window, "Peak: Top Functions");
  cg_assert_selection (window, "hold_peak");
  cg_assert_table (window, 1, "main 4000000\n");
  cg_drive_close (window);
}

static void
test_find_the_temporaries_of_a_range (void)
{
  CgWindow *window = open_taken (record_heap ("faults", "-g"));
  const CgProfile *profile =
      cg_document_get_profile_set (cg_window_get_models (window)->document)->profiles[CG_AFTER];
  const CgHeap *heap = profile->heaps->pdata[0];
  CgCanvas *strip = cg_drive_find (window, CG_TYPE_CANVAS, 0);
  gpointer drag = cg_drive_get_controller (strip, GTK_TYPE_GESTURE_DRAG);
  double width = gtk_widget_get_width (GTK_WIDGET (strip));
  gsize last = heap->ticks.len - 1;

  /* The drag ends in the long wait before the late temporaries, however slow the machine is. */
  while (cg_heap_get_entries (heap, last, last + 1).end
             - cg_heap_get_entries (heap, last, last + 1).at
         == 0)
    last--;
  g_signal_emit_by_name (
      drag, "drag-end", width * (heap->ticks.data[last].time - 150000000) / profile->duration, 0.0);
  cg_drive_settle ();
  press_first_of (window, "Temporary: Top Functions");
  cg_assert_selection (window, "churn_early");
  cg_assert_table (window, 1, "main 9000\n");
  g_assert_cmpint (
      cg_aggregate_get_total (cg_document_get_aggregate (cg_window_get_models (window)->document),
                              CG_AFTER,
                              cg_navigation_get_metric (cg_window_get_models (window)->navigation)),
      ==, 9000 + 1 + 1000);
  cg_drive_close (window);
}

static void
test_find_the_slowest_call_in_the_chart (void)
{
  CgWindow *window = open_taken (record_calls ());
  const CgViewState *view_state;

  cg_drive_press (window, "wait_for_reply");
  cg_drive_press (window, "Go to Longest Call");
  view_state = cg_navigation_get_view_state (cg_window_get_models (window)->navigation);
  g_assert_cmpint (view_state->page, ==, CG_PAGE_FLAME_CHART);
  g_assert_cmpint (view_state->call_time, ==,
                   cg_row_set_get_stats (
                       cg_navigation_get_details (cg_window_get_models (window)->navigation)->rows,
                       cg_navigation_get_details (cg_window_get_models (window)->navigation)->row,
                       CG_AFTER)
                       ->longest.start);
  g_assert_cmpint (cg_row_set_get_stats (
                       cg_navigation_get_details (cg_window_get_models (window)->navigation)->rows,
                       cg_navigation_get_details (cg_window_get_models (window)->navigation)->row,
                       CG_AFTER)
                       ->duration.max,
                   >=, 300000000);
  cg_assert_shows (window, "wait_for_reply, *s long, at *");
  cg_drive_close (window);
}

static void
test_find_a_hot_functions_callers (void)
{
  CgWindow *window = open_taken (record_instructions ());

  press_first_of (window, "*: Top Functions");
  cg_assert_selection (window, "hash_block");
  cg_assert_table (window, 1, "parse_item *\nmain *\n");
  cg_drive_close (window);
}

static void
test_cycle_source_and_graph (void)
{
  CgWindow *window = open_taken (record_instructions ());
  GtkTextView *text_view;

  press_first_of (window, "*: Top Functions");
  g_signal_emit_by_name (cg_drive_get_view (window, 1), "activate", 0);
  cg_drive_settle ();
  cg_drive_press (window, "Show Cycle");
  cg_assert_table (window, 0, "Cycle: parse_item and 1 more *");
  cg_assert_table (window, 1, "main *\n");
  cg_assert_table (window, 2, "hash_block *\n");
  cg_assert_table (window, 3, "parse_item *\nparse_list *\n");

  cg_drive_press (window, "Code");
  text_view = cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 0);
  assert_source_line (window, 0, "hash_block (400000)");
  assert_source_line (window, 1, "hash_block, 6 calls");
  cg_drive_key (text_view, GDK_KEY_Return, 0);
  assert_source_line (window, 1, "if (depth > 0)");

  cg_drive_press (window, "Graph");
  cg_assert_shows (window, "parse_item, *%)");
  cg_drive_key (cg_drive_find (window, CG_TYPE_CANVAS, 0), GDK_KEY_Down, 0);
  g_assert_null (cg_drive_find_label (window, "parse_item, *%)"));
  cg_drive_press (window, "Top-Down");
  cg_assert_shows (window, "Estimated");
  cg_drive_close (window);
}

static void
test_moved_source_and_sibling_dumps (void)
{
  g_autofree char *second = cg_window_test_write (
      "callgrind.out.7", "pid: 7\ncmd: x\npart: 2\nevents: Ir\nfl=/gone/src/x.c\nfn=f\n2 30\n");
  g_autofree char *source = cg_window_test_write ("x.c", "one\r\ntwo\r\n");
  CgWindow *window;

  g_free (cg_window_test_write (
      "callgrind.out.7.1", "pid: 7\ncmd: x\npart: 1\nevents: Ir\nfl=/gone/src/x.c\nfn=f\n2 5\n"));
  window = cg_drive_open (second, NULL);
  cg_drive_press (window, "Add All");
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "f 35\n");
  cg_drive_act (window, "win.show::source");
  cg_drive_press (window, "Locate File…");
  cg_drive_choose (source);
  assert_source_line (window, 0, "two");

  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_press (window, "All Parts");
  cg_assert_shows (window, "Largest in Ir");
  cg_drive_press (window, "Part 1");
  cg_assert_table (window, 0, "f 5\n");
  g_settings_reset (cg_settings_get (), "source-folders");

  g_free (cg_window_test_write ("callgrind.out.7", ""));
  cg_window_open (window, CG_PATHS (second), NULL);
  cg_drive_settle ();
  cg_drive_press (window, "Open the Dumps Beside It");
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "f 5\n");
  cg_drive_close (window);
}

/* A carriage return or a paragraph separator inside a line does not move the costs. */
static void
test_hot_line_is_on_screen (void)
{
  g_autoptr (GString) code = g_string_new ("one\rline\u2029only\n");
  CgWindow *window;
  GdkRectangle visible, line;
  GtkTextView *view;

  for (guint number = 2; number <= 400; number++)
    g_string_append_printf (code, "line %u;\n", number);
  g_free (cg_window_test_write ("long.c", code->str));
  window = cg_window_test_open ("long.out", "events: Ir\nfl=long.c\nfn=f\n1 5\n300 30\n");
  cg_drive_act (window, "win.show::source");
  assert_source_line (window, 0, "line 300;");
  view = cg_drive_find (window, GTK_TYPE_TEXT_VIEW, 0);
  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_cursor_locations (view, NULL, &line, NULL);
  g_assert_cmpint (line.y, >, visible.y);
  g_assert_cmpint (line.y, <, visible.y + visible.height);
  cg_drive_close (window);
}

static void
test_regression_in_a_renamed_build (void)
{
  g_autofree char *before = record_heap ("faults", "-g");
  g_autofree char *after = record_heap ("renamed", "-DINDEX_SIZE=3000");
  CgWindow *window = cg_drive_open (after, before);

  cg_drive_press (window, "Treat as One");
  cg_drive_press (window, "Allocations");
  press_first_of (window, "Allocations: Largest Increases");
  cg_assert_selection (window, "build_index");
  cg_assert_table (window, 0, "build_index 2000\nmain 2000\n");
  cg_drive_close (window);
}

/* A warning from GTK ends the test program. */
static void
test_every_page_of_every_kind (void)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  static const char *const expected[] = { "1111111110", "1011111110", "1111101111",
                                          "1011101111", "1011101110", "1011111110" };

  g_ptr_array_add (paths, record_heap ("faults", "-g"));
  g_ptr_array_add (paths, record_instructions ());
  g_ptr_array_add (paths, record_calls ());
  g_ptr_array_add (paths,
                   cg_window_test_write ("perf.txt",
                                         "app 7 1.000: 10 cycles:\n\t10 <b>&leaf (/app)\n\t20 main "
                                         "(/app)\n\napp 8 1.001: 10 cycles:\n\t20 main (/app)\n"));
  g_ptr_array_add (paths, cg_window_test_write ("stacks.folded", "a;b 2\na 1\n"));
  g_free (cg_test_run ("valgrind", "-q", "--tool=massif", "--massif-out-file=faults.massif",
                       "./counted", NULL));
  g_ptr_array_add (paths, cg_test_scratch_path ("faults.massif"));

  /* The first three come again, each compared with itself. */
  for (guint i = 0; i < G_N_ELEMENTS (expected) + 3; i++)
    {
      guint kind = i % G_N_ELEMENTS (expected);
      CgWindow *window = cg_drive_open (paths->pdata[kind], i != kind ? paths->pdata[kind] : NULL);
      CgModels *models = cg_window_get_models (window);

      adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                          i % 2 == 0 ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                     : ADW_COLOR_SCHEME_FORCE_DARK);
      cg_window_open_timeline (window, TRUE);
      for (CgPage page = 0; page < CG_N_PAGES; page++)
        {
          g_assert_cmpint (cg_navigation_has_page (models->navigation, page), ==,
                           expected[kind][page] == '1');
          cg_navigation_show (models->navigation, page);
          cg_drive_settle ();
          g_assert_true (cg_navigation_get_page (models->navigation) == page
                         || !cg_navigation_has_page (models->navigation, page));
        }
      cg_drive_close (window);
    }
}

static void
test_locate_binaries_keeps_the_place (void)
{
  g_autofree char *folder = cg_test_scratch_path ("moved");
  g_autofree char *path = cg_test_scratch_path ("spin.data");
  g_autofree char *verdict = cg_test_run (
      "sh", "-ec",
      "cc -o spin \"$CG_TEST_SOURCES/formats/perf-data/programs/spin.c\"; mkdir moved; if perf "
      "record -N -e cpu-clock:u -o spin.data ./spin >&2; then echo recorded; fi; mv spin moved",
      NULL);
  CgWindow *window;

  if (verdict[0] == '\0')
    {
      g_test_skip ("perf is not installed, or the kernel does not let it record");
      return;
    }
  window = cg_drive_open (path, NULL);
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "[spin] *");
  cg_drive_act (window, "win.locate-binaries");
  cg_drive_choose (folder);
  cg_assert_table (window, 0, "spin *");
  cg_drive_act (window, "win.reload");
  cg_assert_table (window, 0, "spin *");
  cg_drive_close (window);
}

static void
test_runs_are_asked_about_and_one_is_left_out (void)
{
  g_autofree char *base = cg_window_test_write ("base", "f 1000\n");
  g_autofree char *usual = cg_window_test_write ("usual", "f 500\n");
  g_autofree char *odd = cg_window_test_write ("odd", "f 900\n");
  CgWindow *window = cg_drive_new_window ();

  cg_window_open (window, CG_PATHS (usual, usual, odd, usual), CG_PATHS (base, base));
  cg_drive_settle ();
  cg_drive_press (cg_drive_find_dialog (ADW_TYPE_MESSAGE_DIALOG), "Repeated Runs");
  cg_assert_shows (window, "*odd is far from the other runs: 900 against their 500");
  cg_drive_press (window, "Leave It Out");
  cg_assert_shows (window, "Faster by 50%, 3 runs against 2");
  g_assert_null (cg_drive_find_label (window, "*far from*"));
  cg_drive_act (window, "win.show::bottom-up");
  cg_drive_select_row (window, 0);
  cg_assert_shows (window, "Each run");
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/tasks/find-a-leak-and-its-line", test_find_a_leak_and_its_line);
  g_test_add_func ("/tasks/find-who-holds-the-peak", test_find_who_holds_the_peak);
  g_test_add_func ("/tasks/find-the-temporaries-of-a-range", test_find_the_temporaries_of_a_range);
  g_test_add_func ("/tasks/find-the-slowest-call-in-the-chart",
                   test_find_the_slowest_call_in_the_chart);
  g_test_add_func ("/tasks/find-a-hot-functions-callers", test_find_a_hot_functions_callers);
  g_test_add_func ("/tasks/cycle-source-and-graph", test_cycle_source_and_graph);
  g_test_add_func ("/tasks/moved-source-and-sibling-dumps", test_moved_source_and_sibling_dumps);
  g_test_add_func ("/tasks/hot-line-is-on-screen", test_hot_line_is_on_screen);
  g_test_add_func ("/tasks/regression-in-a-renamed-build", test_regression_in_a_renamed_build);
  g_test_add_func ("/tasks/every-page-of-every-kind", test_every_page_of_every_kind);
  g_test_add_func ("/tasks/locate-binaries-keeps-the-place", test_locate_binaries_keeps_the_place);
  g_test_add_func ("/tasks/runs-are-asked-about-and-one-is-left-out",
                   test_runs_are_asked_about_and_one_is_left_out);
  return g_test_run ();
}
