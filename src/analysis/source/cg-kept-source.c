/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/source/cg-kept-source.h"

CgSource
cg_kept_source_find (const CgAggregateSide *side_data, CgFunctionId function, const char *file)
{
  const CgKeptCode *code = side_data->profile->kept_code;
  const CgKeptSource *found = NULL;
  g_autoptr (GBytes) bytes = NULL;
  CgStringId text = CG_NO_STRING;
  CgText contents;

  for (gsize i = 0; code != NULL && i < code->sources.len; i++)
    {
      const CgKeptSource *kept = &code->sources.data[i];

      if (g_strcmp0 (cg_strings_get (&code->strings, kept->file), file) != 0)
        continue;
      /* Files of different builds were added up, so no one text fits their costs. */
      if (text != CG_NO_STRING && text != kept->text)
        return (CgSource){ CG_SOURCE_MISSING };
      text = kept->text;
      /* What proves a text right for one function proves it for all in the file. */
      if (side_data->joined[kept->function] == function || (found == NULL && kept->is_verified))
        found = kept;
    }
  if (found == NULL)
    return (CgSource){ CG_SOURCE_MISSING };
  contents = cg_strings_get_original (&code->strings, found->text);
  bytes = g_bytes_new (contents.data, contents.length);
  return (CgSource){ found->is_verified   ? CG_SOURCE_VERIFIED
                     : found->is_doubtful ? CG_SOURCE_DOUBTFUL
                     : found->shift != 0  ? CG_SOURCE_SHIFTED
                                          : CG_SOURCE_UNVERIFIED,
                     cg_source_text_new (file, bytes), found->shift, TRUE };
}

void
cg_kept_source_add (CgKeptCode *code, CgFunctionId function, const char *file,
                    const CgSource *source)
{
  gsize size;
  const char *text = g_bytes_get_data (source->text->bytes, &size);
  CgKeptSource kept = { function,
                        cg_strings_intern (&code->strings, file, -1),
                        cg_strings_intern (&code->strings, text, size),
                        source->state == CG_SOURCE_VERIFIED,
                        source->state == CG_SOURCE_DOUBTFUL,
                        source->shift };

  if (kept.text != CG_NO_STRING)
    cg_vec_push (&code->sources, kept);
}

gboolean
cg_source_may_be_shared (const CgSource *source)
{
  static const char *const extensions[] = {
    ".adb", ".ads", ".asm",  ".c",   ".c++", ".cc",   ".cjs", ".cpp",   ".cs",    ".cu",
    ".cxx", ".d",   ".def",  ".f",   ".f90", ".go",   ".h",   ".h++",   ".hh",    ".hpp",
    ".hs",  ".hxx", ".inc",  ".inl", ".ipp", ".java", ".jl",  ".js",    ".jsx",   ".kt",
    ".l",   ".lua", ".m",    ".mjs", ".ml",  ".mm",   ".nim", ".pas",   ".php",   ".pl",
    ".pm",  ".py",  ".pyx",  ".r",   ".rb",  ".rs",   ".s",   ".scala", ".swift", ".tcc",
    ".ts",  ".tsx", ".vala", ".y",   ".zig", NULL,
  };
  g_autofree char *target = NULL;
  g_autofree char *extension = NULL;

  if (!cg_source_is_usable (source) || source->is_kept)
    return cg_source_is_usable (source);
  target = realpath (source->text->path, NULL);
  if (target == NULL)
    return FALSE;
  extension = g_ascii_strdown (strrchr (cg_path_get_base (target), '.') ?: "", -1);
  /* The headers of C++ have no extension. */
  return g_strv_contains (extensions, extension) || g_str_has_prefix (target, "/usr/include/");
}
