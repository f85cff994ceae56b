/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/common/cg-reader-names.h"

#include "symbols/names/cg-demangle.h"

#define UNRESOLVED_NAME "<unresolved function>"

CgFunctionId
cg_reader_function (CgReader *reader, CgStringId name, CgStringId module, CgStringId key,
                    CgStringId file)
{
  const CgProfile *profile = reader->builder->profile;
  g_autofree char *demangled = cg_demangle (
      (CgText){ cg_profile_string (profile, name), profile->strings.lengths.data[name] });
  CgFunctionId function;

  if (demangled == NULL)
    return cg_builder_function (reader->builder, name, module, key, file);

  function = cg_builder_function (
      reader->builder, cg_builder_string (reader->builder, demangled, -1), module, key, file);
  cg_builder_set_mangled_name (reader->builder, function, name);
  return function;
}

/* Whether @name is "MODULE+0x…", "[MODULE]", or a module that has brackets of its own. */
static gboolean
is_named_after_module (const char *name, const char *module)
{
  gsize length = strlen (module);

  if (g_str_has_prefix (name, module))
    return g_str_has_prefix (name + length, "+0x") || (name[0] == '[' && name[length] == '\0');
  return name[0] == '[' && g_str_has_prefix (name + 1, module)
         && g_str_equal (name + 1 + length, "]");
}

void
cg_reader_flag_stand_in (CgReader *reader, CgFunctionId function)
{
  const CgProfile *profile = reader->builder->profile;
  const char *name = cg_profile_string (profile, profile->functions.data[function].name);
  const char *module = cg_profile_string (profile, profile->functions.data[function].module);

  /* Nearly all names are real, and this rules most of them out at once. */
  if (strchr ("0<?[", name[0]) == NULL && strchr (name, '+') == NULL)
    return;
  if (g_str_has_prefix (name, "0x"))
    cg_builder_flag_function (reader->builder, function,
                              CG_FUNCTION_NO_SYMBOL | CG_FUNCTION_BARE_ADDRESS);
  else if (g_str_equal (name, UNRESOLVED_NAME))
    cg_builder_flag_function (reader->builder, function,
                              CG_FUNCTION_NO_SYMBOL | CG_FUNCTION_PLACEHOLDER
                                  | CG_FUNCTION_CATCH_ALL);
  else if (g_str_has_prefix (name, "???")
           || is_named_after_module (name, cg_path_get_base (module) ?: "unknown"))
    cg_builder_flag_function (reader->builder, function,
                              CG_FUNCTION_NO_SYMBOL
                                  | (strstr (name, "+0x") == NULL ? CG_FUNCTION_CATCH_ALL : 0));
}

CgFunctionId
cg_reader_function_or_stand_in (CgReader *reader, CgStringId name, CgStringId module,
                                CgStringId key, CgStringId file)
{
  CgFunctionId function = cg_reader_function (reader, name, module, key, file);

  cg_reader_flag_stand_in (reader, function);
  return function;
}

static CgFunctionId
add_stand_in (CgReader *reader, const char *name, CgStringId module, CgFunctionFlags flags)
{
  CgFunctionId function =
      cg_builder_function (reader->builder, cg_builder_string (reader->builder, name, -1), module,
                           CG_NO_STRING, CG_NO_STRING);

  cg_builder_flag_function (reader->builder, function, CG_FUNCTION_NO_SYMBOL | flags);
  return function;
}

CgFunctionId
cg_reader_unknown_function (CgReader *reader, CgStringId module)
{
  const char *base =
      cg_path_get_base (cg_profile_string (reader->builder->profile, module) ?: "unknown");
  g_autofree char *name = base[0] == '[' && g_str_has_suffix (base, "]")
                              ? g_strdup (base)
                              : g_strconcat ("[", base, "]", NULL);

  return add_stand_in (reader, name, module, CG_FUNCTION_CATCH_ALL);
}

