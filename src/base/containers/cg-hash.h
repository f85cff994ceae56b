/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The hash functions of the project's own tables. Any thread may call them. */
#pragma once

#include "base/cg-base.h"

static inline guint64
cg_hash_number (guint64 key)
{
  key = (key ^ (key >> 32)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  key = (key ^ (key >> 29)) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  return key ^ (key >> 32);
}

static inline guint64
cg_hash_add_word (guint64 hash, const guint8 *bytes)
{
  guint64 word;

  memcpy (&word, bytes, sizeof word);
  return ((hash << 27 | hash >> 37) ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

static inline guint64
cg_hash_bytes (const void *data, gsize length)
{
  const guint8 *bytes = data;
  guint64 hash = length;
  guint64 word;

  /* C++ names are hundreds of bytes long. Four hashes side by side do not wait for each other. */
  if (length >= 64)
    {
      guint64 lanes[4] = { hash, 1, 2, 3 };

      for (; length >= sizeof lanes; bytes += sizeof lanes, length -= sizeof lanes)
#pragma GCC unroll 4
        for (gsize i = 0; i < 4; i++)
          lanes[i] = cg_hash_add_word (lanes[i], bytes + 8 * i);
      for (gsize i = 0; i < 4; i++)
        hash = cg_hash_add_word (hash, (const guint8 *) &lanes[i]);
    }
  for (; length >= 8; bytes += 8, length -= 8)
    hash = cg_hash_add_word (hash, bytes);
  for (word = 0; length > 0; length--)
    word = word << 8 | bytes[length - 1];
  return cg_hash_number (hash + word * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9));
}
