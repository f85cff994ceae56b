/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Reads the Protocol Buffers wire format in place, one field at a time:
 *
 *   for (CgWire field = cg_wire_open (message, &is_damaged); cg_wire_next (&field);)
 *     if (field.key == CG_WIRE_VARINT (1))
 *       id = field.number;
 *
 * A field of an unexpected type has another key, and so is passed over like any unknown field.
 * Damage ends the loop and sets a flag that nested messages share, so one check covers a record.
 * One record can take seconds and gigabytes, so a long one counts as damaged from the moment that
 * the thread's current GCancellable is cancelled.
 *
 * Any thread may call these. A CgWire owns nothing, and the texts that it returns point into the
 * message. */
#pragma once

#include "base/cg-text.h"
#include "base/containers/cg-vec.h"

#define CG_WIRE_MAX_VARINT_SIZE 10
#define CG_WIRE_LONG_RECORD (64 << 10)

typedef enum
{
  CG_WIRE_TYPE_VARINT = 0,
  CG_WIRE_TYPE_FIXED64 = 1,
  CG_WIRE_TYPE_BYTES = 2, /* also a string, a message or packed numbers */
  CG_WIRE_TYPE_FIXED32 = 5,
} CgWireType;

/* These make the key of a field from its number, for each wire type that the readers use. */
#define CG_WIRE_VARINT(field) ((guint64) (field) << 3 | CG_WIRE_TYPE_VARINT)
#define CG_WIRE_BYTES(field) ((guint64) (field) << 3 | CG_WIRE_TYPE_BYTES)

typedef struct
{
  guint64 key;
  guint64 number; /* a varint's value, or else the length of the field's bytes */
  const char *pos;
  const char *end;
  gboolean *is_damaged;
} CgWire;

typedef CG_VEC (guint64) CgWireNumbers;

/* Returns the byte after the varint at @pos, or NULL if it is too long or does not end by @end. */
static inline __attribute__ ((always_inline)) const char *
cg_wire_scan_varint (const char *pos, const char *end, guint64 *value)
{
  guint64 sum = 0;

#pragma GCC unroll 10
  for (guint shift = 0; shift < 64; shift += 7)
    {
      guint8 byte;

      if (G_UNLIKELY (pos == end))
        break;
      byte = *pos++;
      sum |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        {
          *value = sum;
          return pos;
        }
    }
  return NULL;
}

static inline CgWire
cg_wire_open (CgText message, gboolean *is_damaged)
{
  return (CgWire){ 0, 0, message.data,
                   message.length > 0 ? message.data + message.length : message.data, is_damaged };
}

/* Takes a field's key and its number or length, and leaves `pos` at its bytes, which may reach
 * past `end`. Returns FALSE and leaves `pos` alone if the header is incomplete or malformed. */
static inline __attribute__ ((always_inline)) gboolean
cg_wire_take_header (CgWire *wire)
{
  const char *pos = cg_wire_scan_varint (wire->pos, wire->end, &wire->key);

  if (G_UNLIKELY (pos == NULL || wire->key >> 3 == 0))
    return FALSE;
  if (G_LIKELY ((wire->key & 5) == 0))
    pos = cg_wire_scan_varint (pos, wire->end, &wire->number);
  else if ((wire->key & 3) == 1)
    wire->number = (wire->key & 7) == CG_WIRE_TYPE_FIXED64 ? 8 : 4;
  else
    return FALSE;
  if (G_UNLIKELY (pos == NULL))
    return FALSE;
  wire->pos = pos;
  return TRUE;
}

/* How many bytes of the current field follow its header. */
static inline guint64
cg_wire_get_length (const CgWire *wire)
{
  return (wire->key & 7) == CG_WIRE_TYPE_VARINT ? 0 : wire->number;
}

/* Whether to give up on a record of which @n_left bytes are unread. */
static inline gboolean
cg_wire_is_cancelled (gsize n_left)
{
  return G_UNLIKELY (n_left > CG_WIRE_LONG_RECORD)
         && g_cancellable_is_cancelled (g_cancellable_get_current ());
}

/* Moves to the next field. FALSE at the end of the message, and at damage. */
static inline __attribute__ ((always_inline)) gboolean
cg_wire_next (CgWire *wire)
{
  if (wire->pos == wire->end)
    return FALSE;
  if (G_UNLIKELY (cg_wire_is_cancelled (wire->end - wire->pos) || !cg_wire_take_header (wire)
                  || cg_wire_get_length (wire) > (guint64) (wire->end - wire->pos)))
    {
      *wire->is_damaged = TRUE;
      return FALSE;
    }
  wire->pos += cg_wire_get_length (wire);
  return TRUE;
}

/* The current field's bytes. A varint has none. */
static inline CgText
cg_wire_get_bytes (const CgWire *wire)
{
  return cg_text_between (wire->pos - cg_wire_get_length (wire), wire->pos);
}

/* Opens the current field as a message. */
static inline CgWire
cg_wire_enter (const CgWire *wire)
{
  return cg_wire_open (cg_wire_get_bytes (wire), wire->is_damaged);
}

/* Whether the current field is the repeated number @field, packed or not. */
static inline gboolean
cg_wire_is_numbers (const CgWire *wire, guint field)
{
  return wire->key == CG_WIRE_VARINT (field) || wire->key == CG_WIRE_BYTES (field);
}

/* Appends the current field's one number, or all those that are packed in it. */
void cg_wire_append_numbers (const CgWire *wire, CgWireNumbers *numbers);

#define CG_WIRE_RECORD_FIELDS 16

/* The low-numbered fields of a small message, indexed by field number. A repeated field keeps
 * its last value, and an absent one is 0 or empty. */
typedef struct
{
  guint64 numbers[CG_WIRE_RECORD_FIELDS];
  CgText bytes[CG_WIRE_RECORD_FIELDS];
} CgWireRecord;

void cg_wire_read_record (CgWire message, CgWireRecord *record);

/* The last varint numbered @field in a message, or 0. */
guint64 cg_wire_find_number (CgWire message, guint field);

/* The last bytes numbered @field in a message. Their `data` is NULL if there are none. */
CgText cg_wire_find_bytes (CgWire message, guint field);

/* Whether @message parses to its exact end. Nested messages are not looked into. */
gboolean cg_wire_is_message (CgText message);
