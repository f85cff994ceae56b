/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs an ordinary function on a worker thread, and hands its result to the main loop.
 *
 * A job holds only its arguments. They must be engine data, because the job may free them on any
 * thread. The owner, which receives the result, is kept in the slot, and only the main loop may
 * use a slot. Starting a job in a slot cancels the job before it, whose result is then dropped,
 * so a stale result never arrives. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  /* Runs on a worker thread. It returns NULL if it has no result, and need not set an error
   * then. */
  gpointer (*run) (gpointer arguments, GCancellable *cancellable, GError **error);
  /* Frees what the arguments hold, but not the struct itself. It may be NULL. */
  GDestroyNotify clear_arguments;
  GDestroyNotify free_result;
  /* Runs in the main loop, unless the job was cancelled. It takes ownership of @result, which
   * may be NULL, and borrows @error. */
  void (*deliver) (gpointer owner, gpointer result, const GError *error);
} CgJobKind;

/* Holds at most one running job. A zeroed slot is idle. */
typedef struct
{
  GCancellable *cancellable;
  gpointer owner;
} CgJobSlot;

/* Copies the struct at @arguments, and takes ownership of what it holds. @kind must outlive the
 * job. Cancel the job before @slot or @owner is freed. */
void cg_job_start_sized (CgJobSlot *slot, const CgJobKind *kind, gpointer owner,
                         gconstpointer arguments, gsize size);
#define cg_job_start(slot, kind, owner, arguments)                                                 \
  cg_job_start_sized (slot, kind, owner, arguments, sizeof *(arguments))

/* Cancels the slot's job, if it has one. Its result is never delivered. */
void cg_job_cancel (CgJobSlot *slot);

static inline gboolean
cg_job_is_running (const CgJobSlot *slot)
{
  return slot->cancellable != NULL;
}

/* Frees something that may be large on a background thread. Any thread may call this, and @data
 * may be NULL. */
void cg_job_discard (gpointer data, GDestroyNotify destroy);

/* As g_clear_pointer(), through cg_job_discard(). */
#define cg_job_clear(pointer, destroy)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    void (*destroy_) (typeof (*(pointer))) = (destroy);                                            \
    cg_job_discard (g_steal_pointer (pointer), (GDestroyNotify) destroy_);                         \
  }                                                                                                \
  G_STMT_END

/* Whether any job, pipeline or discard has yet to end. */
gboolean cg_jobs_are_busy (void);

/* Makes cg_jobs_are_busy() count @task until it is finalized. The pipeline uses this for its
 * tasks. */
void cg_jobs_count_task (GTask *task);

/* Returns a priority at or a little below @highest, and another at each call. GLib runs all ready
 * sources of one priority without a look at the user's input in between. With these, work that
 * comes due together takes turns with it. */
int cg_priority_take_turn (int highest);
