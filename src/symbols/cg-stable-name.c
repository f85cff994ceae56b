/* What stays of a name from build to build. */

#include "symbols/cg-short-name.h"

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
