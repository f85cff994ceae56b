/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/protobuf/cg-wire-stream.h"

CgWireStatus
cg_wire_explain_bad_header (const char *pos, const char *end)
{
  guint64 key;
  const char *value = cg_wire_scan_varint (pos, end, &key);

  if (value != NULL
      && (key >> 3 == 0 || (key != CG_WIRE_VARINT (key >> 3) && key != CG_WIRE_BYTES (key >> 3))))
    return CG_WIRE_MALFORMED;
  return end - (value != NULL ? value : pos) < CG_WIRE_MAX_VARINT_SIZE ? CG_WIRE_SHORT
                                                                       : CG_WIRE_MALFORMED;
}
