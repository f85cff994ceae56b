/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "export/cg-temporary-file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU };

/* The handler may run at any moment and on any thread, so what it reads is never freed. */
static GMutex lock;
static char path[PATH_MAX];
static struct sigaction old_actions[G_N_ELEMENTS (fatal_signals)];

/* The signal is raised again, so that whoever waits for the process sees why it ended. */
static void
remove_and_end (int number)
{
  unlink (path);
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaction (fatal_signals[i], &old_actions[i], NULL);
  raise (number);
}

gboolean
cg_temporary_file_open (CgTemporaryFile *file, const char *folder, int mode)
{
  gboolean fits;

  g_mutex_lock (&lock);
  fits = g_snprintf (path, sizeof path, "%s/.callgrove-XXXXXX", folder) < (int) sizeof path;
  *file = (CgTemporaryFile){ -1, path };
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaction (fatal_signals[i], NULL, &old_actions[i]);
  if (!fits)
    {
      errno = ENAMETOOLONG;
      return FALSE;
    }
  /* A signal that is ignored, as under nohup, would not end the process, so it gets no handler. */
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    if (old_actions[i].sa_handler != SIG_IGN)
      sigaction (fatal_signals[i], &(struct sigaction){ .sa_handler = remove_and_end }, NULL);
  file->fd = g_mkstemp_full (path, O_WRONLY | O_CLOEXEC, mode);
  return file->fd >= 0;
}

void
cg_temporary_file_clear (CgTemporaryFile *file)
{
  if (file->fd >= 0)
    {
      close (file->fd);
      unlink (path);
    }
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaction (fatal_signals[i], &old_actions[i], NULL);
  g_mutex_unlock (&lock);
}
