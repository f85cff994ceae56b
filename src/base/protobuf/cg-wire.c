/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/protobuf/cg-wire.h"

void
cg_wire_append_numbers (const CgWire *wire, CgWireNumbers *numbers)
{
  CgText packed = cg_wire_get_bytes (wire);
  const char *pos = packed.data, *end = wire->pos;

  if ((wire->key & 7) == CG_WIRE_TYPE_VARINT)
    cg_vec_push (numbers, wire->number);

  for (guint64 number; pos < end; cg_vec_push (numbers, number))
    if (cg_wire_is_cancelled (end - pos) || (pos = cg_wire_scan_varint (pos, end, &number)) == NULL)
      {
        *wire->is_damaged = TRUE;
        return;
      }
}

void
cg_wire_read_record (CgWire message, CgWireRecord *record)
{
  *record = (CgWireRecord){ 0 };
  while (cg_wire_next (&message))
    {
      guint64 field = message.key >> 3;

      if (field >= CG_WIRE_RECORD_FIELDS)
        continue;
      if (message.key == CG_WIRE_VARINT (field))
        record->numbers[field] = message.number;
      else if (message.key == CG_WIRE_BYTES (field))
        record->bytes[field] = cg_wire_get_bytes (&message);
    }
}

guint64
cg_wire_find_number (CgWire message, guint field)
{
  guint64 number = 0;

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_VARINT (field))
      number = message.number;
  return number;
}

CgText
cg_wire_find_bytes (CgWire message, guint field)
{
  CgText bytes = { NULL, 0 };

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (field))
      bytes = cg_wire_get_bytes (&message);
  return bytes;
}

gboolean
cg_wire_is_message (CgText message)
{
  gboolean is_damaged = FALSE;

  cg_wire_find_number (cg_wire_open (message, &is_damaged), 1);
  return !is_damaged;
}
