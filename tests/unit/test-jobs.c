/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-job.h"
#include "jobs/cg-pipeline.h"
#include "unit/cg-test-engine.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void
run_until_idle (void)
{
  while (cg_jobs_are_busy ())
    g_main_context_iteration (NULL, TRUE);
}

/* Jobs */

typedef struct
{
  const char *result;
  GAsyncQueue *started;
  gboolean waits_for_cancel;
} Errand;

static GThread *main_thread;
static int n_discarded;

static gpointer
run_errand (gpointer data, GCancellable *cancellable, GError **error)
{
  Errand *errand = data;

  g_assert_true (g_thread_self () != main_thread);
  if (errand->started != NULL)
    g_async_queue_push (errand->started, errand);
  while (errand->waits_for_cancel && !g_cancellable_is_cancelled (cancellable))
    g_usleep (100);
  if (errand->result == NULL)
    cg_fail (error, CG_ERROR_FAILED, "failed");
  return g_strdup (errand->result);
}

static void
discard_result (gpointer result)
{
  g_assert_true (g_thread_self () != main_thread);
  g_atomic_int_inc (&n_discarded);
  g_free (result);
}

static void
note_result (gpointer log, gpointer result, const GError *error)
{
  g_assert_true (g_thread_self () == main_thread);
  g_string_append_printf (log, "%s;", result != NULL ? (char *) result : error->message);
  g_free (result);
}

static const CgJobKind errand_kind = { run_errand, NULL, discard_result, note_result };

static void
test_stale_result_is_dropped (void)
{
  g_autoptr (GAsyncQueue) started = g_async_queue_new ();
  g_autoptr (GString) log = g_string_new (NULL);
  Errand slow = { "slow", started, TRUE };
  Errand quick = { "quick", started };
  CgJobSlot slot = { 0 };

  cg_job_start (&slot, &errand_kind, log, &slow);
  g_async_queue_pop (started);
  cg_job_start (&slot, &errand_kind, log, &quick);
  g_async_queue_pop (started);
  cg_job_start (&slot, &errand_kind, log, &(Errand){ "last" });
  g_assert_true (cg_job_is_running (&slot));
  run_until_idle ();
  g_assert_false (cg_job_is_running (&slot));
  cg_job_start (&slot, &errand_kind, log, &(Errand){ NULL });
  run_until_idle ();
  g_assert_cmpstr (log->str, ==, "last;failed;");
  g_assert_cmpint (n_discarded, ==, 2);
}

static void
test_slot_may_go_once_cancelled (void)
{
  g_autoptr (GString) log = g_string_new (NULL);
  CgJobSlot *slot = g_new0 (CgJobSlot, 1);

  cg_job_start (slot, &errand_kind, log, &(Errand){ "never" });
  cg_job_cancel (slot);
  g_free (slot);
  run_until_idle ();
  g_assert_cmpstr (log->str, ==, "");
}

/* The pipeline */

typedef struct
{
  CgPipeline *pipeline;
  gboolean ends_early;
  char stages[CG_N_STAGES + 1];
  CgRowSet *rows[CG_N_STAGES];
  char *message;
} Listener;

static void
listener_clear (Listener *self)
{
  g_clear_pointer (&self->pipeline, cg_pipeline_end);
  for (CgStage stage = 0; stage < CG_N_STAGES; stage++)
    g_clear_pointer (&self->rows[stage], cg_row_set_unref);
  g_free (self->message);
  run_until_idle ();
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Listener, listener_clear)

static void
note_stage (gpointer owner, CgStage stage, CgRowSet *rows, const GError *error)
{
  Listener *self = owner;

  g_assert_true (g_thread_self () == main_thread && self->rows[stage] == NULL);
  self->stages[strlen (self->stages)] = "btf"[stage];
  if (rows != NULL)
    self->rows[stage] = cg_row_set_ref (rows);
  else
    self->message = g_strdup (error->message);
  if (self->ends_early)
    g_clear_pointer (&self->pipeline, cg_pipeline_end);
}

static GStrv
find_files (const char *names)
{
  GStrv paths = names != NULL ? g_strsplit (names, " ", -1) : NULL;

  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    {
      g_autofree char *name = paths[i];

      paths[i] = cg_test_scratch_path (name);
    }
  return paths;
}

static CgPipeline *
load (const char *after, const char *before, const CgQuery *query)
{
  g_auto (CgSources) sources = { { find_files (after), find_files (before) },
                                 .kind = CG_FILES_PARTS };
  g_autoptr (CgQuery) plain = cg_query_new ();

  return cg_pipeline_load (&sources, query ?: plain);
}

static void
listen_to_all (Listener *listener)
{
  cg_pipeline_listen (listener->pipeline, note_stage, listener);
  run_until_idle ();
}

static void
test_bottom_up_comes_first (void)
{
  for (guint round = 0; round < 50; round++)
    {
      g_auto (Listener) listener = { load ("one two empty", "one", NULL) };

      if (round % 2 == 0)
        run_until_idle ();
      listen_to_all (&listener);
      g_assert_true (g_str_equal (listener.stages, "btf") || g_str_equal (listener.stages, "bft"));
      cg_test_assert_rows (cg_row_set_ref (listener.rows[CG_STAGE_BOTTOM_UP]), "b 4/4 (main 4/0)");
      cg_test_assert_rows (cg_row_set_ref (listener.rows[CG_STAGE_TOP_DOWN]), "main 4/0 (b 4/4)");
      cg_test_assert_rows (cg_row_set_ref (listener.rows[CG_STAGE_FUNCTIONS]), "b 4/4 main 4/0");
      g_assert_cmpuint (listener.rows[0]->aggregate->warnings->len, ==, 1);
      g_assert_cmpfloat (cg_progress_get_fraction (cg_pipeline_get_progress (listener.pipeline)),
                         ==, 1);
    }
}

