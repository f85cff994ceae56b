/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/containers/cg-strings.h"

#include "base/cg-memory.h"

#define MIN_BLOCK_SIZE (4 << 10)
#define MAX_BLOCK_SIZE (32 << 20)

typedef struct
{
  const CgStrings *strings;
  const char *text;
  gsize length;
} Wanted;

void
cg_strings_init (CgStrings *strings)
{
  *strings = (CgStrings){ 0 };
  cg_vec_push (&strings->texts, NULL);
  cg_vec_push (&strings->lengths, 0);
}

void
cg_strings_clear (CgStrings *strings)
{
  cg_vec_clear (&strings->texts);
  cg_vec_clear (&strings->lengths);
  cg_index_clear (&strings->index);
  g_clear_pointer (&strings->originals, g_hash_table_unref);
  for (gsize i = 0; i < strings->blocks.len; i++)
    g_free (strings->blocks.data[i]);
  cg_vec_clear (&strings->blocks);
  strings->block_size = strings->block_used = 0;
}

/* Copies @text into the last block. A GStringChunk is not used because its blocks stay small,
 * while these grow until they are large enough for huge pages. */
static const char *
store_text (CgStrings *strings, const char *text, gsize length)
{
  char *copy;

  if (length >= strings->block_size - strings->block_used)
    {
      strings->block_size =
          MAX (CLAMP (strings->block_size * 4, MIN_BLOCK_SIZE, MAX_BLOCK_SIZE), length + 1);
      strings->block_used = 0;
      cg_vec_push (&strings->blocks, cg_bulk_new (char, strings->block_size));
    }
  copy = memcpy (cg_vec_last (&strings->blocks) + strings->block_used, text, length);
  copy[length] = '\0';
  strings->block_used += length + 1;
  if (strings->block_used % CG_HUGE_PAGE_SIZE <= length + 1)
    cg_memory_prepare (copy + length + 1,
                       MIN (strings->block_size - strings->block_used, 4 * CG_HUGE_PAGE_SIZE));
  return copy;
}

CgText
cg_strings_get_original (const CgStrings *strings, CgStringId id)
{
  GBytes *original = G_UNLIKELY (strings->originals != NULL)
                         ? g_hash_table_lookup (strings->originals, GUINT_TO_POINTER (id))
                         : NULL;

  if (original != NULL)
    return (CgText){ g_bytes_get_data (original, NULL), g_bytes_get_size (original) };
  return (CgText){ strings->texts.data[id], strings->lengths.data[id] };
}

static gboolean
is_wanted (guint32 id, gconstpointer data)
{
  const Wanted *wanted = data;
  CgText known = cg_strings_get_original (wanted->strings, id);

  return known.length == wanted->length && memcmp (known.data, wanted->text, wanted->length) == 0;
}

/* Nearly every name is plain ASCII, and this check is several times faster than
 * g_utf8_validate(). */
static gboolean
is_ascii (const char *text, gsize length)
{
  const guint64 ones = G_MAXUINT64 / 255;
  guint64 seen = 0;
  gsize i = 0;

  for (guint64 word; i + 8 <= length; i += 8)
    {
      memcpy (&word, text + i, 8);
      /* Subtracting 1 from a NUL sets its top bit, so NULs fail too. */
      seen |= word | (word - ones);
    }
  for (; i < length; i++)
    seen |= (guint8) text[i] | (guint8) (text[i] - 1);
  return (seen & ones << 7) == 0;
}

static void
append (CgStrings *strings, const char *text, gsize length)
{
  g_autofree char *valid = NULL;

  if (!is_ascii (text, length) && !g_utf8_validate_len (text, length, NULL))
    {
      if (strings->originals == NULL)
        strings->originals =
            g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
      g_hash_table_insert (strings->originals, GUINT_TO_POINTER (strings->texts.len),
                           g_bytes_new (text, length));
      text = valid = g_utf8_make_valid (text, length);
      length = strlen (valid);
    }
  cg_vec_push (&strings->texts, store_text (strings, text, length));
  cg_vec_push (&strings->lengths, length);
}

CgStringId
cg_strings_intern (CgStrings *strings, const char *text, gssize length)
{
  Wanted wanted = { strings, text, length };
  CgStringId id;

  if (length < 0)
    wanted.length = text != NULL ? strlen (text) : 0;
  if (wanted.length == 0)
    return CG_NO_STRING;

  id = cg_index_intern (&strings->index, cg_hash_bytes (text, wanted.length), is_wanted, &wanted,
                        strings->texts.len);
  if (id == strings->texts.len)
    append (strings, text, wanted.length);
  return id;
}

void
cg_strings_prefetch (const CgStrings *strings, CgText text)
{
  cg_index_prefetch (&strings->index, cg_hash_bytes (text.data, text.length));
}

void
cg_strings_unshare (CgStrings *strings)
{
  CgStrings shared = *strings;

  cg_strings_init (strings);
  for (CgStringId id = CG_NO_STRING + 1; id < shared.texts.len; id++)
    {
      CgText text = cg_strings_get_original (&shared, id);

      cg_strings_intern (strings, text.data, (gssize) text.length);
    }
}
