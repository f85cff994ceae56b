/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/profile-set/cg-system-code.h"

#include "symbols/names/cg-short-name.h"

const char *const cg_system_code_usual_rules[] = {
  "module:/lib*.so*",
  "module:/usr/lib*.so*",
  "module:/system/*",
  "module:/apex/*",
  "module:/kernel",
  "module:[*]",
  "file:/usr/include/*",
  "file:/usr/lib/*",
  "file:*/include/c++/*",
  "file:/rustc/*",
  "file:node:*",
  "file:php:internal",
  /* Valgrind names files without their folders. */
  "file:*.tcc",
  "file:stl_*.h",
  "file:new_allocator.h",
  "file:allocator.h",
  "file:alloc_traits.h",
  "file:basic_string.h",
  "file:hashtable_policy.h",
  "file:shared_ptr*.h",
  "file:unique_ptr.h",
  "file:dl-*.c",
  "name:std::*",
  "name:__gnu_cxx::*",
  "name:core::*",
  "name:alloc::*",
  "name:<std::*",
  "name:<core::*",
  "name:<alloc::*",
  "name:hashbrown::*",
  "name:__rust_*",
  "name:__rdl_*",
  "name:runtime.*",
  "name:operator new*",
  "name:operator delete*",
  NULL,
};

enum
{
  FIELD_MODULE,
  FIELD_FILE,
  FIELD_NAME,
  N_FIELDS
};
enum
{
  UNKNOWN,
  OWN,
  SYSTEM
};

struct _CgSystemCode
{
  const CgProfileSet *profile_set;
  GPtrArray *globs[N_FIELDS];
  guint8 *answers;
};

CgSystemCode *
cg_system_code_new (const CgProfileSet *profile_set, GStrv rules)
{
  static const char *const prefixes[N_FIELDS] = { "module:", "file:", "name:" };
  CgSystemCode *system = g_new0 (CgSystemCode, 1);

  system->profile_set = profile_set;
  system->answers = cg_bulk_new0 (guint8, profile_set->functions.len);
  for (guint field = 0; field < N_FIELDS; field++)
    {
      system->globs[field] = g_ptr_array_new_with_free_func ((GDestroyNotify) g_pattern_spec_free);
      for (const char *const *rule = rules != NULL ? (const char *const *) rules
                                                   : cg_system_code_usual_rules;
           *rule != NULL; rule++)
        if (g_str_has_prefix (*rule, prefixes[field]))
          g_ptr_array_add (system->globs[field],
                           g_pattern_spec_new (*rule + strlen (prefixes[field])));
    }
  return system;
}

void
cg_system_code_free (CgSystemCode *system)
{
  for (guint field = 0; field < N_FIELDS; field++)
    g_ptr_array_unref (system->globs[field]);
  g_free (system->answers);
  g_free (system);
}

static gboolean
matches (const GPtrArray *globs, const char *text)
{
  for (guint i = 0; i < globs->len && text != NULL; i++)
    if (g_pattern_spec_match_string (globs->pdata[i], text))
      return TRUE;
  return FALSE;
}

static gboolean
is_system (const CgSystemCode *system, const CgFunctionInfo *function)
{
  g_autofree char *name = NULL;

  if (matches (system->globs[FIELD_MODULE], function->module)
      || matches (system->globs[FIELD_FILE], function->file))
    return TRUE;
  name = cg_short_name (function->name, CG_NAME_SHORTEST);
  return matches (system->globs[FIELD_NAME], name);
}

gboolean
cg_system_code_holds (CgSystemCode *system, CgFunctionId function)
{
  if (system->answers[function] == UNKNOWN)
    system->answers[function] =
        is_system (system, cg_profile_set_get_function (system->profile_set, function)) ? SYSTEM
                                                                                        : OWN;
  return system->answers[function] == SYSTEM;
}
