/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A run of bytes inside some buffer, and numbers read from their digits whatever the locale. Any
 * thread may call these. A CgText owns nothing and need not be terminated, and every result
 * points into the text that was passed in. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  const char *data;
  gsize length;
} CgText;

/* Expands to the two arguments that "%.*s" takes in a format. */
#define CG_TEXT_ARGS(text) (int) (text).length, (text).data

static inline CgText
cg_text_between (const char *begin, const char *end)
{
  return (CgText){ begin, end - begin };
}

static inline CgText
cg_text_of (const char *string)
{
  return (CgText){ string, string != NULL ? strlen (string) : 0 };
}

static inline gboolean
cg_text_has_prefix (CgText text, const char *prefix)
{
  return text.length >= strlen (prefix) && memcmp (text.data, prefix, strlen (prefix)) == 0;
}

static inline gboolean
cg_text_equal (CgText text, const char *string)
{
  return text.length == strlen (string) && memcmp (text.data, string, text.length) == 0;
}

/* Returns @text without the ASCII white space at both ends. */
CgText cg_text_strip (CgText text);

/* Takes the next line, without its LF or CRLF, off the front of @rest. FALSE if nothing is left. */
gboolean cg_text_next_line (CgText *rest, CgText *line);

/* Returns the last component of a path from a profile, or NULL if @path is NULL. Backslashes
 * separate components too, since the profile may come from Windows. */
const char *cg_path_get_base (const char *path);

/* The value of each byte as a hexadecimal digit, or 0xff. */
extern const guint8 cg_digit_values[256];

/* These two read the digits at *@cursor and move it past them. They check no bounds, so a byte
 * that is not a digit must follow. They return FALSE and change nothing if there are no digits
 * or the number does not fit in 64 bits. */
static inline gboolean
cg_scan_hex (const char **cursor, guint64 *value)
{
  const char *at = *cursor;
  guint64 sum = 0;

  for (guint digit; (digit = cg_digit_values[(guint8) *at]) < 16; at++)
    {
      if (G_UNLIKELY (sum >> 60 != 0))
        return FALSE;
      sum = sum << 4 | digit;
    }
  if (at == *cursor)
    return FALSE;
  *cursor = at;
  *value = sum;
  return TRUE;
}

static inline gboolean
cg_scan_decimal (const char **cursor, guint64 *value)
{
  const char *at = *cursor;
  guint64 sum = 0;

  for (guint digit; (digit = (guint8) *at - '0') < 10; at++)
    if (G_UNLIKELY (__builtin_mul_overflow (sum, 10, &sum)
                    || __builtin_add_overflow (sum, digit, &sum)))
      return FALSE;
  if (at == *cursor)
    return FALSE;
  *cursor = at;
  *value = sum;
  return TRUE;
}

/* Reads all of @text as [-+]digits[.digits][e[-+]digits], multiplies by ten to the @power and
 * rounds halves away from zero, without passing through a double. @was_rounded may be NULL.
 * FALSE if it is no such number or does not fit. */
gboolean cg_text_to_scaled (CgText text, int power, gint64 *value, gboolean *was_rounded);
