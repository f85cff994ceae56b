/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "jobs/cg-siblings-job.h"

#include "formats/cg-format-table.h"

gpointer
cg_siblings_job_run (gpointer data, GCancellable *cancellable, GError **error)
{
  const CgSiblingsRequest *request = data;

  return cg_formats_find_siblings (request->format_name, request->path);
}

void
cg_siblings_request_clear (gpointer request)
{
  g_free (((CgSiblingsRequest *) request)->path);
}
