/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of one function by source line. Any thread may call these. */
#pragma once

#include "analysis/source/cg-source-check.h"

/* Returns a new reference to the rows of a function's source lines. The children of a line are the
 * functions that it calls. In a comparison, a line that has moved is one row; see
 * cg-line-pairing.h. With @search, which may be NULL, that may read source files. */
CgRowSet *cg_lines_new (CgAggregate *aggregate, CgFunctionId function, const CgCodeSearch *search,
                        GCancellable *cancellable);

typedef void (*CgSourceFunc) (const char *file, const CgSource *source, gpointer data);

/* Gives rows that no other thread has yet their `texts`. @visit is told of each file that is read.
 */
void cg_lines_add_texts (CgRowSet *lines, CgFunctionId function, const CgCodeSearch *search,
                         CgSourceFunc visit, gpointer data);

/* Returns the row with the largest absolute cost on @side, or CG_NONE if no row there has both a
 * file and a line number. For CG_NET it is the line that changed most. */
guint32 cg_lines_find_hottest (CgRowSet *lines, CgSide side, guint metric);
