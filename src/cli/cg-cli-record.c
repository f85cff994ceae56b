/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The command "record". */

#include "cli/cg-cli-commands.h"
#include "cli/cg-cli-messages.h"
#include "jobs/cg-recording.h"

#include <glib-unix.h>

typedef struct
{
  CgRecording recording;
  GError *error;
  GMainLoop *loop;
} Recording;

static void
tell (gpointer unused, const char *stage)
{
  cg_cli_complain ("", stage);
}

static gboolean
quit (gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

static gpointer
record (gpointer data)
{
  Recording *self = data;

  cg_recording_run (&self->recording, &self->error);
  g_idle_add (quit, self->loop);
  return NULL;
}

static gboolean
on_signal (gpointer stop)
{
  g_cancellable_cancel (stop);
  return G_SOURCE_CONTINUE;
}

/* The main thread is left to wait for Ctrl+C, which ends the program and not this process. */
static gboolean
record_until_signal (const CgRecording *recording, GError **error)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  guint sources[] = { g_unix_signal_add (SIGINT, on_signal, recording->stop),
                      g_unix_signal_add (SIGTERM, on_signal, recording->stop),
                      g_unix_signal_add (SIGHUP, on_signal, recording->stop) };
  Recording self = { *recording, .loop = loop };
  GThread *thread = g_thread_new ("record", record, &self);

  g_main_loop_run (loop);
  g_thread_join (thread);
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    g_source_remove (sources[i]);
  if (self.error != NULL)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}

static gboolean
read_order (const CgCli *cli, CgRecordingOrder *order, GError **error)
{
  g_autoptr (GError) syntax_error = NULL;

  *order = (CgRecordingOrder){ cg_recorder_recipe_find (cli->recording_kind, error),
                               { g_strdupv (cli->program), NULL, cli->process },
                               NULL,
                               cli->n_runs };
  if (order->recipe == NULL)
    return FALSE;
  if (cli->output_path == NULL || g_str_equal (cli->output_path, "-"))
    return cg_fail (error, CG_ERROR_USAGE, _ ("Name the file to write with -o"));
  if ((cli->program != NULL) == (cli->process != 0) || cli->process < 0)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("Name either a program after --, or a process with --pid"));
  if (cg_sources_is_comparison (&cli->sources) || cg_query_is_partial (cli->query)
      || cg_query_reshapes (cli->query))
    return cg_fail (
        error, CG_ERROR_USAGE,
        _ ("A recording holds everything; give --base, ranges and filters when you read it"));
  /* The words are split as a shell would split them, but no shell runs. */
  if (cli->base_program != NULL
      && !g_shell_parse_argv (cli->base_program, NULL, &order->base_arguments, &syntax_error))
    return cg_fail (error, CG_ERROR_USAGE, "--base-program: %s", syntax_error->message);
  return TRUE;
}

gboolean
cg_cli_run_record (CgCli *cli, GError **error)
{
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_auto (CgRecordingOrder) order = { NULL };
  CgCodeSearch search = cg_cli_get_search (cli);

  if (!read_order (cli, &order, error)
      || !record_until_signal (&(CgRecording){ &order, cli->output_path, &search, cli->omits_source,
                                               stop, warnings, tell },
                               error))
    return FALSE;
  for (guint i = 0; i < warnings->len; i++)
    cg_cli_warn (cli, warnings->pdata[i]);
  return TRUE;
}
