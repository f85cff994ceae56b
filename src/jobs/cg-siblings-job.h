/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The job that looks for the other files of a run. Start it from the main loop. The job owns the
 * request's `path`, and borrows its `format_name`. */
#pragma once

#include "jobs/cg-job.h"

typedef struct
{
  const char *format_name; /* NULL for an empty file */
  char *path;
} CgSiblingsRequest;

gpointer cg_siblings_job_run (gpointer request, GCancellable *cancellable, GError **error);
void cg_siblings_request_clear (gpointer request);

/* A CgJobKind that takes a CgSiblingsRequest, and gives @deliver a GStrv. */
#define CG_SIBLINGS_JOB(deliver)                                                                   \
  {                                                                                                \
    cg_siblings_job_run, cg_siblings_request_clear, (GDestroyNotify) g_strfreev, deliver           \
  }
