/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-debug-checksums.h"

#include <dwarf.h>

typedef struct
{
  const guint8 *at;
  const guint8 *end;
  gboolean has_failed;
} Cursor;

/* Returns the next @size bytes, or NULL past the end. */
static const guint8 *
take (Cursor *cursor, guint64 size)
{
  cursor->has_failed |= size > (guint64) (cursor->end - cursor->at);
  if (cursor->has_failed)
    return NULL;
  cursor->at += size;
  return cursor->at - size;
}

static guint8
take_byte (Cursor *cursor)
{
  const guint8 *byte = take (cursor, 1);

  return byte != NULL ? *byte : 0;
}

static guint64
take_number (Cursor *cursor)
{
  guint64 number = 0;
  guint8 byte = 0x80;

  for (guint shift = 0; byte >= 0x80; shift += 7)
    {
      byte = take_byte (cursor);
      number |= shift < 64 ? (guint64) (byte & 0x7f) << shift : 0;
    }
  return number;
}

/* These are the forms that the standard allows here, in a table with 32-bit offsets. */
static void
skip_value (Cursor *cursor, guint64 form)
{
  if (form == DW_FORM_string)
    while (take_byte (cursor) != 0)
      continue;
  else if (form == DW_FORM_udata)
    take_number (cursor);
  else if (form == DW_FORM_block)
    take (cursor, take_number (cursor));
  else if (form == DW_FORM_line_strp || form == DW_FORM_strp || form == DW_FORM_data4)
    take (cursor, 4);
  else if (form == DW_FORM_data1 || form == DW_FORM_data2)
    take (cursor, form == DW_FORM_data1 ? 1 : 2);
  else if (form == DW_FORM_data8 || form == DW_FORM_data16)
    take (cursor, form == DW_FORM_data8 ? 8 : 16);
  else
    cursor->has_failed = TRUE;
}

/* Folders and files are each a list of the fields that an entry has, and then the entries. This
 * returns the checksum of the entry @wanted, or passes the whole list and returns NULL. */
static const guint8 *
read_list (Cursor *cursor, guint64 wanted)
{
  guint n_fields = take_byte (cursor);
  Cursor first_field = *cursor;
  guint64 n_entries;

  for (guint i = 0; i < 2 * n_fields; i++)
    take_number (cursor);
  n_entries = take_number (cursor);
  for (guint64 entry = 0; entry < n_entries && n_fields > 0 && !cursor->has_failed; entry++)
    {
      Cursor field = first_field;

      for (guint i = 0; i < n_fields; i++)
        {
          guint64 content = take_number (&field);
          guint64 form = take_number (&field);

          if (entry == wanted && content == DW_LNCT_MD5 && form == DW_FORM_data16)
            return take (cursor, CG_MD5_SIZE);
          skip_value (cursor, form);
        }
    }
  return NULL;
}

gboolean
cg_debug_checksum_read (const CgElfFile *file, guint64 offset, gsize index, guint8 *md5)
{
  static const guint8 none[CG_MD5_SIZE];
  GElf_Shdr header;
  const Elf_Data *data =
      elf_getdata (cg_elf_file_find_section (file, ".debug_line", &header), NULL);
  const guint8 *head, *found;
  Cursor cursor;

  if (data == NULL || data->d_buf == NULL)
    return FALSE;
  cursor = (Cursor){ data->d_buf, (const guint8 *) data->d_buf + data->d_size };
  take (&cursor, offset);
  /* The version follows a length of four bytes. It is a 5 and a 0, in either order of bytes. */
  head = take (&cursor, 18);
  if (head == NULL || head[4] + head[5] != 5 || head[17] == 0)
    return FALSE;
  take (&cursor, head[17] - 1); /* the lengths of the standard opcodes */
  read_list (&cursor, G_MAXUINT64);
  found = read_list (&cursor, index);
  if (found == NULL || memcmp (found, none, CG_MD5_SIZE) == 0)
    return FALSE;
  memcpy (md5, found, CG_MD5_SIZE);
  return TRUE;
}
