/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-excerpt.h"

#include "base/cg-escape.h"

char *
cg_excerpt (const char *text, gsize length)
{
  g_autofree char *start = NULL;
  const char *end;
  GString *line;

  if (text == NULL)
    return NULL;
  end = strnlen (text, length + 1) > length
            ? g_utf8_find_prev_char (text, text + length + 1) ?: text
            : text + strlen (text);
  start = g_utf8_make_valid (text, end - text);
  /* Few fonts have the control pictures for tabs and line breaks, so they become blanks instead. */
  g_strdelimit (start, "\t\n\r", ' ');
  line = g_string_new (NULL);
  cg_escape_controls (line, start);
  return g_string_free (g_string_append (line, *end != '\0' ? "…" : ""), FALSE);
}

char *
cg_excerpt_for_menu (const char *text)
{
  g_autofree char *excerpt = cg_excerpt (text, 2 * CG_EXCERPT_TITLE);
  GString *label = g_string_new (excerpt);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}
