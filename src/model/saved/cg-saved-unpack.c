/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/saved/cg-saved-unpack.h"

#include "base/protobuf/cg-wire.h"

#include <zstd.h>

/* No zstd data expands further: a block of 128 KiB takes at least four bytes. */
#define MAX_EXPANSION 32768

static gboolean
has_room_for (CgUnpacker *unpacker, gsize n, gsize size)
{
  cg_memory_announce (n, size);
  unpacker->is_damaged |=
      cg_memory_is_short () || g_cancellable_is_cancelled (g_cancellable_get_current ());
  return !unpacker->is_damaged;
}

CgSavedRows
cg_unpack_bytes (CgUnpacker *unpacker, GVariantDict *section, const char *name)
{
  g_autoptr (GVariant) array = NULL;
  CgSavedRows bytes = { 0 };
  gboolean is_compressed;
  gconstpointer stored;
  gsize stored_size;
  guint64 size;

  if (!g_variant_dict_lookup (section, name, "(b@ay)", &is_compressed, &array))
    return bytes;
  stored = g_variant_get_fixed_array (array, &stored_size, 1);
  size = is_compressed ? ZSTD_getFrameContentSize (stored, stored_size) : stored_size;
  unpacker->is_damaged |= size / MAX_EXPANSION > stored_size || size > G_MAXSSIZE;
  if (size == 0 || !has_room_for (unpacker, size, 1))
    return bytes;
  bytes = (CgSavedRows){ cg_bulk_new (guint8, size), size, size };
  if (!is_compressed)
    memcpy (bytes.data, stored, size);
  else if (ZSTD_decompress (bytes.data, size, stored, stored_size) != size)
    {
      unpacker->is_damaged = TRUE;
      cg_vec_clear (&bytes);
    }
  return bytes;
}

static gsize
count_numbers (const CgSavedRows *bytes)
{
  gsize n = 0;

  for (gsize i = 0; i < bytes->len; i++)
    n += bytes->data[i] < 0x80;
  return n;
}

static inline void
store_number (guint8 *at, gsize size, guint64 number)
{
  if (size == 8)
    memcpy (at, &number, 8);
  else if (size == 4)
    memcpy (at, &(guint32){ number }, 4);
  else if (size == 2)
    memcpy (at, &(guint16){ number }, 2);
  else
    *at = number;
}

/* Returns FALSE if no number at all would do. */
static gboolean
find_largest (const CgUnpacker *unpacker, const CgSavedColumn *column, guint64 *largest)
{
  *largest = G_MAXUINT64 >> (64 - 8 * column->size);
  if (column->domain == CG_SAVED_NOT_NEGATIVE)
    *largest /= 2;
  else if (column->domain == CG_SAVED_BOOLEAN)
    *largest = 1;
  else if (column->domain != CG_SAVED_ANY)
    *largest = MIN (*largest, unpacker->sizes[column->domain] - 1);
  return column->domain <= CG_SAVED_BOOLEAN || unpacker->sizes[column->domain] > 0;
}

static void
unpack_column (CgUnpacker *unpacker, const CgSavedRows *bytes, const CgSavedColumn *column,
               const CgSavedRows *rows, gsize row_size)
{
  const guint32 *strings = column->domain == CG_SAVED_STRINGS ? unpacker->strings->data : NULL;
  const char *at = (const char *) bytes->data;
  const char *end = at != NULL ? at + bytes->len : NULL;
  const gsize size = column->size;
  guint64 number = 0, largest, code;
  gboolean has_any = find_largest (unpacker, column, &largest);

  /* A column that the file lacks is all zeros. */
  if (bytes->len == 0)
    {
      unpacker->is_damaged |= !has_any;
      return;
    }
  for (gsize row = 0; row < rows->len; row++)
    {
      at = cg_wire_scan_varint (at, end, &code);
      if (G_UNLIKELY (at == NULL))
        break;
      number += code >> 1 ^ -(code & 1);
      if (G_UNLIKELY (number > largest || !has_any) && !(column->may_be_none && number == CG_NONE))
        {
          at = NULL;
          break;
        }
      store_number (rows->data + row * row_size + column->offset, size,
                    strings != NULL ? strings[number] : number);
    }
  unpacker->is_damaged |= at != end;
}

