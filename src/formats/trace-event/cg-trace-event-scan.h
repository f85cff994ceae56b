/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The members that make up most of a large trace, scanned straight from the input's window. Each
 * function takes only the plainest form, and returns NULL to leave any other to the JSON reader.
 * The zero bytes after the window stop every scan, and allow loading whole words.
 *
 * The caller owns the cache, which starts zeroed. Only the thread that reads the file may use
 * it. */
#pragma once

#include "base/json/cg-json.h"
#include "model/cg-builder.h"

#define CG_NAME_CACHE_BITS 12
#define CG_MAX_PLAIN_DIGITS 16 /* microseconds since 1970 have as many */

/* The strings that were seen last, found by their length and the bytes at both ends. */
typedef struct
{
  struct
  {
    guint64 head;
    guint64 tail;
    guint32 length;
    CgStringId id;
  } slots[1 << CG_NAME_CACHE_BITS];
} CgNameCache;

static inline guint64
cg_load_word (const char *at)
{
  guint64 word;

  memcpy (&word, at, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* As cg_builder_string(), for text in the window. */
G_ALWAYS_INLINE static inline CgStringId
cg_name_cache_intern (CgNameCache *cache, CgBuilder *builder, const char *text, gsize length)
{
  const CgStrings *strings = cg_builder_get_strings (builder);
  guint64 head = cg_load_word (text);
  guint64 tail = 0;
  guint64 middle = 0;
  CgStringId id;
  gsize at;

  if (length < 8)
    head &= (G_GUINT64_CONSTANT (1) << 8 * length) - 1;
  else
    {
      tail = cg_load_word (text + length - 8);
      middle = cg_load_word (text + length / 2 - 4);
    }
  at = (head + 3 * tail + 5 * middle + length) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
       >> (64 - CG_NAME_CACHE_BITS);
  id = cache->slots[at].id;
  if (G_LIKELY (cache->slots[at].head == head && cache->slots[at].tail == tail
                && cache->slots[at].length == length
                && (length <= 16
                    || memcmp (cg_strings_get (strings, id) + 8, text + 8, length - 16) == 0)))
    return id;

  id = cg_builder_string (builder, text, length);
  if (strings->lengths.data[id] == length) /* the pool's copy differs if the text was not UTF-8 */
    cache->slots[at] = (typeof (cache->slots[at])){ head, tail, length, id };
  return id;
}

/* Moves past @key, which includes its quotes and colon, and past one space if there is one. Returns
 * FALSE if @key is not there. */
G_ALWAYS_INLINE static inline gboolean
cg_scan_key (const char **at, const char *key)
{
  if (memcmp (*at, key, strlen (key)) != 0)
    return FALSE;
  *at += strlen (key);
  if (G_UNLIKELY (**at == ' '))
    (*at)++;
  return TRUE;
}

/* Reads microseconds with at most three decimals into @time, as nanoseconds. Returns the end of
 * what it read. */
G_ALWAYS_INLINE static inline const char *
cg_scan_time (const char *at, gint64 *time)
{
  const char *first = at;
  guint64 sum = 0;

  for (guint digit; (digit = (guint8) *at - '0') < 10; at++)
    sum = sum * 10 + digit;
  if (G_UNLIKELY (at == first || at - first > CG_MAX_PLAIN_DIGITS
                  || (*first == '0' && at > first + 1)))
    return NULL;

  sum *= 1000;
  if (at[0] == '.' && (guint) (at[1] - '0') < 10)
    {
      sum += (at[1] - '0') * 100;
      at += 2;
      if ((guint) (*at - '0') < 10)
        sum += (*at++ - '0') * 10;
      if ((guint) (*at - '0') < 10)
        sum += *at++ - '0';
    }
  *time = sum;
  return sum <= G_MAXINT64 ? at : NULL;
}

/* Interns a string without escapes, or the digits of a whole number, as @name. Returns the end of
 * what it read. */
G_ALWAYS_INLINE static inline const char *
cg_scan_name (const char *at, CgNameCache *cache, CgBuilder *builder, CgStringId *name)
{
  gboolean is_string = *at == '"';
  const char *first = at + is_string;
  const char *end = is_string ? cg_json_scan_plain (first) : cg_json_scan_digits (first);

  if (is_string ? *end != '"' : end == first || (*first == '0' && end > first + 1))
    return NULL;
  *name = cg_name_cache_intern (cache, builder, first, end - first);
  return end + is_string;
}
