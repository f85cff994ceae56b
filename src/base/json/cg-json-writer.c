/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/json/cg-json-writer.h"

#include "base/cg-escape.h"

#include <math.h>

/* Writes all that goes before a value, and returns the string to append the value to. */
static GString *
begin_value (CgJsonWriter *writer, const char *key, gboolean is_object)
{
  gboolean starts_line =
      (writer->depth == 1 && !writer->is_first) || (writer->depth > 0 && key == NULL && is_object);

  if (!writer->is_first)
    g_string_append_c (writer->out, ',');
  if (starts_line)
    g_string_append_c (writer->out, '\n');
  for (guint i = 0; i < (starts_line ? writer->depth : !writer->is_first); i++)
    g_string_append_c (writer->out, ' ');
  writer->is_first = FALSE;
  if (key != NULL)
    {
      cg_escape_json (writer->out, key);
      g_string_append (writer->out, ": ");
    }
  return writer->out;
}

static void
begin_container (CgJsonWriter *writer, const char *key, char bracket)
{
  g_string_append_c (begin_value (writer, key, bracket == '{'), bracket);
  writer->depth++;
  writer->is_first = TRUE;
}

static void
end_container (CgJsonWriter *writer, char bracket)
{
  g_return_if_fail (writer->depth > 0);

  g_string_append_c (writer->out, bracket);
  writer->is_first = FALSE;
  if (--writer->depth == 0)
    g_string_append_c (writer->out, '\n');
}

void
cg_json_begin_object (CgJsonWriter *writer, const char *key)
{
  begin_container (writer, key, '{');
}

void
cg_json_begin_array (CgJsonWriter *writer, const char *key)
{
  begin_container (writer, key, '[');
}

void
cg_json_end_object (CgJsonWriter *writer)
{
  end_container (writer, '}');
}

void
cg_json_end_array (CgJsonWriter *writer)
{
  end_container (writer, ']');
}

void
cg_json_write_string (CgJsonWriter *writer, const char *key, const char *value)
{
  cg_escape_json (begin_value (writer, key, FALSE), value);
}

void
cg_json_write_strings (CgJsonWriter *writer, const char *key, const GPtrArray *values)
{
  cg_json_begin_array (writer, key);
  for (guint i = 0; i < values->len; i++)
    cg_json_write_string (writer, NULL, values->pdata[i]);
  cg_json_end_array (writer);
}

void
cg_json_write_integer (CgJsonWriter *writer, const char *key, gint64 value)
{
  cg_append_number (begin_value (writer, key, FALSE), value);
}

void
cg_json_write_boolean (CgJsonWriter *writer, const char *key, gboolean value)
{
  g_string_append (begin_value (writer, key, FALSE), value ? "true" : "false");
}

void
cg_json_write_real (CgJsonWriter *writer, const char *key, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  /* Fifteen digits print 0.1 as it was typed. Seventeen are used only if fifteen do not read
   * back as the same number. */
  g_ascii_formatd (digits, sizeof digits, "%.15g", value);
  if (g_ascii_strtod (digits, NULL) != value)
    g_ascii_dtostr (digits, sizeof digits, value);
  g_string_append (begin_value (writer, key, FALSE), isfinite (value) ? digits : "null");
}

void
cg_json_write_null (CgJsonWriter *writer, const char *key)
{
  cg_json_write_string (writer, key, NULL);
}

void
cg_json_write_unsigned (CgJsonWriter *writer, const char *key, guint64 value)
{
  g_string_append_printf (begin_value (writer, key, FALSE), "%" G_GUINT64_FORMAT, value);
}
