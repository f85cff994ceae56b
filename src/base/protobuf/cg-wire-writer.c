/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/protobuf/cg-wire-writer.h"

void
cg_wire_put_varint (GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  g_string_append_c (out, (char) value);
}

void
cg_wire_put_number (GString *out, guint field, guint64 value)
{
  cg_wire_put_varint (out, CG_WIRE_VARINT (field));
  cg_wire_put_varint (out, value);
}

void
cg_wire_put_bytes (GString *out, guint field, const char *bytes, gssize length)
{
  CgText text = length < 0 ? cg_text_of (bytes) : (CgText){ bytes, length };

  cg_wire_put_varint (out, CG_WIRE_BYTES (field));
  cg_wire_put_varint (out, text.length);
  g_string_append_len (out, text.data, text.length);
}

gsize
cg_wire_begin (GString *out, guint field)
{
  cg_wire_put_bytes (out, field, "", 0);
  return out->len;
}

void
cg_wire_end (GString *out, gsize mark)
{
  gsize length = out->len - mark;
  char low_bytes[CG_WIRE_MAX_VARINT_SIZE];
  guint n = 0;

  /* cg_wire_begin() reserved one byte for the length, which is enough for most messages. Any
   * further bytes are inserted before it. */
  for (; length >= 0x80; length >>= 7)
    low_bytes[n++] = (char) (length | 0x80);
  out->str[mark - 1] = (char) length;
  g_string_insert_len (out, mark - 1, low_bytes, n);
}
