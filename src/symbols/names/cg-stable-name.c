/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What stays of a name from build to build. */

#include "base/cg-text.h"
#include "symbols/names/cg-short-name.h"

gboolean
cg_is_jit_module (const char *module)
{
  const char *base = cg_path_get_base (module);

  return (g_str_has_prefix (base, "perf-") || g_str_has_prefix (base, "jitted-"))
         && g_regex_match_simple ("^(perf-\\d+\\.map|jitted-\\d+-\\d+\\.so)$", base, 0, 0);
}

char *
cg_stable_name (const char *name)
{
  static GRegex *volatile_parts;

  if (strpbrk (name, ".:[") == NULL)
    return g_strdup (name);
  if (g_once_init_enter (&volatile_parts))
    g_once_init_leave (
        &volatile_parts,
        g_regex_new (" \\[clone [^\\]]*\\]"
                     "|\\.(?:isra|constprop|part|lto_priv|llvm|__uniq|specialized|cold)\\.[0-9A-F]+"
                     "|\\.(?:cold|localalias)$"
                     "|::h[0-9a-f]{16}\\b|\\[[0-9a-f]{12,16}\\]|(?<=^\\(anonymous )([^:]*):\\d+",
                     G_REGEX_OPTIMIZE, 0, NULL));
  return g_regex_replace (volatile_parts, name, -1, 0, "\\1", 0, NULL) ?: g_strdup (name);
}
