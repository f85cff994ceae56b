#include "analysis/cg-subject.h"

#include "analysis/cg-matching.h"
#include "model/cg-metric-join.h"

void
cg_subject_add_function (CgSubject *subject, CgSide side, CgFunctionId id)
{
  const CgProfile *profile = subject->profiles[side];
  const CgFunction *function = &profile->functions.data[id];

  subject->joined[side][id] = subject->functions.len;
  cg_vec_push (&subject->functions,
               (CgFunctionInfo){ cg_profile_string (profile, function->name),
                                 cg_profile_string (profile, function->module),
                                 cg_profile_string (profile, function->file) });
}

/* Gives each function of a side that has no id yet a new one. */
static void
add_functions (CgSubject *subject, CgSide side)
{
  for (gsize i = 0; i < subject->profiles[side]->functions.len; i++)
    if (subject->joined[side][i] == CG_NONE)
      cg_subject_add_function (subject, side, i);
}

/* Gives both sides one scale for each metric that they share. */
static gboolean
set_compared_profiles (CgSubject *subject, CgProfile *after, CgProfile *before, GError **error)
{
  if (!cg_metric_join_check (before, after, error))
    return FALSE;
  subject->profiles[CG_AFTER] = cg_metric_join_dup_converted (after, before, error);
  if (subject->profiles[CG_AFTER] != NULL)
    subject->profiles[CG_BEFORE] = cg_metric_join_dup_converted (before, after, error);
  return subject->profiles[CG_BEFORE] != NULL;
}

CgSubject *
cg_subject_new (CgProfile *after, CgProfile *before, const char *const *renames,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (CgSubject) subject = g_atomic_rc_box_new0 (CgSubject);

  if (before == NULL)
    subject->profiles[CG_AFTER] = cg_profile_ref (after);
  else if (!set_compared_profiles (subject, after, before, error))
    return NULL;

  subject->joined[CG_AFTER] = cg_bulk_new_ids (after->functions.len);
  add_functions (subject, CG_AFTER);
  if (before != NULL)
    {
      subject->joined[CG_BEFORE] = cg_bulk_new_ids (before->functions.len);
      if (!cg_matching_run (subject, renames, cancellable, error))
        return NULL;
      add_functions (subject, CG_BEFORE);
    }
  return g_steal_pointer (&subject);
}

CgSubject *
cg_subject_ref (CgSubject *subject)
{
  return g_atomic_rc_box_acquire (subject);
}

static void
subject_clear (gpointer data)
{
  CgSubject *subject = data;

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      g_clear_pointer (&subject->profiles[side], cg_profile_unref);
      g_free (subject->joined[side]);
    }
  g_free (subject->functions.data);
  g_free (subject->paired_modules.data);
  g_free (subject->paired_functions.data);
}

void
cg_subject_unref (CgSubject *subject)
{
  g_atomic_rc_box_release_full (subject, subject_clear);
}

const char *
cg_subject_get_spelling (const CgSubject *subject, CgFunctionId function)
{
  const CgProfile *profile = subject->profiles[CG_AFTER];
  CgStringId mangled =
      function < profile->functions.len ? profile->functions.data[function].mangled : CG_NO_STRING;

  return mangled != CG_NO_STRING ? cg_profile_string (profile, mangled)
                                 : cg_subject_get_function (subject, function)->name;
}

CgFunctionKey *
cg_subject_dup_key (const CgSubject *subject, CgFunctionId function)
{
  CgFunctionId in_base = 0;

  if (function < subject->profiles[CG_AFTER]->functions.len)
    return cg_function_key_new (subject->profiles[CG_AFTER], function);
  while (subject->joined[CG_BEFORE][in_base] != function)
    in_base++;
  return cg_function_key_new (subject->profiles[CG_BEFORE], in_base);
}

static CgFunctionId
find_in_either (const CgSubject *subject, const CgFunctionKey *key,
                CgFunctionId (*find) (const CgFunctionKey *key, const CgProfile *profile))
{
  for (CgSide side = CG_AFTER; side <= CG_BEFORE && subject->profiles[side] != NULL; side++)
    {
      CgFunctionId found = find (key, subject->profiles[side]);

      if (found != CG_NONE)
        return subject->joined[side][found];
    }
  return CG_NONE;
}

CgFunctionId
cg_subject_find_function (const CgSubject *subject, const CgFunctionKey *key)
{
  CgFunctionId found = find_in_either (subject, key, cg_function_key_find);

  return found != CG_NONE ? found : find_in_either (subject, key, cg_function_key_find_moved);
}
