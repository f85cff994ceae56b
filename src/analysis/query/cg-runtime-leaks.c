/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-runtime-leaks.h"

#include "base/cg-text.h"

static const struct
{
  const char *name;
  const char *functions[2]; /* the functions to match, if not the name itself */
} rules[] = {
  { "__nss_module_allocate" },
  { "__gconv_read_conf" },
  { "__new_exitfn" },
  { "tzset_internal" },
  { "dl_open_worker" },
  /* A context that the program makes is the program's to free, so this matches only the two that
   * GLib makes for itself. */
  { "g_main_context_new", { "g_main_context_default", "g_get_worker_context" } },
  { "g_thread_self" },
};

/* The libraries that these functions do their work in, and those through which profilers see an
 * allocation. */
static const char *const runtime_modules[] = {
  "libc.so", "libc-", "ld-", "libdl", "libpthread", "libglib-", "vgpreload_", "libheaptrack_",
};

/* The dynamic loader runs constructors from these. */
static const char *const constructor_callers[] = { "call_init", "_dl_init" };

guint
cg_runtime_leaks_count_rules (void)
{
  return G_N_ELEMENTS (rules);
}

const char *
cg_runtime_leaks_get_name (guint rule)
{
  return rules[rule].name;
}

/* A compiler's suffix such as ".part.0", or a symbol version, may follow the name. */
static gboolean
is_function (const char *name, const char *wanted)
{
  return wanted != NULL && g_str_has_prefix (name, wanted)
         && strchr (".@", name[strlen (wanted)]) != NULL;
}

static gboolean
leaves_runtime (CgRuntimeLeak state, const CgProfile *profile, const CgFunction *function)
{
  const char *name = cg_profile_string (profile, function->name);
  const char *module = cg_path_get_base (cg_profile_string (profile, function->module));

  for (guint i = 0; i < G_N_ELEMENTS (constructor_callers); i++)
    if (is_function (name, constructor_callers[i]))
      return TRUE;
  if (module == NULL || function->module == state.module)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (runtime_modules); i++)
    if (g_str_has_prefix (module, runtime_modules[i]))
      return FALSE;
  return TRUE;
}

CgRuntimeLeak
cg_runtime_leaks_enter (CgRuntimeLeak state, const CgProfile *profile, CgFunctionId id)
{
  const CgFunction *function = &profile->functions.data[id];
  const char *name = cg_profile_string (profile, function->name);

  if (state.rule != 0 && !leaves_runtime (state, profile, function))
    return state;
  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    if (is_function (name, rules[i].functions[0] ?: rules[i].name)
        || is_function (name, rules[i].functions[1]))
      return (CgRuntimeLeak){ i + 1, function->module };
  return (CgRuntimeLeak){ 0 };
}
