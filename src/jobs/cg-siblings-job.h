/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The job that looks for the other Callgrind dumps of a run. Its argument is a path, which it
 * takes, and its result a GStrv. */
#pragma once

#include "formats/callgrind/cg-callgrind-siblings.h"
#include "jobs/cg-job.h"

static inline gpointer
cg_siblings_job_run (gpointer path, GCancellable *cancellable, GError **error)
{
  return cg_callgrind_find_siblings (*(char **) path);
}

static inline void
cg_siblings_job_clear (gpointer path)
{
  g_free (*(char **) path);
}

#define CG_SIBLINGS_JOB(deliver)                                                                   \
  {                                                                                                \
    cg_siblings_job_run, cg_siblings_job_clear, (GDestroyNotify) g_strfreev, deliver               \
  }
