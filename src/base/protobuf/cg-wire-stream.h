/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the fields of a message that is still streaming in, where a field may be cut off by the
 * end of the window. The thread that owns the input calls these, and a field points into its
 * window. */
#pragma once

#include "base/io/cg-input.h"
#include "base/protobuf/cg-wire.h"

typedef enum
{
  CG_WIRE_WHOLE,
  CG_WIRE_END,   /* there are no more bytes */
  CG_WIRE_SHORT, /* the bytes end inside the field */
  CG_WIRE_MALFORMED,
} CgWireStatus;

/* Tells why cg_wire_take_header() failed at @pos: CG_WIRE_SHORT or CG_WIRE_MALFORMED. */
CgWireStatus cg_wire_explain_bad_header (const char *pos, const char *end);

/* As cg_wire_next(), but if there is no whole field it returns the reason, leaves `pos` alone
 * and does not set the damage flag. */
static inline CgWireStatus
cg_wire_try_next (CgWire *wire)
{
  const char *start = wire->pos;

  if (start == wire->end)
    return CG_WIRE_END;
  if (!cg_wire_take_header (wire))
    return cg_wire_explain_bad_header (start, wire->end);
  if (cg_wire_get_length (wire) > (guint64) (wire->end - wire->pos))
    {
      wire->pos = start;
      return CG_WIRE_SHORT;
    }
  wire->pos += cg_wire_get_length (wire);
  return CG_WIRE_WHOLE;
}

/* Fetches until the next field of @input is whole, and makes it the current field of @field. It
 * takes no bytes from the input, so that errors name the field's start. When done with the
 * field, set the input's `pos` to that of @field. */
static inline CgWireStatus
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
