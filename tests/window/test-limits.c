/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The window on very deep stacks, over many loads, and when memory runs out. */

#include "app/views/pages/cg-pages.h"
#include "window/cg-window-test.h"

#include <malloc.h>
#include <sys/resource.h>

#define DEPTH 100000

/* One stack of functions that all differ, which allocates 100 bytes. */
static char *
write_deep_heap (void)
{
  g_autoptr (GString) text = g_string_new ("v 10400 3\nX deep\nI 1000 100\ns 4 deep\ns 6 deep.c\n");

  for (guint i = 1; i <= DEPTH; i++)
    g_string_append_printf (text, "s 7 f%06u\ni %x 1 %x 2 1\nt %x %x\n", i, i, i + 2, i, i - 1);
  g_string_append_printf (text, "a 64 %x\n+ 0\nc a\n", DEPTH);
  return cg_window_test_write ("deep.txt", text->str);
}

/* Three functions that call each other round and round. */
static char *
write_deep_calls (void)
{
  g_autoptr (GString) text = g_string_new ("[");

  for (guint i = 0; i < DEPTH; i++)
    g_string_append_printf (text, "{\"ph\":\"X\",\"name\":\"f%u\",\"ts\":%u,\"dur\":%u}%c", i % 3,
                            i, 2 * (DEPTH - i), i + 1 < DEPTH ? ',' : ']');
  return cg_window_test_write ("deep.json", text->str);
}

static guint
count_rows (CgWindow *window)
{
  return g_list_model_get_n_items (
      G_LIST_MODEL (gtk_column_view_get_model (cg_drive_get_view (window, 0))));
}

/* Selects the innermost call in Top-Down, and takes that to every page but @missing. */
static void
visit_every_page (CgWindow *window, const char *innermost, CgPage missing)
{
  CgModels *models = cg_window_get_models (window);
  g_auto (CgIds) path = { 0 };

  for (CgRowSet *rows = cg_row_set_ref (cg_document_get_rows (models->document, CG_STAGE_TOP_DOWN));
       rows != NULL;)
    {
      g_autoptr (CgRowSet) level = rows;

      cg_vec_push (&path, level->functions[0]);
      rows = level->flags[0] & CG_ROW_HAS_CHILDREN ? cg_row_set_expand (level, 0) : NULL;
    }
  g_assert (path.data != NULL);
  cg_navigation_select (models->navigation, cg_vec_last (&path), &path, CG_TOP_DOWN);
  cg_drive_act (window, "win.show::top-down");
  g_assert_cmpuint (count_rows (window), ==, DEPTH);
  cg_drive_select_row (window, DEPTH - 1);
  g_assert_cmpuint (cg_navigation_get_selection (models->navigation)->path.len, ==, DEPTH);
  cg_window_open_timeline (window, TRUE);

  for (CgPage page = 0; page < CG_N_PAGES; page++)
    {
      g_autofree char *caption = g_strconcat (innermost, ", *", NULL);

      cg_navigation_show (models->navigation, page);
      cg_drive_settle ();
      g_assert_true (cg_navigation_get_page (models->navigation) == page || page == missing);
      cg_assert_selection (window, innermost);
      if (page == CG_PAGE_CALL_GRAPH || page == CG_PAGE_FLAME_GRAPH
          || page == CG_PAGE_FLAME_BOTTOM_UP)
        cg_assert_shows (window, caption);
    }
}

static void
test_deep_stack (void)
{
  g_autofree char *path = write_deep_heap ();
  CgWindow *window = cg_drive_open (path, NULL);
  CgModels *models = cg_window_get_models (window);

  visit_every_page (window, "f100000", CG_PAGE_FLAME_CHART);
  cg_navigation_select (models->navigation,
                        cg_navigation_get_selection (models->navigation)->path.data[0], NULL,
                        CG_TOP_DOWN);
  cg_drive_settle ();
  cg_assert_selection (window, "f000001");
  cg_drive_act (window, "win.show::bottom-up");
  g_assert_cmpuint (count_rows (window), ==, DEPTH);
  cg_drive_close (window);
}

static void
test_deep_recursion (void)
{
  g_autofree char *path = write_deep_calls ();
  CgWindow *window = cg_drive_open (path, NULL);

  visit_every_page (window, "f0", CG_PAGE_SOURCE);
  cg_drive_act (window, "win.show-call::shortest");
  cg_assert_shows (window, "f0, 2.00*µs long, at 100*ms");
  cg_drive_close (window);
}

