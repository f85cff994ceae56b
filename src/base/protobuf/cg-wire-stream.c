#include "base/protobuf/cg-wire-stream.h"

static CgWireStatus
explain_bad_header (const CgWire *wire)
{
  guint64 key;
  const char *value = cg_wire_scan_varint (wire->pos, wire->end, &key);

  if (value != NULL
      && (key >> 3 == 0 || (key != CG_WIRE_VARINT (key >> 3) && key != CG_WIRE_BYTES (key >> 3))))
    return CG_WIRE_MALFORMED;
  return wire->end - (value != NULL ? value : wire->pos) < CG_WIRE_MAX_VARINT_SIZE
             ? CG_WIRE_SHORT
             : CG_WIRE_MALFORMED;
}

CgWireStatus
cg_wire_try_next (CgWire *wire)
{
  const char *start = wire->pos;

  if (start == wire->end)
    return CG_WIRE_END;
  if (!cg_wire_take_header (wire))
    return explain_bad_header (wire);
  if (cg_wire_get_length (wire) > (guint64) (wire->end - wire->pos))
    {
      wire->pos = start;
      return CG_WIRE_SHORT;
    }
  wire->pos += cg_wire_get_length (wire);
  return CG_WIRE_WHOLE;
}

CgWireStatus
cg_wire_peek (CgInput *input, CgWire *field, gboolean *is_damaged)
{
  CgWireStatus status;

  do
    {
      *field = cg_wire_open (cg_text_between (input->pos, input->end), is_damaged);
      status = cg_wire_try_next (field);
    }
  while ((status == CG_WIRE_END || status == CG_WIRE_SHORT) && cg_input_fetch (input));
  return status;
}