/* Returns zeroed rows, one for each number in @bytes. */
static CgSavedRows
make_rows (CgUnpacker *unpacker, const CgSavedRows *bytes, gsize row_size)
{
  gsize n = count_numbers (bytes);

  unpacker->is_damaged |= n >= CG_NONE;
  if (n == 0 || !has_room_for (unpacker, n, row_size))
    return (CgSavedRows){ 0 };
  return (CgSavedRows){ cg_bulk_filled (n, row_size, 0), n, n };
}

static void
unpack_table (CgUnpacker *unpacker, GVariantDict *section, const CgSavedTable *table,
              gpointer owner)
{
  CgSavedRows rows = { owner, 1 };

  for (const CgSavedColumn *column = table->columns; column->name != NULL && rows.len > 0; column++)
    {
      g_autofree char *name = g_strconcat (table->name, ".", column->name, NULL);
      CgSavedRows bytes = cg_unpack_bytes (unpacker, section, name);

      if (column == table->columns && table->row_size > 0)
        {
          rows = make_rows (unpacker, &bytes, table->row_size);
          memcpy ((guint8 *) owner + table->offset, &rows, sizeof rows);
          unpacker->sizes[table->defines] = rows.len;
        }
      if (rows.len > 0)
        unpack_column (unpacker, &bytes, column, &rows, table->row_size);
      cg_vec_clear (&bytes);
    }
}

void
cg_unpack_tables (CgUnpacker *unpacker, GVariantDict *section, const CgSavedTable *tables,
                  gpointer owner)
{
  for (const CgSavedTable *table = tables; table->name != NULL && !unpacker->is_damaged; table++)
    unpack_table (unpacker, section, table, owner);
}

static CgNumbers
unpack_numbers (CgUnpacker *unpacker, GVariantDict *section, const char *name)
{
  CgSavedRows bytes = cg_unpack_bytes (unpacker, section, name);
  CgSavedRows rows = make_rows (unpacker, &bytes, sizeof (gint64));

  if (rows.len > 0)
    unpack_column (unpacker, &bytes, &(CgSavedColumn){ .size = sizeof (gint64) }, &rows,
                   sizeof (gint64));
  cg_vec_clear (&bytes);
  return (CgNumbers){ (gint64 *) (gpointer) rows.data, rows.len, rows.len };
}

void
cg_unpack_costs (CgUnpacker *unpacker, GVariantDict *section, const char *name, gsize n_rows,
                 CgCosts *costs)
{
  for (guint metric = 0; metric < unpacker->sizes[CG_SAVED_METRICS]; metric++)
    {
      g_autofree char *column_name = g_strdup_printf ("%s.%u", name, metric);
      CgNumbers column = unpack_numbers (unpacker, section, column_name);

      unpacker->is_damaged |= column.len > n_rows;
      if (column.len == 0)
        continue;
      cg_vec_extend (&costs->columns, metric + 1, 0);
      costs->columns.data[metric] = column;
    }
}

void
cg_unpack_line_costs (CgUnpacker *unpacker, GVariantDict *section, CgLineCosts *lines)
{
  cg_unpack_tables (unpacker, section, cg_saved_line_tables, lines);
  cg_unpack_costs (unpacker, section, "line_costs", lines->rows.len, &lines->values);
  unpacker->is_damaged |= lines->calls.len != lines->rows.len;
}

void
cg_unpack_strings (CgUnpacker *unpacker, GVariantDict *section, CgStrings *pool, CgIds *ids)
{
  g_auto (CgNumbers) lengths = unpack_numbers (unpacker, section, "strings.length");
  CgSavedRows bytes = cg_unpack_bytes (unpacker, section, "strings.bytes");
  gsize start = 0;

  cg_vec_push (ids, CG_NO_STRING);
  for (gsize i = 0; i < lengths.len && !unpacker->is_damaged; i++)
    {
      unpacker->is_damaged = lengths.data[i] <= 0 || (guint64) lengths.data[i] > bytes.len - start;
      if (unpacker->is_damaged)
        break;
      cg_vec_push (ids,
                   cg_strings_intern (pool, (const char *) bytes.data + start, lengths.data[i]));
      start += lengths.data[i];
    }
  unpacker->strings = ids;
  unpacker->sizes[CG_SAVED_STRINGS] = ids->len;
  cg_vec_clear (&bytes);
}
