/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is being looked at: one profile, or two that are joined by function. It is frozen.
 *
 * From here on a CgFunctionId is an index into `functions`. Those of the newer profile keep their
 * ids, so a selection outlives every change of filters and of base. */
#pragma once

#include "analysis/query/cg-query.h"

typedef struct
{
  const char *name;
  const char *module; /* NULL if unknown */
  const char *file;
  const char *detail; /* as in CgFunctionKey */
  CgFunctionFlags flags;
} CgFunctionInfo;

/* Two names that stand for the same thing. The strings belong to the profiles. */
typedef struct
{
  const char *before;
  const char *after;
} CgPairing;

typedef struct
{
  CgProfile *profiles[2];  /* by side; there is no CG_BEFORE without a comparison */
  CgFunctionId *joined[2]; /* the id of each of a profile's functions */
  CG_VEC (CgFunctionInfo) functions;

  /* What was paired although it is spelt differently. */
  CG_VEC (CgPairing) paired_modules;
  CG_VEC (CgPairing) paired_functions;
  /* Two modules that were not paired, but hold the same functions: a renamed build? Or NULLs. */
  CgPairing likely_rename;
} CgProfileSet;

/* @before may be NULL. @renames, which may be NULL too, pairs modules by file name, as "OLD=NEW".
 */
CgProfileSet *cg_profile_set_new (CgProfile *after, CgProfile *before, const char *const *renames,
                                  GCancellable *cancellable, GError **error);
CgProfileSet *cg_profile_set_ref (CgProfileSet *profile_set);
void cg_profile_set_unref (CgProfileSet *profile_set);

/* For matching, while the profile set is being made: gives a function of a side's profile a new id.
 */
void cg_profile_set_add_function (CgProfileSet *profile_set, CgSide side, CgFunctionId id);

static inline const CgFunctionInfo *
cg_profile_set_get_function (const CgProfileSet *profile_set, CgFunctionId function)
{
  return &profile_set->functions.data[function];
}

/* The name that a suppression must use for a function: as its profile spells it. */
const char *cg_profile_set_get_spelling (const CgProfileSet *profile_set, CgFunctionId function);

/* The key of a function, from the newer profile if that has it. */
CgFunctionKey *cg_profile_set_dup_key (const CgProfileSet *profile_set, CgFunctionId function);

/* The function that a key stands for, or CG_NONE. It is never a mere namesake. */
CgFunctionId cg_profile_set_find_function (const CgProfileSet *profile_set,
                                           const CgFunctionKey *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgProfileSet, cg_profile_set_unref)