CgFunctionId
cg_reader_address_function (CgReader *reader, CgStringId module, guint64 address)
{
  const char *base = cg_path_get_base (cg_profile_string (reader->builder->profile, module));
  g_autofree char *name = g_strdup_printf ("%s%s0x%" G_GINT64_MODIFIER "x", base ?: "",
                                           base != NULL ? "+" : "", address);

  return add_stand_in (reader, name, module, base != NULL ? 0 : CG_FUNCTION_BARE_ADDRESS);
}

CgFunctionId
cg_reader_unresolved_function (CgReader *reader, CgStringId module)
{
  return add_stand_in (reader, UNRESOLVED_NAME, module,
                       CG_FUNCTION_PLACEHOLDER | CG_FUNCTION_CATCH_ALL);
}

void
cg_reader_adopt_standard_metric (CgMetric *metric)
{
  for (CgMetricRole role = 0; role < CG_N_ROLES; role++)
    {
      CgMetric standard = cg_metric_get_standard (role);

      if (g_strcmp0 (standard.name, metric->name) != 0)
        continue;
      metric->role = role;
      metric->kind = standard.kind;
      metric->title = metric->title ?: standard.title;
      metric->description = metric->description ?: standard.description;
    }
}

guint
cg_reader_bytes_metric (CgReader *reader)
{
  return cg_builder_metric (reader->builder,
                            &(CgMetric){ "bytes", _ ("Bytes"), .unit = CG_UNIT_BYTES });
}

static const struct
{
  const char *name;
  const char *title;
  const char *description;
  CgMetricRole role;
  CgMetricKind kind;
} pprof_types[] = {
  { "cpu", N_ ("CPU Time"), N_ ("Time spent running on a processor, summed over all threads."),
    CG_ROLE_CPU_TIME },
  { "wall", N_ ("Wall Time"), N_ ("Time spent running or waiting, summed over all threads."),
    CG_ROLE_DURATION },
  { "alloc_objects", N_ ("Allocated Objects"), N_ ("All objects ever allocated, freed or not."),
    CG_ROLE_ALLOCATION_COUNT },
  { "alloc_space", N_ ("Allocated Memory"), N_ ("All bytes ever asked for, freed or not."),
    CG_ROLE_ALLOCATED_BYTES },
  { "inuse_objects", N_ ("Objects in Use"),
    N_ ("Objects that had not been freed when the profile was taken."), CG_ROLE_LEAKED_COUNT,
    CG_METRIC_LEVEL },
  { "inuse_space", N_ ("Memory in Use"),
    N_ ("Memory that had not been freed when the profile was taken."), CG_ROLE_LEAKED_BYTES,
    CG_METRIC_LEVEL },
  { "contentions", N_ ("Contentions"), N_ ("How often a lock or a channel made something wait.") },
  { "delay", N_ ("Delay"), N_ ("Time spent waiting for locks or channels."), CG_ROLE_WAITING_TIME },
  { "goroutine", N_ ("Goroutines"), N_ ("Goroutines that were there when the profile was taken."),
    CG_ROLE_NONE, CG_METRIC_LEVEL },
  { "threadcreate", N_ ("Threads Created"), N_ ("How often a new system thread was started.") },
};

void
cg_reader_describe_pprof_metric (CgMetric *metric)
{
  for (guint i = 0; i < G_N_ELEMENTS (pprof_types); i++)
    if (g_str_equal (metric->name, pprof_types[i].name))
      {
        metric->title = _ (pprof_types[i].title);
        metric->description = _ (pprof_types[i].description);
        metric->role = pprof_types[i].role;
        metric->kind = pprof_types[i].kind;
      }
  cg_reader_adopt_standard_metric (metric);
}

guint
cg_reader_pprof_metric (CgReader *reader, const char *name, CgUnit unit)
{
  CgMetric metric = { name, .unit = unit };

  cg_reader_describe_pprof_metric (&metric);
  return cg_builder_metric (reader->builder, &metric);
}
