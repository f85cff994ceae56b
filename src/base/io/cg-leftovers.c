/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-leftovers.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

/* Any more at one time are removed only in the usual way. */
#define N_PLACES 32

static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU };

/* The handler may run at any moment and on any thread, so what it reads is never freed. */
static GMutex lock;
static char paths[N_PLACES][PATH_MAX];
static int is_taken[N_PLACES];
static guint n_taken;
static struct sigaction old_actions[G_N_ELEMENTS (fatal_signals)];

/* This makes only system calls, as a signal handler must. */
static void
remove_path (const char *path)
{
  int folder =
      unlink (path) == 0 ? -1 : open (path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct dirent64 entries[16];

  if (folder < 0)
    return;
  for (gssize size; (size = getdents64 (folder, entries, sizeof entries)) > 0;)
    for (const struct dirent64 *entry = entries; (const char *) entry < (char *) entries + size;
         entry = (const struct dirent64 *) ((const char *) entry + entry->d_reclen))
      unlinkat (folder, entry->d_name, 0);
  close (folder);
  rmdir (path);
}

static void
restore_actions (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaction (fatal_signals[i], &old_actions[i], NULL);
}

/* The signal is raised again, so that whoever waits for the process sees why it ended. */
static void
remove_and_end (int number)
{
  for (guint i = 0; i < N_PLACES; i++)
    if (g_atomic_int_get (&is_taken[i]))
      remove_path (paths[i]);
  restore_actions ();
  raise (number);
}

/* A signal that is ignored, as under nohup, or that has a handler, would not end the process. */
static void
catch_signals (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    sigaction (fatal_signals[i], NULL, &old_actions[i]);
  for (guint i = 0; i < G_N_ELEMENTS (fatal_signals); i++)
    if (old_actions[i].sa_handler == SIG_DFL)
      sigaction (fatal_signals[i], &(struct sigaction){ .sa_handler = remove_and_end }, NULL);
}

char *
cg_leftover_add (const char *template)
{
  char *path = NULL;

  g_mutex_lock (&lock);
  for (guint i = 0; i < N_PLACES && path == NULL && strlen (template) < PATH_MAX; i++)
    if (!g_atomic_int_get (&is_taken[i]))
      {
        path = paths[i];
        g_strlcpy (path, template, PATH_MAX);
        g_atomic_int_set (&is_taken[i], TRUE);
        if (n_taken++ == 0)
          catch_signals ();
      }
  g_mutex_unlock (&lock);
  return path ?: g_strdup (template);
}

static void
forget (char *path)
{
  guint place = 0;

  while (place < N_PLACES && path != paths[place])
    place++;
  if (place == N_PLACES)
    {
      g_free (path);
      return;
    }
  g_mutex_lock (&lock);
  g_atomic_int_set (&is_taken[place], FALSE);
  if (--n_taken == 0)
    restore_actions ();
  g_mutex_unlock (&lock);
}

char *
cg_leftover_make_folder (void)
{
  g_autofree char *template = g_build_filename (g_get_tmp_dir (), "callgrove-XXXXXX", NULL);
  char *path = cg_leftover_add (template);

  if (g_mkdtemp (path) != NULL)
    return path;
  forget (path);
  return NULL;
}

void
cg_leftover_remove (char *path)
{
  remove_path (path);
  forget (path);
}
