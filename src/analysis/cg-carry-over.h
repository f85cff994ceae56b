/* Applies a query that was chosen for other files, as after a reload. A thread may be gone since,
 * or an event of a formula. */
#pragma once

#include "analysis/cg-merged.h"

/* As cg_merged_new(), but each part of @query that cannot apply is left out by itself. The first
 * warnings of the result say which. */
CgMerged *cg_carry_over (CgSubject *subject, const CgQuery *query, GCancellable *cancellable,
                         GError **error);
