/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "cli/cg-cli-progress.h"

#include <stdio.h>
#include <unistd.h>

#define FIRST_DELAY (500 * G_TIME_SPAN_MILLISECOND)
#define INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define CLEAR_LINE "\r\033[K"

typedef struct
{
  CgProgress progress;
  GAsyncQueue *done;
} Display;

static gpointer
show_progress (gpointer data)
{
  Display *display = data;
  gboolean has_shown = FALSE;

  while (g_async_queue_timeout_pop (display->done, has_shown ? INTERVAL : FIRST_DELAY) == NULL)
    {
      double fraction = cg_progress_get_fraction (&display->progress);
      g_autofree char *amount = fraction >= 0 ? g_strdup_printf ("%.0f%%", fraction * 100)
                                              : g_format_size (display->progress.done);

      fputs (CLEAR_LINE, stderr);
      fprintf (stderr, _ ("Reading… %s"), amount);
      has_shown = TRUE;
    }
  if (has_shown)
    fputs (CLEAR_LINE, stderr);
  return NULL;
}

CgProfileSet *
cg_cli_load (CgCli *cli, GError **error)
{
  g_autoptr (GAsyncQueue) done = g_async_queue_new ();
  Display display = { .done = done };
  GThread *thread =
      isatty (STDERR_FILENO) ? g_thread_new ("progress", show_progress, &display) : NULL;
  CgProfileSet *profile_set = cg_sources_load (&cli->sources, &display.progress, NULL, error);

  if (thread != NULL)
    {
      g_async_queue_push (done, &display);
      g_thread_join (thread);
    }
  return profile_set;
}