static void
test_failure_names_the_file (void)
{
  g_auto (Listener) listener = { load ("one two", "one absent", NULL) };

  listen_to_all (&listener);
  g_assert_cmpstr (listener.stages, ==, "b");
  g_assert_true (g_pattern_match_simple ("*/absent: *", listener.message));
}

static void
test_listener_may_end_it (void)
{
  g_auto (Listener) listener = { load ("one", NULL, NULL), .ends_early = TRUE };

  run_until_idle ();
  listen_to_all (&listener);
  g_assert_cmpstr (listener.stages, ==, "b");
}

static void
test_ends_in_mid_load (void)
{
  g_autofree char *path = cg_test_scratch_path ("pipe");
  g_auto (Listener) listener = { NULL };
  int writer;

  g_assert_no_errno (mkfifo (path, 0600));
  listener.pipeline = load ("pipe", "one", NULL);
  cg_pipeline_listen (listener.pipeline, note_stage, &listener);
  /* This waits for the reader, which then waits for the rest of a file that never ends. */
  writer = open (path, O_WRONLY | O_CLOEXEC);
  g_assert_cmpint (write (writer, "a;b 1\n", 6), ==, 6);
  g_clear_pointer (&listener.pipeline, cg_pipeline_end);
  run_until_idle ();
  g_assert_cmpstr (listener.stages, ==, "");
  close (writer);
}

static void
test_requery_reads_nothing (void)
{
  g_autoptr (CgAggregate) aggregate = cg_test_merge_text ("main;a 1\nmain;b 2\n", NULL, NULL);
  g_autoptr (CgQuery) query = cg_query_new ();
  g_auto (Listener) stale = { cg_pipeline_requery (aggregate->profile_set, query) };
  g_auto (Listener) fresh = { NULL };
  g_auto (Listener) failed = { NULL };

  cg_pipeline_listen (stale.pipeline, note_stage, &stale);
  g_clear_pointer (&stale.pipeline, cg_pipeline_end);
  cg_query_add_filter (query, CG_FILTER_EXCLUDE, CG_MATCH_NAME, "b");
  fresh.pipeline = cg_pipeline_requery (aggregate->profile_set, query);
  cg_query_add_filter (query, CG_FILTER_THREAD, CG_MATCH_NAME, "9");
  failed.pipeline = cg_pipeline_requery (aggregate->profile_set, query);
  listen_to_all (&fresh);
  listen_to_all (&failed);
  g_assert_cmpstr (stale.stages, ==, "");
  cg_test_assert_rows (cg_row_set_ref (fresh.rows[CG_STAGE_TOP_DOWN]), "main 1/0 (a 1/1)");
  g_assert_cmpstr (failed.message, ==, "The profile has no thread “9”");
}

static void
test_load_keeps_what_suits (void)
{
  for (guint unsuitable = 0; unsuitable < 4; unsuitable++)
    {
      g_autoptr (CgQuery) query = cg_query_new ();
      g_auto (Listener) listener = { NULL };

      g_ptr_array_add (query->formulas, g_strdup (unsuitable & 1 ? "x=Ir" : "x=2 samples"));
      cg_query_add_filter (query, unsuitable & 2 ? CG_FILTER_THREAD : CG_FILTER_FOCUS,
                           CG_MATCH_NAME, "a");
      listener.pipeline = load ("one", NULL, query);
      listen_to_all (&listener);
      g_assert_cmpuint (listener.rows[0]->aggregate->query->formulas->len, ==, !(unsuitable & 1));
      g_assert_cmpuint (listener.rows[0]->aggregate->query->filters->len, ==, !(unsuitable & 2));
    }
}

int
main (int argc, char **argv)
{
  static const char *const files[][2] = { { "one", "main;a 1\nmain;b 2\n" },
                                          { "two", "main;b 4\n" },
                                          { "empty", "" } };

  g_test_init (&argc, &argv, NULL);
  main_thread = g_thread_self ();
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = cg_test_scratch_path (files[i][0]);

      g_assert_true (g_file_set_contents (path, files[i][1], -1, NULL));
    }
  g_test_add_func ("/jobs/stale-result-is-dropped", test_stale_result_is_dropped);
  g_test_add_func ("/jobs/slot-may-go-once-cancelled", test_slot_may_go_once_cancelled);
  g_test_add_func ("/jobs/bottom-up-comes-first", test_bottom_up_comes_first);
  g_test_add_func ("/jobs/failure-names-the-file", test_failure_names_the_file);
  g_test_add_func ("/jobs/listener-may-end-it", test_listener_may_end_it);
  g_test_add_func ("/jobs/ends-in-mid-load", test_ends_in_mid_load);
  g_test_add_func ("/jobs/requery-reads-nothing", test_requery_reads_nothing);
  g_test_add_func ("/jobs/load-keeps-what-suits", test_load_keeps_what_suits);
  return g_test_run ();
}
