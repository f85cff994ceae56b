/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "tools/cg-recorder.h"

#include <errno.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define POLL_INTERVAL_MS 10

/* A program may ignore the first signals. The last step also ends a profiler that hangs. */
static const struct
{
  int signal;
  int seconds;
  gboolean is_for_all;
} stop_steps[] = { { SIGINT, 0 }, { SIGTERM, 5 }, { SIGKILL, 10 }, { SIGKILL, 60, TRUE } };

/* After the profiler has ended, what is left of its group gets this long to finish. */
#define LAST_WRITES_TIME G_TIME_SPAN_SECOND

typedef struct
{
  const CgRecorder *recorder;
  GPid process; /* It leads a process group, which has the same number. */
  int output;   /* -1 if there is nothing to read */
} Run;

/* In a session of its own, the profiler and all that it starts can be signalled as one. Signals
 * that this process ignores would stay ignored there, so they are reset. */
static void
prepare_child (gpointer data)
{
  const CgRecorder *recorder = data;

  setsid ();
  prctl (PR_SET_PDEATHSIG, recorder->has_attached ? SIGINT : SIGTERM);
  /* Once it has detached, heaptrack's script terminates its compressor, whether or not that has
   * written all. The compressor inherits this, and ends by itself a moment later. */
  if (recorder->has_attached)
    signal (SIGTERM, SIG_IGN);
  signal (SIGINT, SIG_DFL);
  signal (SIGPIPE, SIG_DFL);
  signal (SIGXFSZ, SIG_DFL);
}

static gboolean
start (Run *self, GError **error)
{
  const CgRecorder *recorder = self->recorder;
  /* perf and Valgrind would ask a server for debug information. */
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "DEBUGINFOD_URLS", "", TRUE);
  int pipe_ends[2] = { -1, -1 };
  gboolean has_started;

  if (recorder->print != NULL && !g_unix_open_pipe (pipe_ends, FD_CLOEXEC, error))
    return FALSE;
  has_started = g_spawn_async_with_pipes_and_fds (
      recorder->folder, (const char *const *) recorder->command, (const char *const *) environment,
      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD
          | (recorder->print == NULL ? G_SPAWN_CHILD_INHERITS_STDIN : 0),
      prepare_child, (gpointer) recorder, -1, pipe_ends[1], pipe_ends[1], NULL, NULL, 0,
      &self->process, NULL, NULL, NULL, error);
  if (pipe_ends[1] >= 0)
    close (pipe_ends[1]);
  self->output = pipe_ends[0];
  return has_started;
}

/* Waits a moment for output, and passes it on. Returns whether there was any. */
static gboolean
pass_output (Run *self, int timeout_ms)
{
  char bytes[16 << 10];
  gssize n_read;

  if (poll (&(struct pollfd){ self->output, POLLIN }, 1, timeout_ms) <= 0)
    return FALSE;
  n_read = read (self->output, bytes, sizeof bytes);
  if (n_read > 0)
    self->recorder->print (self->recorder->data, bytes, n_read);
  else if (n_read == 0 || errno != EINTR)
    {
      close (self->output);
      self->output = -1;
    }
  return n_read > 0;
}

/* Whether a process is in the group, and is neither the profiler nor the compressor of its output.
 * Its status reads "ID (NAME) STATE PARENT GROUP …". */
static gboolean
is_of_program (const Run *self, GPid process)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", process);
  g_autofree char *status = NULL;
  char *end;
  GPid parent;

  if (process == self->process || getpgid (process) != self->process
      || !g_file_get_contents (path, &status, NULL, NULL) || (end = strrchr (status, ')')) == NULL
      || strlen (end) < 5)
    return FALSE;
  parent = g_ascii_strtoll (end + strlen (") S "), NULL, 10);
  end[1] = '\0';
  return !(parent == self->process
           && (g_str_has_suffix (status, " (zstd)") || g_str_has_suffix (status, " (gzip)")));
}

/* Only the program is ended, so that the profiler finishes its file as it always does. If the
 * program has yet to start, the profiler gets the request itself. */
static void
signal_program (const Run *self, int signal_number)
{
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);
  gboolean has_program = FALSE;
  guint64 process;

  for (const char *name; processes != NULL && (name = g_dir_read_name (processes)) != NULL;)
    if (g_ascii_string_to_unsigned (name, 10, 1, G_MAXINT, &process, NULL)
        && is_of_program (self, process))
      has_program |= kill (process, signal_number) == 0;
  if (!has_program && signal_number == SIGINT)
    kill (self->process, signal_number);
}

static void
take_stop_step (const Run *self, guint step)
{
  const CgRecorder *recorder = self->recorder;

  if (stop_steps[step].is_for_all || recorder->hosts_program)
    kill (-self->process, stop_steps[step].signal);
  /* Whatever else is in the group of a profiler that has attached is its debugger. To end that
   * could leave the process in a bad state. */
  else if (recorder->has_attached && step == 0)
    kill (self->process, SIGINT);
  else if (!recorder->has_attached)
    signal_program (self, stop_steps[step].signal);
}

static void
wait_for_profiler (Run *self, CgRecorderEnding *ending)
{
  gint64 stopped_at = 0;
  guint step = 0;
  int status = 0;

  while (waitpid (self->process, &status, WNOHANG) == 0)
    {
      pass_output (self, POLL_INTERVAL_MS);
      if (stopped_at == 0 && g_cancellable_is_cancelled (self->recorder->stop))
        stopped_at = g_get_monotonic_time ();
      if (stopped_at != 0 && step < G_N_ELEMENTS (stop_steps)
          && g_get_monotonic_time () - stopped_at >= stop_steps[step].seconds * G_TIME_SPAN_SECOND)
        take_stop_step (self, step++);
    }
  *ending = (CgRecorderEnding){ WIFEXITED (status) ? WEXITSTATUS (status) : 0,
                                WIFSIGNALED (status) ? WTERMSIG (status) : 0, stopped_at != 0 };
}

/* Returns whether the group is gone. Its number is not given to another process while it has
 * members. */
static gboolean
wait_for_group (Run *self, int signal_number)
{
  gint64 deadline = g_get_monotonic_time () + LAST_WRITES_TIME;

  for (; kill (-self->process, signal_number) == 0; signal_number = 0)
    {
      if (g_get_monotonic_time () > deadline)
        return FALSE;
      pass_output (self, POLL_INTERVAL_MS);
    }
  return TRUE;
}

/* heaptrack's script leaves this behind if a signal ends it. */
static void
remove_leftover_pipe (const Run *self)
{
  g_autofree char *path = g_strdup_printf ("/tmp/heaptrack_fifo%d", self->process);
  struct stat info;

  if (lstat (path, &info) == 0 && S_ISFIFO (info.st_mode))
    unlink (path);
}

gboolean
cg_recorder_run (const CgRecorder *recorder, CgRecorderEnding *ending, GError **error)
{
  Run self = { recorder, .output = -1 };
  gboolean has_started = start (&self, error);

  if (has_started)
    {
      wait_for_profiler (&self, ending);
      if (!wait_for_group (&self, 0) && !wait_for_group (&self, SIGTERM))
        wait_for_group (&self, SIGKILL);
      /* A daemon that has left the group may print for ever, so this takes no more than a pipe
       * holds. */
      for (guint i = 0; i < 64 && pass_output (&self, 0); i++)
        continue;
      remove_leftover_pipe (&self);
    }
  if (self.output >= 0)
    close (self.output);
  return has_started;
}
