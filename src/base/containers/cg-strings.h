/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A pool that holds each string once, and names it by a small number.
 *
 * Every string reads back as valid UTF-8. Its identity goes by the bytes that were given, so two
 * names that differ only in bytes that are not UTF-8 look alike and still have two ids.
 *
 * The pool owns all texts that it returns. Several threads may read it, but only while none adds
 * to it. */
#pragma once

#include "base/cg-text.h"
#include "base/containers/cg-index.h"
#include "base/containers/cg-vec.h"

typedef guint32 CgStringId;

/* The id of the empty string, which stands for an unknown name and reads back as NULL. */
#define CG_NO_STRING 0

typedef struct
{
  CG_VEC (const char *) texts;
  CgIds lengths;
  CG_VEC (char *) blocks; /* the memory that holds the texts */
  gsize block_size;       /* of the last block */
  gsize block_used;
  CgIndex index;
  GHashTable *originals; /* from id to GBytes, for strings that were not UTF-8; or NULL */
} CgStrings;

void cg_strings_init (CgStrings *strings);
void cg_strings_clear (CgStrings *strings);

/* See cg_vec_unshare(). The strings keep their ids, but their texts move. */
void cg_strings_unshare (CgStrings *strings);

/* Returns the id of @text, and copies it into the pool if it is new. @length is -1 for a
 * terminated string, which may be NULL. Bytes that are not UTF-8 read back as U+FFFD. */
CgStringId cg_strings_intern (CgStrings *strings, const char *text, gssize length);

/* Says that @text will soon be interned, which then need not wait for the memory. */
void cg_strings_prefetch (const CgStrings *strings, CgText text);

/* Returns NULL for CG_NO_STRING. The text stays where it is for as long as the pool lives. */
static inline const char *
cg_strings_get (const CgStrings *strings, CgStringId id)
{
  return strings->texts.data[id];
}

/* Returns the bytes that were interned, which may not be UTF-8. Use them to copy a string into
 * another pool, so that it stays distinct from strings that only look like it. */
CgText cg_strings_get_original (const CgStrings *strings, CgStringId id);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgStrings, cg_strings_clear)
