/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-request.h"

CgRequest
cg_request_new (const CgState *state, CgRowSet *rows)
{
  return (CgRequest){ cg_aggregate_ref (state->aggregate),
                      rows != NULL ? cg_row_set_ref (rows) : NULL,
                      state->view_state->selection.function, state->metric };
}

void
cg_request_clear (gpointer data)
{
  CgRequest *request = data;

  cg_aggregate_unref (request->aggregate);
  g_clear_pointer (&request->rows, cg_row_set_unref);
  cg_vec_clear (&request->path);
  g_strfreev (request->folders);
}

void
cg_request_start (CgJobSlot *slot, const CgJobKind *kind, gpointer owner, const CgState *state,
                  CgRowSet *rows)
{
  CgRequest request = cg_request_new (state, rows);

  cg_job_start (slot, kind, owner, &request);
}
