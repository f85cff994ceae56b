/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Appends the Protocol Buffers wire format to the caller's GString. Any thread may call these. */
#pragma once

#include "base/protobuf/cg-wire.h"

/* A bare varint, as in packed numbers. A negative number is written as its two's complement. */
void cg_wire_put_varint (GString *out, guint64 value);

void cg_wire_put_number (GString *out, guint field, guint64 value);

/* @length is -1 for a terminated string, which may be NULL. */
void cg_wire_put_bytes (GString *out, guint field, const char *bytes, gssize length);

/* Starts a nested message or packed numbers. Pass the result to cg_wire_end() after the content. */
gsize cg_wire_begin (GString *out, guint field);
void cg_wire_end (GString *out, gsize mark);
