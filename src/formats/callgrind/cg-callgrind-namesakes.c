/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Cachegrind cannot mark inlined code, so it repeats a function under each file that was inlined
 * into it. There, as in cg_annotate, a function is its name alone. */

#include "formats/callgrind/cg-callgrind-private.h"

/* Higher for a file that is likelier to hold the function's definition. */
static guint
rank_file (const CgProfile *profile, CgStringId file)
{
  static const char *const headers[] = { ".h",   ".hh",  ".hpp", ".hxx", ".h++",
                                         ".tcc", ".inl", ".ipp", ".inc", NULL };
  const char *path, *extension;

  if (file == CG_NO_STRING)
    return 0;
  path = cg_profile_string (profile, file);
  extension = strrchr (cg_path_get_base (path), '.');
  /* The headers of the C++ library have no extension. Rust's library is under "/rustc/". */
  if (extension == NULL || g_strv_contains (headers, extension)
      || g_str_has_prefix (path, "/rustc/"))
    return 1;
  return 2;
}

void
cg_callgrind_join_namesakes (CgCallgrind *self)
{
  const CgProfile *profile = self->builder->profile;
  g_autofree CgFunction *joined = g_new0 (CgFunction, profile->functions.len);
  g_autofree CgFunctionId *new_ids = g_new (CgFunctionId, profile->functions.len);
  gsize n_joined = 0;

  for (gsize i = 0; i < profile->functions.len; i++)
    {
      CgFunction function = profile->functions.data[i];
      CgFunctionId first = self->first_functions.data[function.name];
      CgFunction *kept;

      new_ids[i] = first == i ? n_joined++ : new_ids[first];
      kept = &joined[new_ids[i]];
      if (first == i || rank_file (profile, function.file) > rank_file (profile, kept->file))
        *kept = function;
      kept->key = CG_NO_STRING;
    }
  for (gsize i = 0; i < self->block_functions.len; i++)
    if (self->block_functions.data[i] != CG_NONE)
      self->block_functions.data[i] = new_ids[self->block_functions.data[i]];
  cg_builder_replace_functions (self->builder, joined, n_joined, new_ids);
}
