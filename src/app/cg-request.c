#include "app/cg-request.h"

CgRequest
cg_request_new (const CgState *state, CgRows *rows)
{
  return (CgRequest){ cg_merged_ref (state->merged), rows != NULL ? cg_rows_ref (rows) : NULL,
                      state->spot->selection.function, state->metric };
}

void
cg_request_clear (gpointer data)
{
  CgRequest *request = data;

  cg_merged_unref (request->merged);
  g_clear_pointer (&request->rows, cg_rows_unref);
  cg_vec_clear (&request->path);
  g_strfreev (request->folders);
}

void
cg_request_start (CgJobSlot *slot, const CgJobKind *kind, gpointer owner, const CgState *state,
                  CgRows *rows)
{
  CgRequest request = cg_request_new (state, rows);

  cg_job_start (slot, kind, owner, &request);
}
