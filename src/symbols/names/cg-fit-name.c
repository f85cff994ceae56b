/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/names/cg-fit-name.h"

#include "symbols/names/cg-short-name.h"

char *
cg_fit_name (const char *short_name, glong n_characters)
{
  const char *rest = short_name;
  glong n_left = g_utf8_strlen (short_name, -1);
  g_autofree char *start = NULL;

  if (n_left <= n_characters)
    return g_strdup (short_name);
  for (const char *next; (next = cg_short_name_skip_scope (rest)) != NULL; rest = next)
    {
      n_left -= g_utf8_strlen (rest, next - rest);
      if (n_left < n_characters)
        return g_strconcat ("…", next, NULL);
    }
  if (n_left <= n_characters)
    return g_strdup (rest);
  start = g_utf8_substring (rest, 0, n_characters - 1);
  return g_strconcat (start, "…", NULL);
}
