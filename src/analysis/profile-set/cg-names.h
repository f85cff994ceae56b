/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Short names that tell functions apart: where two would look alike, the part that differs is
 * put back. A CgNames is frozen and reference counted, so any thread may read it. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

typedef struct _CgNames CgNames;

/* Makes the names of @functions, or of all functions if that is NULL. Returns a new reference,
 * or NULL if it is cancelled. */
CgNames *cg_names_new (CgProfileSet *profile_set, const CgIds *functions,
                       GCancellable *cancellable);
void cg_names_unref (CgNames *names);

/* Returns a function's short name, which the caller frees. If @names is NULL, belongs to another
 * profile set or lacks the function, the name may look like that of another function. */
char *cg_names_dup (const CgNames *names, const CgProfileSet *profile_set, CgFunctionId function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgNames, cg_names_unref)
