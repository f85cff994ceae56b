/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-escape.h"
#include "export/html/cg-html-parts.h"

#define MAX_TEXT_SIZE 300

void
cg_html_put_text (GString *out, const char *text)
{
  g_autofree char *start = g_strndup (text ?: "", MAX_TEXT_SIZE + 1);
  gboolean is_long = strlen (start) > MAX_TEXT_SIZE;

  if (is_long)
    *(g_utf8_find_prev_char (start, start + MAX_TEXT_SIZE) ?: start) = '\0';
  cg_escape_xml (out, start);
  if (is_long)
    g_string_append (out, "…");
}

void
cg_html_take_element (GString *out, const char *tag, char *text)
{
  g_string_append_printf (out, "<%s>", tag);
  cg_html_put_text (out, text);
  g_string_append_printf (out, "</%.*s>", (int) strcspn (tag, " "), tag);
  g_free (text);
}

void
cg_html_put_number (GString *out, double number, int n_decimals)
{
  char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];

  g_snprintf (format, sizeof format, "%%.%df", n_decimals);
  g_string_append (out, g_ascii_formatd (text, sizeof text, format, number));
}
