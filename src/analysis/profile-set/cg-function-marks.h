/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which functions the Focus, Exclude and Charge to Caller filters of a query match. Once it is made
 * it is frozen, and any thread may read it. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

#define CG_MARK_EXCLUDED (1U << 31)

typedef struct
{
  /* For each function, bit i is set if it matches the i-th Focus filter, and CG_MARK_EXCLUDED if
   * it matches an Exclude filter. The array is NULL if there is neither kind of filter. */
  guint32 *marks;
  guint n_focuses;
  guint8 *hidden; /* for each function, whether it is charged to its caller; or NULL */
} CgFunctionMarks;

/* Adds a sentence to @warnings for each filter that names a function or module which is not
 * there. Fails on a bad regular expression or too many Focus filters. The caller clears @marks
 * even if this fails. */
gboolean cg_function_marks_init (CgFunctionMarks *marks, const CgProfileSet *profile_set,
                                 const CgQuery *query, GPtrArray *warnings, GError **error);
void cg_function_marks_clear (CgFunctionMarks *marks);

/* A byte for each stack of @profile: whether it is on a chosen track and passes Focus and Exclude.
 * @joined gives the profile set's id for each of the profile's functions. The caller frees it. */
guint8 *cg_function_marks_keep_stacks (const CgFunctionMarks *marks, const CgProfile *profile,
                                       const CgFunctionId *joined, const guint8 *chosen_tracks);
