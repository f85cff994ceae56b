/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Runs an ordinary function on a worker thread, and hands its result to the main loop.
 *
 * The task holds only its arguments, which must be engine data: it may free them on any thread. The
 * owner stays in the slot, which lives in the main loop. Starting a job or clearing the slot
 * cancels the job before, whose result is then dropped, so a stale result never arrives. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  /* On the worker. NULL with or without an error is no result. */
  gpointer (*run) (gpointer arguments, GCancellable *cancellable, GError **error);
  GDestroyNotify clear_arguments; /* of a struct that g_free() then frees; may be NULL */
  GDestroyNotify free_result;
  /* In the main loop. It takes the result. */
  void (*deliver) (gpointer owner, gpointer result, const GError *error);
} CgJobKind;

/* Zeroed, it is idle. */
typedef struct
{
  GCancellable *cancellable;
  gpointer owner;
} CgJobSlot;

/* Takes what @arguments holds; the struct itself is copied. */
void cg_job_start_sized (CgJobSlot *slot, const CgJobKind *kind, gpointer owner,
                         gconstpointer arguments, gsize size);
#define cg_job_start(slot, kind, owner, arguments)                                                 \
  cg_job_start_sized (slot, kind, owner, arguments, sizeof *(arguments))

void cg_job_cancel (CgJobSlot *slot);

static inline gboolean
cg_job_is_running (const CgJobSlot *slot)
{
  return slot->cancellable != NULL;
}

/* Frees something that may be large, away from the main loop. @data may be NULL. */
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

/* For the pipeline, whose tasks count too. */
void cg_jobs_count_task (GTask *task);
