/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Short names that tell functions apart: where two would look alike, the part that differs is put
 * back. They are frozen. */
#pragma once

#include "analysis/profile-set/cg-profile-set.h"

typedef struct _CgNames CgNames;

/* For the functions in @functions, or for all if that is NULL. Returns NULL if it is cancelled. */
CgNames *cg_names_new (CgProfileSet *profile_set, const CgIds *functions,
                       GCancellable *cancellable);
CgNames *cg_names_ref (CgNames *names);
void cg_names_unref (CgNames *names);

/* @names may be NULL, or another profile set's: the name is then short, but may look like another.
 */
char *cg_names_dup (const CgNames *names, const CgProfileSet *profile_set, CgFunctionId function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgNames, cg_names_unref)
