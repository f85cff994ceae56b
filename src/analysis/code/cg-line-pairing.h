/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells which line of the newer profile each line of the base has become, for one function in one
 * file. Lines are paired by their text where both sources are at hand, and else by the shifts that
 * best align their costs and callees. Any thread may call this. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "analysis/source/cg-code-search.h"

/* @lines are a comparison's, joined by line number, and @rows those of them that are in the file.
 * Returns the newer line for each of @rows that is in the base, or 0 if it has none. Returns NULL
 * if no line has moved. @search may be NULL, and then no file is read. The caller frees the array.
 */
guint32 *cg_line_pairing_find (CgRowSet *lines, const CgIds *rows, CgFunctionId function,
                               const CgCodeSearch *search, GCancellable *cancellable);
