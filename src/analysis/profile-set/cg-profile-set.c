/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-profile-set.h"

#include "analysis/profile-set/cg-matching.h"
#include "model/cg-metric-join.h"

void
cg_profile_set_add_function (CgProfileSet *profile_set, CgSide side, CgFunctionId id)
{
  const CgProfile *profile = profile_set->profiles[side];
  const CgFunction *function = &profile->functions.data[id];

  profile_set->joined[side][id] = profile_set->functions.len;
  cg_vec_push (&profile_set->functions,
               (CgFunctionInfo){ cg_profile_string (profile, function->name),
                                 cg_profile_string (profile, function->module),
                                 cg_profile_string (profile, function->file), function->key,
                                 function->flags });
}

/* Gives each function of a side that has no id yet a new one. */
static void
add_functions (CgProfileSet *profile_set, CgSide side)
{
  for (gsize i = 0; i < profile_set->profiles[side]->functions.len; i++)
    if (profile_set->joined[side][i] == CG_NONE)
      cg_profile_set_add_function (profile_set, side, i);
}

/* Gives both sides one scale for each metric that they share. */
static gboolean
set_compared_profiles (CgProfileSet *profile_set, CgProfile *after, CgProfile *before,
                       GError **error)
{
  if (!cg_metric_join_check (before, after, error))
    return FALSE;
  profile_set->profiles[CG_AFTER] = cg_metric_join_dup_converted (after, before, error);
  if (profile_set->profiles[CG_AFTER] != NULL)
    profile_set->profiles[CG_BEFORE] = cg_metric_join_dup_converted (before, after, error);
  return profile_set->profiles[CG_BEFORE] != NULL;
}

CgProfileSet *
cg_profile_set_new (CgProfile *after, CgProfile *before, const char *const *renames,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (CgProfileSet) profile_set = g_atomic_rc_box_new0 (CgProfileSet);

  if (before == NULL)
    profile_set->profiles[CG_AFTER] = cg_profile_ref (after);
  else if (!set_compared_profiles (profile_set, after, before, error))
    return NULL;

  profile_set->joined[CG_AFTER] = cg_bulk_new_ids (after->functions.len);
  cg_vec_reserve (&profile_set->functions, after->functions.len);
  add_functions (profile_set, CG_AFTER);
  if (before != NULL)
    {
      profile_set->joined[CG_BEFORE] = cg_bulk_new_ids (before->functions.len);
      if (!cg_matching_run (profile_set, renames, cancellable, error))
        return NULL;
      add_functions (profile_set, CG_BEFORE);
    }
  cg_code_survey_init (&profile_set->survey, profile_set);
  return g_steal_pointer (&profile_set);
}

CgProfileSet *
cg_profile_set_ref (CgProfileSet *profile_set)
{
  return g_atomic_rc_box_acquire (profile_set);
}

static void
profile_set_clear (gpointer data)
{
  CgProfileSet *profile_set = data;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      g_clear_pointer (&profile_set->profiles[side], cg_profile_unref);
      g_free (profile_set->joined[side]);
      g_clear_pointer (&profile_set->whole_costs[side], profile_set->free_whole_costs[side]);
    }
  cg_code_survey_clear (&profile_set->survey);
  g_clear_pointer (&profile_set->tree_shape, profile_set->free_tree_shape);
  g_free (profile_set->functions.data);
  g_free (profile_set->paired_modules.data);
  g_free (profile_set->paired_functions.data);
}

void
cg_profile_set_unref (CgProfileSet *profile_set)
{
  g_atomic_rc_box_release_full (profile_set, profile_set_clear);
}

GStrv
cg_profile_set_list_renames (const CgProfileSet *profile_set, gboolean is_swapped,
                             gboolean adds_likely)
{
  g_autoptr (GStrvBuilder) renames = g_strv_builder_new ();

  for (gsize i = 0; i < profile_set->paired_modules.len + adds_likely; i++)
    {
      CgPairing pair = i < profile_set->paired_modules.len ? profile_set->paired_modules.data[i]
                                                           : profile_set->likely_rename;
      g_autofree char *rename = g_strconcat (is_swapped ? pair.after : pair.before, "=",
                                             is_swapped ? pair.before : pair.after, NULL);

      g_strv_builder_add (renames, rename);
    }
  return g_strv_builder_end (renames);
}

const char *
cg_profile_set_get_spelling (const CgProfileSet *profile_set, CgFunctionId function)
{
  const CgProfile *profile = profile_set->profiles[CG_AFTER];
  CgStringId mangled =
      function < profile->functions.len ? profile->functions.data[function].mangled : CG_NO_STRING;

  return mangled != CG_NO_STRING ? cg_profile_string (profile, mangled)
                                 : cg_profile_set_get_function (profile_set, function)->name;
}

CgFunctionKey *
cg_profile_set_dup_key (const CgProfileSet *profile_set, CgFunctionId function)
{
  const CgFunctionInfo *info = cg_profile_set_get_function (profile_set, function);
  CgSide side = function < profile_set->profiles[CG_AFTER]->functions.len ? CG_AFTER : CG_BEFORE;

  return cg_function_key_copy (
      &(CgFunctionKey){ (char *) info->name, (char *) info->module, (char *) info->file,
                        (char *) cg_profile_string (profile_set->profiles[side], info->detail) });
}

gboolean
cg_profile_set_has_key (const CgProfileSet *profile_set, CgFunctionId function,
                        const CgFunctionKey *key)
{
  g_autoptr (CgFunctionKey) own =
      function < profile_set->functions.len ? cg_profile_set_dup_key (profile_set, function) : NULL;

  return own != NULL && cg_function_key_equal (own, key);
}

static CgFunctionId
find_in_either (const CgProfileSet *profile_set, const CgFunctionKey *key,
                CgFunctionId (*find) (const CgFunctionKey *key, const CgProfile *profile))
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE && profile_set->profiles[side] != NULL; side++)
    {
      CgFunctionId found = find (key, profile_set->profiles[side]);

      if (found != CG_NONE)
        return profile_set->joined[side][found];
    }
  return CG_NONE;
}

CgFunctionId
cg_profile_set_find_function (const CgProfileSet *profile_set, const CgFunctionKey *key)
{
  CgFunctionId found = find_in_either (profile_set, key, cg_function_key_find);

  return found != CG_NONE ? found : find_in_either (profile_set, key, cg_function_key_find_moved);
}
