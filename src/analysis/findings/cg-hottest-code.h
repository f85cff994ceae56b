/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The function whose code is best looked at first. Any thread may call this; it looks for files. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "analysis/source/cg-code-search.h"

/* The costliest of the user's own functions, and of those one whose source is at hand if there is
 * any.
 * @functions is the function table. Returns CG_NONE if nothing has a cost. */
CgFunctionId cg_hottest_code_find (CgRowSet *functions, guint metric, const CgCodeSearch *search);
