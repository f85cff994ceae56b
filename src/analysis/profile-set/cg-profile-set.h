/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What is being looked at: one profile, or two whose functions are matched. It is frozen and
 * reference counted, so any thread may read it. It owns the strings that it returns.
 *
 * In all code that works on a profile set, a CgFunctionId is an index into `functions`. The
 * functions of the newer profile keep their ids, so a selection outlives every change of filters
 * and of base. */
#pragma once

#include "analysis/profile-set/cg-code-survey.h"
#include "analysis/query/cg-query.h"

typedef struct
{
  const char *name;
  const char *module; /* NULL if unknown */
  const char *file;
  CgStringId detail; /* as in CgFunctionKey; a string of the profile that the function comes from */
  CgFunctionFlags flags;
} CgFunctionInfo;

/* Two names that stand for the same thing. The strings belong to the profiles. */
typedef struct
{
  const char *before;
  const char *after;
} CgPairing;

struct _CgProfileSet
{
  CgProfile *profiles[2];  /* by side; there is no CG_BEFORE without a comparison */
  CgFunctionId *joined[2]; /* by side: the id here of each of the profile's functions */
  CG_VEC (CgFunctionInfo) functions;

  /* The files of each profile are repeated runs, and not parts of one. Whoever makes the profile
   * set sets this before others see it. */
  gboolean are_runs;

  /* The modules and functions that were paired although they are spelt differently. */
  CG_VEC (CgPairing) paired_modules;
  CG_VEC (CgPairing) paired_functions;
  /* Two modules that were not paired but hold much the same functions, which suggests a renamed
   * build. Both are NULL if there are none. */
  CgPairing likely_rename;

  CgCodeSurvey survey;

  /* The call tree keeps its unfiltered shape here, from which it derives later ones. It is set
   * once, atomically. */
  gpointer tree_shape;
  GDestroyNotify free_tree_shape;

  /* Likewise, by side, what the stacks cost over the whole recording. */
  gpointer whole_costs[2];
  GDestroyNotify free_whole_costs[2];
};

/* Returns a new reference, and keeps its own references to the profiles. @before may be NULL.
 * @renames, which may be NULL too, pairs modules by file name, as "OLD=NEW". Returns NULL if the
 * profiles' metrics cannot be compared, or a rename names no module. */
CgProfileSet *cg_profile_set_new (CgProfile *after, CgProfile *before, const char *const *renames,
                                  GCancellable *cancellable, GError **error);
CgProfileSet *cg_profile_set_ref (CgProfileSet *profile_set);
void cg_profile_set_unref (CgProfileSet *profile_set);

/* Gives a function of a side's profile a new id. Only the matching calls this, while the profile
 * set is being made. */
void cg_profile_set_add_function (CgProfileSet *profile_set, CgSide side, CgFunctionId id);

static inline const CgFunctionInfo *
cg_profile_set_get_function (const CgProfileSet *profile_set, CgFunctionId function)
{
  return &profile_set->functions.data[function];
}

/* Returns the paired modules in the form that cg_profile_set_new() takes, or with @is_swapped for
 * the opposite comparison. With @adds_likely, the likely rename is among them. */
GStrv cg_profile_set_list_renames (const CgProfileSet *profile_set, gboolean is_swapped,
                                   gboolean adds_likely);

/* The name that a suppression must use for a function: as its profile spells it. */
const char *cg_profile_set_get_spelling (const CgProfileSet *profile_set, CgFunctionId function);

/* Returns the key of a function, from the newer profile if that has it. The caller frees it. */
CgFunctionKey *cg_profile_set_dup_key (const CgProfileSet *profile_set, CgFunctionId function);

/* Whether there is a function of this id, and it has the key. That is much quicker than a search.
 */
gboolean cg_profile_set_has_key (const CgProfileSet *profile_set, CgFunctionId function,
                                 const CgFunctionKey *key);

/* Returns the function that a key stands for, or CG_NONE. Having the same name is not enough to
 * match. */
CgFunctionId cg_profile_set_find_function (const CgProfileSet *profile_set,
                                           const CgFunctionKey *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgProfileSet, cg_profile_set_unref)
