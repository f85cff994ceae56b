/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-job.h"

typedef struct
{
  const CgJobKind *kind;
  gpointer arguments;
  gpointer result;
  GError *error;
} Job;

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Garbage;

/* GLib's named priorities are a hundred apart. */
#define N_TURNS 90

static int n_busy;

gboolean
cg_jobs_are_busy (void)
{
  return g_atomic_int_get (&n_busy) > 0;
}

static void
count_end (gpointer unused, GObject *task)
{
  if (g_atomic_int_dec_and_test (&n_busy))
    g_main_context_wakeup (NULL);
}

void
cg_jobs_count_task (GTask *task)
{
  g_atomic_int_inc (&n_busy);
  g_object_weak_ref (G_OBJECT (task), count_end, NULL);
}

static void
destroy_garbage (gpointer data, gpointer unused)
{
  g_autofree Garbage *garbage = data;

  garbage->destroy (garbage->data);
  count_end (NULL, NULL);
}

void
cg_job_discard (gpointer data, GDestroyNotify destroy)
{
  static GThreadPool *pool;

  if (data == NULL)
    return;
  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool, g_thread_pool_new (destroy_garbage, NULL, 1, FALSE, NULL));
  g_atomic_int_inc (&n_busy);
  g_thread_pool_push (pool, g_memdup2 (&(Garbage){ data, destroy }, sizeof (Garbage)), NULL);
}

int
cg_priority_take_turn (int highest)
{
  static guint n_turns;

  return highest + (int) ((guint) g_atomic_int_add (&n_turns, 1) % N_TURNS);
}

static void
run_job (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  if (!g_cancellable_is_cancelled (cancellable))
    job->result = job->kind->run (job->arguments, cancellable, &job->error);
  if (job->kind->clear_arguments != NULL)
    job->kind->clear_arguments (job->arguments);
  g_free (job->arguments);
  g_task_set_priority (task, cg_priority_take_turn (G_PRIORITY_DEFAULT));
  g_task_return_boolean (task, TRUE);
}

/* Jobs are cancelled only in the main loop, and always before their slot is freed or reused. So
 * if this job was not cancelled, its slot is still valid. */
static void
job_done (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autofree Job *job = g_task_get_task_data (G_TASK (task));
  g_autoptr (GError) error = job->error;
  CgJobSlot *slot = data;

  if (!g_task_propagate_boolean (G_TASK (task), NULL))
    {
      cg_job_discard (job->result, job->kind->free_result);
      return;
    }
  g_clear_object (&slot->cancellable);
  job->kind->deliver (slot->owner, job->result, error);
}

void
cg_job_start_sized (CgJobSlot *slot, const CgJobKind *kind, gpointer owner, gconstpointer arguments,
                    gsize size)
{
  g_autoptr (GTask) task = NULL;

  cg_job_cancel (slot);
  *slot = (CgJobSlot){ g_cancellable_new (), owner };
  task = g_task_new (NULL, slot->cancellable, job_done, slot);
  cg_jobs_count_task (task);
  g_task_set_task_data (task, g_memdup2 (&(Job){ kind, g_memdup2 (arguments, size) }, sizeof (Job)),
                        NULL);
  g_task_run_in_thread (task, run_job);
}

void
cg_job_cancel (CgJobSlot *slot)
{
  g_cancellable_cancel (slot->cancellable);
  g_clear_object (&slot->cancellable);
}
