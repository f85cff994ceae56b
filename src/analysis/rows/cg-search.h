/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The functions that match what the user typed, which are called hits, and where they are in the
 * trees. A search is frozen and reference counted, so any thread may read it. */
#pragma once

#include "analysis/rows/cg-row-set.h"

struct _CgSearch
{
  CgAggregate *aggregate;
  guint8 *hits;     /* by function */
  guint32 n_hits;   /* counts only the functions that occur in the aggregate */
  guint8 *reach;    /* a CgReach for each place; see cg-call-model.h */
  gint64 *costs[2]; /* by side and real metric; NULL in a search for one function */
};

/* Looks for @text in names, modules and files, ignoring case. A prefix of "module:" or "file:"
 * limits the search to that field. Returns a new reference, or NULL on a bad regular expression. */
CgSearch *cg_search_new (CgAggregate *aggregate, const char *text, gboolean is_regex,
                         GCancellable *cancellable, GError **error);

/* A search whose one hit is this function. */
CgSearch *cg_search_new_for_function (CgAggregate *aggregate, CgFunctionId function);

CgSearch *cg_search_ref (CgSearch *search);
void cg_search_unref (CgSearch *search);

static inline gboolean
cg_search_hits (const CgSearch *search, CgFunctionId function)
{
  return function != CG_NONE && search->hits[function];
}

/* Whether there is a hit below a row. */
static inline gboolean
cg_search_is_below (const CgSearch *search, CgRowSet *rows, guint32 row)
{
  return (rows->flags[row] & CG_ROW_HAS_CHILDREN) && rows->class->leads_to (rows, row, search);
}

/* Returns the cost of the stacks that hold a hit, each counted once. For a call graph it is the
 * hits' self cost. @search must come from cg_search_new(), which has worked the costs out. */
gint64 cg_search_get_cost (const CgSearch *search, CgSide side, guint metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSearch, cg_search_unref)