static char *
write_functions (guint n)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < n; i++)
    g_string_append_printf (text, "m;f%u 1\n", i);
  return cg_window_test_write ("functions.folded", text->str);
}

#ifdef CG_COUNTS_LEAKS
size_t __sanitizer_get_current_allocated_bytes (void);
#define get_bytes_in_use() ((gint64) __sanitizer_get_current_allocated_bytes ())
#else
#define get_bytes_in_use() ((gint64) (mallinfo2 ().uordblks + mallinfo2 ().hblkhd))
#endif

static void
reload (CgWindow *window, guint n_times)
{
  for (guint i = 0; i < n_times; i++)
    {
      gtk_widget_activate_action (GTK_WIDGET (window), "win.tab", "i", i % CG_N_TABS);
      cg_drive_act (window, "win.reload");
    }
}

/* A load takes more than the megabyte that twenty may leave. */
static void
test_memory_returns_to_its_level (void)
{
  g_autofree char *path = write_functions (10000);
  gint64 empty = get_bytes_in_use ();
  CgWindow *window = cg_drive_open (path, NULL);
  gint64 level;

  g_assert_cmpint (get_bytes_in_use () - empty, >, 1 << 20);
  reload (window, CG_N_TABS);
  level = get_bytes_in_use ();
  reload (window, 20);
  g_test_message ("20 loads added %" G_GINT64_FORMAT " bytes", get_bytes_in_use () - level);
  g_assert_cmpint (get_bytes_in_use () - level, <, 1 << 20);
  cg_drive_close (window);
}

static void
test_hidden_pages_let_go (void)
{
  const gint64 size = 32 << 20;
  g_autofree char *command = g_strnfill (size, 'x');
  g_autofree char *text =
      g_strconcat ("v 10400 3\nX ", command,
                   "\nI 1000 100\ns 1 f\ns 3 f.c\ni 1 1 1 2 1\nt 1 0\na 64 1\n+ 0\nc a\n", NULL);
  g_autofree char *small = cg_window_test_write ("small.folded", "a;b 2\n");
  gint64 empty = get_bytes_in_use ();
  CgWindow *window = cg_window_test_open ("large.txt", text);

  for (CgPage page = CG_N_PAGES; page-- > 0;)
    {
      cg_navigation_show (cg_window_get_models (window)->navigation, page);
      cg_drive_settle ();
    }
  g_assert_cmpint (get_bytes_in_use () - empty, >, size);
  cg_window_open (window, CG_PATHS (small), NULL);
  cg_drive_settle ();
  g_assert_cmpint (get_bytes_in_use () - empty, <, size);
  cg_drive_close (window);
}

static void
test_memory_runs_out (void)
{
  g_autofree char *large = write_functions (2000000);
  g_autofree char *status = NULL;
  CgWindow *window = cg_window_test_open ("small.folded", "a;b 2\n");
  struct rlimit usual;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  g_assert_cmpint (getrlimit (RLIMIT_DATA, &usual), ==, 0);
  g_assert_cmpint (
      setrlimit (
          RLIMIT_DATA,
          &(struct rlimit){
              (g_ascii_strtoull (strstr (status, "VmData:") + strlen ("VmData:"), NULL, 10) << 10)
                  + (200 << 20),
              usual.rlim_max }),
      ==, 0);
  cg_window_open (window, CG_PATHS (large), NULL);
  cg_drive_settle ();
  cg_assert_shows (window, "*not enough memory*");
  cg_drive_press (window, "Back");
  cg_drive_act (window, "win.show::bottom-up");
  cg_assert_table (window, 0, "b 2\n");
  g_assert_cmpint (setrlimit (RLIMIT_DATA, &usual), ==, 0);
  cg_drive_close (window);
}

int
main (int argc, char **argv)
{
  cg_window_test_init (&argc, &argv);
  g_test_add_func ("/limits/memory-runs-out", test_memory_runs_out);
  g_test_add_func ("/limits/memory-returns-to-its-level", test_memory_returns_to_its_level);
  g_test_add_func ("/limits/hidden-pages-let-go", test_hidden_pages_let_go);
  g_test_add_func ("/limits/deep-stack", test_deep_stack);
  g_test_add_func ("/limits/deep-recursion", test_deep_recursion);
  return g_test_run ();
}
