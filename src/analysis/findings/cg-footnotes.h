/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the summary page lists at its very end. Finding cycles in stacks takes a whole call graph,
 * for which the rest of the page should not wait. Footnotes are frozen, so any thread may read
 * them. The caller frees them. */
#pragma once

#include "analysis/findings/cg-ranking.h"

typedef struct
{
  CgRowSet *functions;
  guint metric;
  GArray *unnamed; /* of CgUnnamed */
  CgRowSet *cycles;
  CgIds cycle_order; /* their rows, the costliest first */
} CgFootnotes;

/* @functions is the function table, to which the footnotes keep a reference. */
CgFootnotes *cg_footnotes_new (CgRowSet *functions, guint metric);
void cg_footnotes_free (CgFootnotes *footnotes);
