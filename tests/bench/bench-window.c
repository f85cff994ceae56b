/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Times the real window on a profile, and prints "NAME VALUE" lines.
 *
 * usage: bench-window FILE [BASE]
 *
 * It goes through every page. A stall is the main thread's CPU time between two polls. */

#include "app/state/cg-settings.h"
#include "app/widgets/drawing/cg-canvas.h"
#include "window/cg-drive.h"

#include <time.h>
#include <unistd.h>

#define N_FRAMES 30

static double last_poll;
static double longest_stall;

static double
get_cpu_ms (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static int
timing_poll (GPollFD *fds, guint n_fds, int timeout)
{
  int result;

  longest_stall = MAX (longest_stall, get_cpu_ms () - last_poll);
  result = g_poll (fds, n_fds, timeout);
  last_poll = get_cpu_ms ();
  return result;
}

static void
report_stall (const char *name)
{
  cg_drive_settle ();
  g_print ("stall/%s %.1f\n", name, longest_stall);
  longest_stall = 0;
}

static void
wait_for_results (CgWindow *window)
{
  while (cg_document_get_pipeline (cg_window_get_models (window)->document) != NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpint (cg_document_get_status (cg_window_get_models (window)->document), ==,
                   CG_STATUS_READY);
}

static void
use_table (CgWindow *window, CgPage page)
{
  CgModels *models = cg_window_get_models (window);
  GtkColumnView *view;
  GtkAdjustment *scroll;

  cg_navigation_show (models->navigation, page);
  report_stall ("open-page");
  view = cg_table_get_column_view (cg_drive_find (window, CG_TYPE_TABLE, 0));
  scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view));
  gtk_selection_model_select_item (gtk_column_view_get_model (view), 0, TRUE);
  cg_drive_settle ();
  cg_drive_key (view, GDK_KEY_asterisk, 0);
  report_stall ("expand");
  cg_drive_key (view, GDK_KEY_Left, 0);
  report_stall ("collapse");
  cg_drive_key (view, GDK_KEY_Right, 0);
  report_stall ("expand");
  cg_drive_act (view, "table.sort(uint32 0)");
  report_stall ("sort");
  gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll));
  cg_drive_settle ();
  gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll) / 2);
  report_stall ("scroll");
  cg_search_model_set_text (models->search, "get", FALSE);
  cg_drive_settle ();
  cg_search_model_set_text (models->search, "", FALSE);
  report_stall ("search");
}

static int
compare_doubles (const void *a, const void *b)
{
  return CG_COMPARE (*(const double *) a, *(const double *) b);
}

/* The median CPU time from a step to its painted frame. */
static void
time_frames (CgWindow *window, const char *name, GtkWidget *canvas, gboolean zooms)
{
  double times[N_FRAMES];

  for (guint i = 0; i < N_FRAMES; i++)
    {
      double start = get_cpu_ms ();

      if (zooms)
        cg_view_command (GTK_WIDGET (window),
                         i % 20 < 14 ? CG_COMMAND_ZOOM_IN : CG_COMMAND_ZOOM_OUT);
      else
        cg_canvas_set_scroll (CG_CANVAS (canvas), GTK_ORIENTATION_VERTICAL, i * 10);
      gtk_widget_queue_draw (canvas);
      cg_drive_paint (window);
      times[i] = get_cpu_ms () - start;
    }
  qsort (times, N_FRAMES, sizeof *times, compare_doubles);
  g_print ("frame/%s %.1f\n", name, times[N_FRAMES / 2]);
  report_stall ("draw");
}

static void
time_query (CgWindow *window, const char *name, CgViewState *view_state)
{
  CgModels *models = cg_window_get_models (window);
  CgRowModel *model = cg_table_get_model (cg_drive_find (window, CG_TYPE_TABLE, 0));
  const CgOutline *old = cg_row_model_get_outline (model);
  gint64 start = g_get_monotonic_time ();

  cg_navigation_go (models->navigation, view_state);
  while (cg_row_model_get_outline (model) == old)
    g_main_context_iteration (NULL, TRUE);
  cg_drive_paint (window);
  g_print ("shown/%s %.1f\n", name, (g_get_monotonic_time () - start) / 1e3);
  cg_drive_settle ();
  cg_navigation_travel (models->navigation, FALSE);
  report_stall ("filter");
}

static void
use (CgWindow *window)
{
  CgModels *models = cg_window_get_models (window);
  gboolean has_times =
      cg_profile_has_times (cg_document_get_profile_set (models->document)->profiles[CG_AFTER]);
  CgViewState *view_state;

  report_stall ("load");
  use_table (window, CG_PAGE_TOP_DOWN);
  use_table (window, CG_PAGE_CALLS);
  use_table (window, CG_PAGE_BOTTOM_UP);
  if (has_times)
    {
      view_state = cg_navigation_edit (models->navigation);
      view_state->query->ranges[CG_AFTER] = (CgRange){
        cg_document_get_profile_set (models->document)->profiles[CG_AFTER]->duration / 4,
        cg_document_get_profile_set (models->document)->profiles[CG_AFTER]->duration / 4 * 3
      };
      time_query (window, "range", view_state);
      view_state = cg_navigation_edit (models->navigation);
      view_state->query->hides_system = TRUE;
      time_query (window, "filter", view_state);
    }

  cg_navigation_show (models->navigation, CG_PAGE_SOURCE);
  report_stall ("code");
  cg_navigation_show (models->navigation, CG_PAGE_CALL_GRAPH);
  report_stall ("call-graph");
  for (CgPage page = CG_PAGE_FLAME_GRAPH; page <= CG_PAGE_FLAME_CHART; page++)
    if (cg_navigation_has_page (models->navigation, page))
      {
        cg_navigation_show (models->navigation, page);
        report_stall ("open-page");
        time_frames (window, cg_page_get_name (page),
                     cg_drive_find (window, CG_TYPE_CANVAS, has_times),
                     page == CG_PAGE_FLAME_CHART);
      }
  if (has_times)
    {
      cg_navigation_show (models->navigation, CG_PAGE_SUMMARY);
      cg_window_open_timeline (window, TRUE);
      report_stall ("open-page");
      time_frames (window, "timeline", cg_drive_find (window, CG_TYPE_CANVAS, 0), FALSE);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (CgQuery) query = cg_query_new ();
  CgPipeline *pipeline;
  CgWindow *window;

  if (argc < 2)
    {
      g_printerr ("usage: bench-window FILE [BASE]\n");
      return EXIT_FAILURE;
    }
  /* In the order of the application's own start. */
  cg_settings_fill_query (query);
  pipeline = cg_pipeline_load (&(CgSources){ { (char *[]){ argv[1], NULL },
                                               argc > 2 ? (char *[]){ argv[2], NULL } : NULL } },
                               query);
  window = cg_drive_new_window_for (pipeline);
  cg_drive_paint (window);

  last_poll = get_cpu_ms ();
  g_main_context_set_poll_func (NULL, timing_poll);
  wait_for_results (window);
  cg_drive_paint (window);
  use (window);
  /* Without waiting for jobs that have yet to end. */
  _exit (EXIT_SUCCESS);
}
