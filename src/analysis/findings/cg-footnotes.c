/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/findings/cg-footnotes.h"

#include "analysis/rows/cg-column.h"
#include "analysis/rows/tables/cg-cycles.h"

CgFootnotes *
cg_footnotes_new (CgRowSet *functions, guint metric)
{
  CgFootnotes *footnotes = g_new (CgFootnotes, 1);
  CgOrder order = cg_order_by_cost (metric);

  footnotes->functions = cg_row_set_ref (functions);
  footnotes->metric = metric;
  footnotes->unnamed = cg_ranking_list_unnamed (functions, metric);
  footnotes->cycles = cg_cycles_new (functions, metric);
  footnotes->cycle_order = cg_order_sort (&order, footnotes->cycles);
  return footnotes;
}

void
cg_footnotes_free (CgFootnotes *footnotes)
{
  g_array_unref (footnotes->unnamed);
  cg_row_set_unref (footnotes->cycles);
  cg_vec_clear (&footnotes->cycle_order);
  cg_row_set_unref (footnotes->functions);
  g_free (footnotes);
}
