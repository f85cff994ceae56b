/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-request.h"

void
cg_request_clear (gpointer data)
{
  CgRequest *request = data;

  cg_aggregate_unref (request->aggregate);
  g_clear_pointer (&request->rows, cg_row_set_unref);
  cg_vec_clear (&request->path);
  cg_code_search_clear (&request->search);
}
