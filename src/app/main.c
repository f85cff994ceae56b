/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-installation.h"
#include "app/state/cg-settings.h"
#include "app/window/cg-application.h"
#include "app/window/cg-quick-start.h"
#include "app/window/cg-window.h"
#include "base/cg-memory.h"

#define EXIT_USAGE 2

typedef struct
{
  CgSources sources;
  char *view;
  char *metric;
  gboolean are_runs;
  gboolean are_parts;
  gboolean are_series;
  gboolean shows_version;
  CgPipeline *pipeline;
} Startup;

static gboolean
parse (Startup *startup, GStrv *arguments, GError **error)
{
  const GOptionEntry entries[] = {
    { "base", 'b', 0, G_OPTION_ARG_FILENAME_ARRAY, &startup->sources.paths[CG_BEFORE],
      N_ ("Compare with this earlier profile"), N_ ("FILE") },
    { "runs", 0, 0, G_OPTION_ARG_NONE, &startup->are_runs,
      N_ ("Several files are repeated runs: show their mean, and tell change from noise") },
    { "sum", 0, 0, G_OPTION_ARG_NONE, &startup->are_parts,
      N_ ("Several files are parts of one run: add them up") },
    { "series", 0, 0, G_OPTION_ARG_NONE, &startup->are_series,
      N_ ("Several files are dumps of one process, one after another") },

    { "binaries", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &startup->sources.binaries.folders,
      N_ ("Look for the recorded programs and their debug files here too"), N_ ("FOLDER") },
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME, &startup->sources.binaries.sysroot,
      N_ ("Look for them below this copy of the recorded system"), N_ ("FOLDER") },
    { "sources", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &startup->sources.source_folders,
      N_ ("Look for source files here too"), N_ ("FOLDER") },
    { "view", 0, 0, G_OPTION_ARG_STRING, &startup->view, N_ ("The page to open"), N_ ("NAME") },
    { "metric", 'm', 0, G_OPTION_ARG_STRING, &startup->metric, N_ ("The metric to show"),
      N_ ("NAME") },
    { "version", 0, 0, G_OPTION_ARG_NONE, &startup->shows_version, N_ ("Show the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &startup->sources.paths[CG_AFTER] },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[FILE…]"));

  g_option_context_set_summary (context, _ ("Shows where a profile’s time or memory goes. Several "
                                            "FILEs are summed; - is standard input."));
  g_option_context_set_description (
      context, _ ("Pages: summary, sizes, bottom-up, top-down, caller-callee, source, call-graph, "
                  "flame-graph, flame-graph-bottom-up, flame-chart, timeline.\nFor scripts there "
                  "is callgrove-cli.\n"));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, arguments, error))
    return FALSE;
  if (startup->view != NULL && !g_str_equal (startup->view, "timeline")
      && cg_page_find (startup->view) == CG_N_PAGES)
    return cg_fail (error, CG_ERROR_USAGE, _ ("There is no page “%s”; --help lists them"),
                    startup->view);
  if (startup->sources.paths[CG_BEFORE] != NULL && startup->sources.paths[CG_AFTER] == NULL)
    return cg_fail (error, CG_ERROR_USAGE, _ ("--base needs a FILE to compare with"));
  return cg_sources_choose_kind (&startup->sources, startup->are_parts, startup->are_runs,
                                 startup->are_series, error);
}

/* Once the first aggregate has arrived, tells the user if it lacks the metric that --metric
 * names. */
static void
check_metric (CgDocument *document, CgChanges changes, const char *name)
{
  const CgAggregate *aggregate = cg_document_get_aggregate (document);
  g_autoptr (GError) error = NULL;

  if (aggregate == NULL)
    return;
  g_signal_handlers_disconnect_by_data (document, (gpointer) name);
  if (cg_metrics_choose (&aggregate->metrics, name, &error) == CG_NONE)
    cg_document_tell (document, "%s", error->message);
}

static void
on_activate (GtkApplication *application, Startup *startup)
{
  CgWindow *window = cg_window_new (application);
  CgModels *models = cg_window_get_models (window);
  CgViewState *view_state = cg_navigation_edit (models->navigation);

  if (g_strcmp0 (startup->view, "timeline") == 0)
    cg_window_open_timeline (window, TRUE);
  else if (startup->view != NULL)
    view_state->page = cg_page_find (startup->view);
  cg_view_state_set_metric (view_state, startup->metric);
  cg_navigation_shift (models->navigation, view_state);
  if (startup->view != NULL || startup->metric != NULL)
    cg_navigation_pin_view (models->navigation);
  if (startup->metric != NULL)
    g_signal_connect (models->document, "changed", G_CALLBACK (check_metric), startup->metric);
  if (startup->pipeline != NULL)
    cg_document_load (models->document, g_steal_pointer (&startup->pipeline));
  gtk_window_present (GTK_WINDOW (window));
}

int
main (int argc, char **argv)
{
  static Startup startup = { .sources.is_by_detail = TRUE };
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_autoptr (AdwApplication) application = NULL;
  g_autoptr (CgQuery) query = cg_query_new ();
  g_autoptr (GError) error = NULL;

  cg_quick_start_prepare ();
  cg_memory_adapt_to_limits ();
  cg_installation_set_locale ();
  if (!parse (&startup, &arguments, &error))
    {
      g_printerr ("callgrove: %s\n", error->message);
      return EXIT_USAGE;
    }
  if (startup.shows_version)
    {
      g_print ("callgrove " CG_VERSION "\n");
      return EXIT_SUCCESS;
    }

  /* GTK takes as long to start as most files take to read, so the reading starts first and runs
   * meanwhile. */
  gtk_disable_setlocale ();
  cg_settings_fill_query (query);
  if (startup.sources.paths[CG_AFTER] != NULL)
    startup.pipeline = cg_pipeline_load (&startup.sources, query);

  application = cg_application_new ();
  cg_quick_start_finish ();
  g_signal_connect (application, "activate", G_CALLBACK (on_activate), &startup);
  return g_application_run (G_APPLICATION (application), 1, argv);
}
