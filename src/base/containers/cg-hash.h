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
cg_hash_bytes (const void *data, gsize length)
{
  const guint8 *bytes = data;
  guint64 hash = length;
  guint64 word = 0;

  for (; length >= 8; bytes += 8, length -= 8)
    {
      memcpy (&word, bytes, 8);
      hash = ((hash << 27 | hash >> 37) ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
    }
  for (word = 0; length > 0; length--)
    word = word << 8 | bytes[length - 1];
  return cg_hash_number (hash + word * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9));
}
