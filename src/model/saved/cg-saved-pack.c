/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/saved/cg-saved-pack.h"

#define MAX_VARINT_SIZE 10
/* Fewer bytes than this are stored as they are, since compressing them would gain nothing. */
#define MIN_COMPRESSED_SIZE 256

CgPacker
cg_packer_begin (const CgStrings *strings, GCancellable *cancellable)
{
  CgPacker packer = { strings, cg_bulk_new_ids (strings->texts.len), .zstd = ZSTD_createCCtx (),
                      .cancellable = cancellable };

  packer.numbers[CG_NO_STRING] = 0;
  cg_vec_push (&packer.used, CG_NO_STRING);
  return packer;
}

void
cg_packer_clear (CgPacker *packer)
{
  g_free (packer->numbers);
  cg_vec_clear (&packer->used);
  cg_vec_clear (&packer->bytes);
  ZSTD_freeCCtx (packer->zstd);
}

void
cg_pack_bytes (CgPacker *packer, GVariantDict *section, const char *name, const guint8 *bytes,
               gsize size)
{
  gsize packed_size = ZSTD_compressBound (size);
  g_autofree guint8 *packed = g_malloc (packed_size);
  gboolean is_compressed = size >= MIN_COMPRESSED_SIZE;

  if (is_compressed)
    {
      packed_size = ZSTD_compress2 (packer->zstd, packed, packed_size, bytes, size);
      is_compressed = !ZSTD_isError (packed_size);
    }
  g_variant_dict_insert (section, name, "(b@ay)", is_compressed,
                         g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE,
                                                    is_compressed ? packed : bytes,
                                                    is_compressed ? packed_size : size, 1));
}

static inline guint64
load_number (const guint8 *at, gsize size)
{
  guint64 eight;
  guint32 four;
  guint16 two;

  switch (size)
    {
    case 8:
      memcpy (&eight, at, 8);
      return eight;
    case 4:
      memcpy (&four, at, 4);
      return four;
    case 2:
      memcpy (&two, at, 2);
      return two;
    default:
      return *at;
    }
}

static guint32
number_string (CgPacker *packer, CgStringId id)
{
  if (packer->numbers[id] == CG_NONE)
    {
      packer->numbers[id] = packer->used.len;
      cg_vec_push (&packer->used, id);
    }
  return packer->numbers[id];
}

/* Neighbours in a column are mostly close, so each number is stored as its difference from the one
 * before, with the sign in the lowest bit and seven bits to a byte. */
static void
pack_column (CgPacker *packer, GVariantDict *section, const char *name, const CgSavedColumn *column,
             const guint8 *rows, gsize n_rows, gsize row_size)
{
  CgSavedRows *bytes = &packer->bytes;
  guint64 previous = 0;

  bytes->len = 0;
  for (gsize row = 0; row < n_rows && !cg_is_cancelled_at (packer->cancellable, row); row++)
    {
      guint64 number = load_number (rows + row * row_size + column->offset, column->size);
      guint64 code;

      if (column->domain == CG_SAVED_STRINGS)
        number = number_string (packer, number);
      else if (column->domain == CG_SAVED_BOOLEAN)
        number = number != 0;
      code = (number - previous) << 1 ^ -((number - previous) >> 63);
      previous = number;
      cg_vec_reserve (bytes, bytes->len + MAX_VARINT_SIZE);
      for (; code >= 0x80; code >>= 7)
        bytes->data[bytes->len++] = code | 0x80;
      bytes->data[bytes->len++] = code;
    }
  cg_pack_bytes (packer, section, name, bytes->data, bytes->len);
}

void
cg_pack_tables (CgPacker *packer, GVariantDict *section, const CgSavedTable *tables,
                gconstpointer owner)
{
  for (const CgSavedTable *table = tables; table->name != NULL; table++)
    {
      CgSavedRows rows = { (guint8 *) owner, 1 };

      if (table->row_size > 0)
        memcpy (&rows, (const guint8 *) owner + table->offset, sizeof rows);
      for (const CgSavedColumn *column = table->columns; column->name != NULL && rows.len > 0;
           column++)
        {
          g_autofree char *name = g_strconcat (table->name, ".", column->name, NULL);

          pack_column (packer, section, name, column, rows.data, rows.len, table->row_size);
        }
    }
}

static void
pack_numbers (CgPacker *packer, GVariantDict *section, const char *name, const CgNumbers *numbers)
{
  if (numbers->len > 0)
    pack_column (packer, section, name, &(CgSavedColumn){ .size = sizeof (gint64) },
                 (const guint8 *) numbers->data, numbers->len, sizeof (gint64));
}

void
cg_pack_costs (CgPacker *packer, GVariantDict *section, const char *name, const CgCosts *costs)
{
  for (guint metric = 0; metric < costs->columns.len; metric++)
    {
      g_autofree char *column_name = g_strdup_printf ("%s.%u", name, metric);

      pack_numbers (packer, section, column_name, &costs->columns.data[metric]);
    }
}

void
cg_pack_strings (CgPacker *packer, GVariantDict *section)
{
  g_autoptr (GString) texts = g_string_new (NULL);
  g_auto (CgNumbers) lengths = { 0 };

  for (gsize i = 1; i < packer->used.len; i++)
    {
      CgText text = cg_strings_get_original (packer->strings, packer->used.data[i]);

      g_string_append_len (texts, text.data, text.length);
      cg_vec_push (&lengths, text.length);
    }
  pack_numbers (packer, section, "strings.length", &lengths);
  cg_pack_bytes (packer, section, "strings.bytes", (const guint8 *) texts->str, texts->len);
}
