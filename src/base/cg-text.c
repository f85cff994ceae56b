/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/cg-text.h"

const guint8 cg_digit_values[256] = {
  [0 ... '0' - 1] = 0xff,
  ['0'] = 0,
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  ['9' + 1 ... 'A' - 1] = 0xff,
  ['A'] = 10,
  11,
  12,
  13,
  14,
  15,
  ['F' + 1 ... 'a' - 1] = 0xff,
  ['a'] = 10,
  11,
  12,
  13,
  14,
  15,
  ['f' + 1 ... 255] = 0xff,
};

CgText
cg_text_strip (CgText text)
{
  while (text.length > 0 && g_ascii_isspace (text.data[text.length - 1]))
    text.length--;
  while (text.length > 0 && g_ascii_isspace (text.data[0]))
    text = (CgText){ text.data + 1, text.length - 1 };
  return text;
}

gboolean
cg_text_next_line (CgText *rest, CgText *line)
{
  const char *end;
  const char *newline;

  if (rest->length == 0)
    return FALSE;
  end = rest->data + rest->length;
  newline = memchr (rest->data, '\n', rest->length);
  *line = cg_text_between (rest->data, newline != NULL ? newline : end);
  *rest = cg_text_between (newline != NULL ? newline + 1 : end, end);
  if (line->length > 0 && line->data[line->length - 1] == '\r')
    line->length--;
  return TRUE;
}

const char *
cg_path_get_base (const char *path)
{
  const char *base = path;

  for (const char *at = path; at != NULL && *at != '\0'; at++)
    if ((*at == '/' || *at == '\\') && at[1] != '\0')
      base = at + 1;
  return base;
}

static const char *
skip_digits (const char *at, const char *end)
{
  while (at < end && (guint) (*at - '0') < 10)
    at++;
  return at;
}

static gboolean
take_sign (const char **at, const char *end)
{
  return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

gboolean
cg_text_to_scaled (CgText text, int power, gint64 *value, gboolean *was_rounded)
{
  const char *end = text.data + text.length;
  const char *first = text.data;
  gboolean is_negative = take_sign (&first, end);
  const char *point = skip_digits (first, end);
  const char *last = point < end && *point == '.' ? skip_digits (point + 1, end) : point;
  gint64 n_whole = (point - first) + power; /* digits before the point, once scaled */
  gboolean rounds_up = FALSE;
  gboolean is_inexact = FALSE;
  gint64 sum = 0;

  if (point == first && last <= point + 1)
    return FALSE;
  if (last < end)
    {
      const char *at = last + 1;
      gboolean is_down = take_sign (&at, end);
      gint64 exponent = 0;

      if ((*last != 'e' && *last != 'E') || at == end || skip_digits (at, end) != end)
        return FALSE;
      for (; at < end; at++)
        exponent = MIN (exponent * 10 + (*at - '0'), G_MAXINT32);
      n_whole += is_down ? -exponent : exponent;
    }

  for (const char *at = first; at < last; at++)
    {
      if (at == point)
        continue;
      if (n_whole <= 0)
        {
          rounds_up |= n_whole == 0 && *at >= '5';
          is_inexact |= *at != '0';
        }
      else if (__builtin_mul_overflow (sum, 10, &sum)
               || __builtin_add_overflow (sum, *at - '0', &sum))
        return FALSE;
      n_whole--;
    }
  for (; n_whole > 0 && sum != 0; n_whole--)
    if (__builtin_mul_overflow (sum, 10, &sum))
      return FALSE;
  if (__builtin_add_overflow (sum, rounds_up, &sum))
    return FALSE;

  *value = is_negative ? -sum : sum;
  if (was_rounded != NULL)
    *was_rounded = is_inexact;
  return TRUE;
}
