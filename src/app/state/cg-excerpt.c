/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "app/state/cg-excerpt.h"

#include "base/cg-escape.h"

#define TOOLTIP_LENGTH 600
#define MAX_WORD_LENGTH 48
#define ZERO_WIDTH_SPACE "\u200b"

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
cg_excerpt_for_tooltip (const char *text)
{
  g_autofree char *excerpt = cg_excerpt (text, TOOLTIP_LENGTH);
  guint word_length = 0;
  GString *tip;

  if (excerpt == NULL)
    return NULL;
  tip = g_string_new (NULL);
  for (const char *at = excerpt; *at != '\0'; at = g_utf8_next_char (at))
    {
      /* A long word breaks between two of its parts, if it has any. */
      if (*at != ' '
          && (word_length >= MAX_WORD_LENGTH
              || (word_length >= MAX_WORD_LENGTH / 2 && strchr (":(</", at[-1]) != NULL
                  && *at != ':')))
        {
          g_string_append (tip, ZERO_WIDTH_SPACE);
          word_length = 0;
        }
      word_length = *at == ' ' ? 0 : word_length + 1;
      g_string_append_unichar (tip, g_utf8_get_char (at));
    }
  return g_string_free (tip, FALSE);
}

char *
cg_excerpt_for_menu (const char *text)
{
  g_autofree char *excerpt = cg_excerpt (text, 2 * CG_EXCERPT_TITLE);
  GString *label = g_string_new (excerpt);

  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}
