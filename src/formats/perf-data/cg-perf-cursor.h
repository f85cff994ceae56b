/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes numbers and strings from a part of a perf.data file, in the byte order of the machine that
 * recorded it. Past the end it gives zeros and notes that, so a caller checks only once. */
#pragma once

#include "base/cg-text.h"

typedef struct
{
  const guint8 *at;
  const guint8 *end;
  gboolean is_big_endian;
  gboolean has_overrun;
} CgPerfCursor;

static inline CgPerfCursor
cg_perf_cursor (gconstpointer bytes, gsize size, gboolean is_big_endian)
{
  return (CgPerfCursor){ bytes, (const guint8 *) bytes + size, is_big_endian };
}

static inline gsize
cg_perf_cursor_get_rest (const CgPerfCursor *cursor)
{
  return cursor->end - cursor->at;
}

/* The next @n items of @size bytes each, or an empty cursor if there are fewer. */
static inline CgPerfCursor
cg_perf_take (CgPerfCursor *cursor, guint64 n, gsize size)
{
  const guint8 *start = cursor->at;
  guint64 length;

  if (G_UNLIKELY (__builtin_mul_overflow (n, size, &length)
                  || length > cg_perf_cursor_get_rest (cursor)))
    {
      cursor->has_overrun = TRUE;
      cursor->at = cursor->end;
      return cg_perf_cursor (start, 0, cursor->is_big_endian);
    }
  cursor->at += length;
  return cg_perf_cursor (start, length, cursor->is_big_endian);
}

static inline guint64
cg_perf_take_number (CgPerfCursor *cursor, gsize size)
{
  CgPerfCursor bytes = cg_perf_take (cursor, 1, size);
  guint64 number = 0;

  if (bytes.at == bytes.end)
    return 0;
  memcpy (&number, bytes.at, size);
  return cursor->is_big_endian ? GUINT64_FROM_BE (number) >> (64 - 8 * size)
                               : GUINT64_FROM_LE (number);
}

static inline guint32
cg_perf_take_u32 (CgPerfCursor *cursor)
{
  return cg_perf_take_number (cursor, 4);
}

static inline guint64
cg_perf_take_u64 (CgPerfCursor *cursor)
{
  return cg_perf_take_number (cursor, 8);
}

/* A field that only some records have. It is 0 where it is absent. */
static inline guint64
cg_perf_take_u64_if (CgPerfCursor *cursor, guint64 is_present)
{
  return is_present ? cg_perf_take_u64 (cursor) : 0;
}

/* The rest, up to its first NUL. The caller frees it. */
static inline char *
cg_perf_dup_text (CgPerfCursor cursor)
{
  return g_strndup ((const char *) cursor.at,
                    strnlen ((const char *) cursor.at, cg_perf_cursor_get_rest (&cursor)));
}

/* A string that follows its padded length. The caller frees it. */
static inline char *
cg_perf_take_string (CgPerfCursor *cursor)
{
  guint32 length = cg_perf_take_u32 (cursor);

  return cg_perf_dup_text (cg_perf_take (cursor, length, 1));
}
