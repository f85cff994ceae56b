/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-escape.h"

/* Returns what to show in place of a control character: its picture from Unicode, or U+FFFD if
 * it has none. Returns 0 for a character that is safe to show. */
static gunichar
get_stand_in (gunichar c)
{
  if (c < 0x20)
    return 0x2400 + c;
  /* The overrides of text direction can make a line read as something else. */
  return (c >= 0x7f && c < 0xa0) || (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)
                 || c == 0xfffe || c == 0xffff
             ? 0xfffd
             : 0;
}

static gboolean
is_plain_in_json (guchar byte)
{
  return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\';
}

/* JSON allows the C1 controls unescaped, but a terminal that shows the output would obey them,
 * so they are escaped too. */
void
cg_escape_json (GString *out, const char *text)
{
  if (text == NULL)
    {
      g_string_append (out, "null");
      return;
    }
  g_string_append_c (out, '"');
  for (;;)
    {
      const char *plain = text;
      gunichar c;

      while (is_plain_in_json (*text))
        text++;
      g_string_append_len (out, plain, text - plain);
      if (*text == '\0')
        break;
      c = g_utf8_get_char_validated (text, -1);
      text = g_unichar_validate (c) ? g_utf8_next_char (text) : text + 1;
      if (c == '"' || c == '\\')
        g_string_append_c (g_string_append_c (out, '\\'), c);
      else if (get_stand_in (c) != 0)
        g_string_append_printf (out, "\\u%04x", c);
      else
        g_string_append_unichar (out, g_unichar_validate (c) ? c : 0xfffd);
    }
  g_string_append_c (out, '"');
}

static void
append_without_controls (GString *out, const char *text, const char *allowed)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      g_string_append_unichar (out, strchr (allowed, *at) != NULL ? c : get_stand_in (c) ?: c);
    }
}

void
cg_escape_controls (GString *out, const char *text)
{
  append_without_controls (out, text, "");
}

char *
cg_escape_controls_dup (const char *text)
{
  GString *out = g_string_new (NULL);

  cg_escape_controls (out, text);
  return g_string_free (out, FALSE);
}

void
cg_escape_csv (GString *out, const char *text)
{
  g_autoptr (GString) field = NULL;

  if (text == NULL || *text == '\0')
    return;
  /* A spreadsheet may trim a field before it looks for a formula. */
  field = g_string_new (strspn (text + strspn (text, " \n"), "=+-@\t\r") > 0 ? "'" : "");
  append_without_controls (field, text, "\t\n");
  if (strpbrk (field->str, ",;\"\n\t") == NULL)
    {
      g_string_append (out, field->str);
      return;
    }
  g_string_append_c (out, '"');
  for (const char *at = field->str; *at != '\0'; at++)
    g_string_append_len (out, *at == '"' ? "\"\"" : at, 1 + (*at == '"'));
  g_string_append_c (out, '"');
}

void
cg_escape_xml (GString *out, const char *text)
{
  g_autofree char *plain = cg_escape_controls_dup (text);
  g_autofree char *escaped = g_markup_escape_text (plain, -1);

  g_string_append (out, escaped);
}

void
cg_escape_markdown (GString *out, const char *text)
{
  g_autofree char *plain = cg_escape_controls_dup (text);

  for (const char *at = plain; *at != '\0'; at++)
    {
      /* GitHub makes a link of whatever follows "www.". */
      if (strchr ("\\`*_[]<>|&~#!$@:", *at) != NULL
          || (at - plain >= 3 && g_ascii_strncasecmp (at - 3, "www.", 4) == 0))
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
    }
}

void
cg_append_number (GString *out, gint64 number)
{
  guint64 rest = number < 0 ? -(guint64) number : (guint64) number;
  char digits[24];
  char *at = digits + sizeof digits;

  do
    *--at = '0' + rest % 10;
  while ((rest /= 10) > 0);
  if (number < 0)
    *--at = '-';
  g_string_append_len (out, at, digits + sizeof digits - at);
}
