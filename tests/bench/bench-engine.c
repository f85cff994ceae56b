/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Times the pipeline without a window.
 *
 * usage: bench-engine open|findings|cancel FILE [BASE]
 *
 * "open" prints the seconds and the peak MiB for a load and for what every page first shows.
 * "findings" prints the seconds and the peak MiB of a load, and what the findings add to each. The
 * load's memory includes that of the Summary's rankings.
 * "cancel" ends loads at even steps from their start to their end, and prints the longest wait, in
 * milliseconds, until all their work has stopped and their memory is free. */

#include "analysis/findings/cg-footnotes.h"
#include "analysis/findings/cg-summary.h"
#include "analysis/layout/cg-chart.h"
#include "analysis/layout/cg-flame.h"
#include "analysis/layout/cg-histogram.h"
#include "analysis/layout/cg-timeline.h"
#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/cg-outline.h"
#include "jobs/cg-job.h"
#include "jobs/cg-pipeline.h"

#define N_CANCELS 20

static CgRowSet *results[CG_N_STAGES];

static void
keep_result (gpointer owner, CgStage stage, CgRowSet *rows, const GError *error)
{
  g_assert_no_error (error);
  results[stage] = cg_row_set_ref (rows);
}

static double
wait_for_jobs (gint64 start)
{
  while (cg_jobs_are_busy ())
    g_main_context_iteration (NULL, TRUE);
  return (g_get_monotonic_time () - start) / 1e6;
}

static void
make_pages (void)
{
  CgAggregate *aggregate = results[CG_STAGE_FUNCTIONS]->aggregate;
  guint metric = aggregate->metrics.preferred;
  CgOutlinePlan plan = { cg_order_by_cost (metric), .opens_heaviest = TRUE };

  cg_names_unref (cg_names_new (aggregate->profile_set, NULL, NULL));
  for (CgStage stage = 0; stage < CG_N_STAGES; stage++)
    cg_outline_free (cg_outline_new (results[stage], &plan, NULL));
  cg_summary_free (cg_summary_new (results[CG_STAGE_FUNCTIONS], metric, NULL));
  cg_footnotes_free (cg_footnotes_new (results[CG_STAGE_FUNCTIONS], metric));
  cg_flame_free (cg_flame_new (results[CG_STAGE_TOP_DOWN], metric, &(CgIds){ 0 }, 0.002, NULL));
  if (cg_timeline_is_possible (aggregate))
    cg_timeline_free (cg_timeline_new (aggregate, metric, CG_WHOLE_RANGE, NULL));
  if (cg_histogram_is_possible (aggregate))
    cg_histogram_free (cg_histogram_new (aggregate, 0, NULL));
  if (cg_chart_is_possible (aggregate->sides[0].profile))
    cg_chart_free (cg_chart_new (aggregate, NULL));
}

/* getrusage() would count the peak of the program that started this one. */
static double
get_peak_mebibytes (void)
{
  g_autofree char *status = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  return g_ascii_strtod (strstr (status, "VmHWM:") + strlen ("VmHWM:"), NULL) / 1024;
}

static void
time_open (const CgSources *sources, const CgQuery *query)
{
  gint64 start = g_get_monotonic_time ();
  CgPipeline *pipeline = cg_pipeline_load (sources, query);

  cg_pipeline_listen (pipeline, keep_result, NULL);
  wait_for_jobs (start);
  make_pages ();
  g_print ("%.4f %.1f\n", wait_for_jobs (start), get_peak_mebibytes ());
  cg_pipeline_end (pipeline);
}

static void
time_findings (const CgSources *sources, const CgQuery *query)
{
  gint64 start = g_get_monotonic_time ();
  CgPipeline *pipeline = cg_pipeline_load (sources, query);
  double seconds, mebibytes;

  cg_pipeline_listen (pipeline, keep_result, NULL);
  seconds = wait_for_jobs (start);
  cg_ranker_free (cg_ranker_new (results[CG_STAGE_FUNCTIONS]));
  mebibytes = get_peak_mebibytes ();
  start = g_get_monotonic_time ();
  cg_findings_free (cg_findings_new (results[CG_STAGE_FUNCTIONS]->aggregate, NULL));
  g_print ("%.4f %.1f %.4f %.1f\n", seconds, mebibytes, wait_for_jobs (start),
           get_peak_mebibytes () - mebibytes);
  cg_pipeline_end (pipeline);
}

static void
time_cancel (const CgSources *sources, const CgQuery *query)
{
  gint64 start = g_get_monotonic_time ();
  CgPipeline *pipeline = cg_pipeline_load (sources, query);
  double whole = wait_for_jobs (start);
  double longest = 0;

  cg_pipeline_end (pipeline);
  wait_for_jobs (start);
  for (guint i = 0; i < N_CANCELS; i++)
    {
      double wait;

      pipeline = cg_pipeline_load (sources, query);
      g_usleep (whole * 1e6 * (i + 0.5) / N_CANCELS);
      start = g_get_monotonic_time ();
      cg_pipeline_end (pipeline);
      wait = wait_for_jobs (start);
      g_debug ("at %.2f of %.2f s: %.0f ms", whole * (i + 0.5) / N_CANCELS, whole, wait * 1e3);
      longest = MAX (longest, wait);
    }
  g_print ("%.0f\n", longest * 1e3);
}

int
main (int argc, char **argv)
{
  g_autoptr (CgQuery) query = cg_query_new ();

  if (argc < 3)
    {
      g_printerr ("usage: bench-engine open|findings|cancel FILE [BASE]\n");
      return EXIT_FAILURE;
    }
  (g_str_equal (argv[1], "cancel") ? time_cancel
   : g_str_equal (argv[1], "findings")
       ? time_findings
       : time_open) (&(CgSources){ { (char *[]){ argv[2], NULL },
                                     argc > 3 ? (char *[]){ argv[3], NULL } : NULL } },
                     query);
  return EXIT_SUCCESS;
}
