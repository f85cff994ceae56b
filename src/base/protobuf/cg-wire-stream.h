/* Fields of a message whose end has not arrived yet. */
#pragma once

#include "base/cg-input.h"
#include "base/protobuf/cg-wire.h"

typedef enum
{
  CG_WIRE_WHOLE,
  CG_WIRE_END,   /* there are no more bytes */
  CG_WIRE_SHORT, /* the bytes end inside the field */
  CG_WIRE_MALFORMED,
} CgWireStatus;

/* As cg_wire_next(), but it tells why there is no field, and then takes nothing and flags nothing.
 */
CgWireStatus cg_wire_try_next (CgWire *wire);

/* Fetches until the next field of @input is whole, and makes it the current one of @field. It takes
 * no bytes, so that errors name the field's start: move the input's `pos` to that of @field. */
CgWireStatus cg_wire_peek (CgInput *input, CgWire *field, gboolean *is_damaged);
