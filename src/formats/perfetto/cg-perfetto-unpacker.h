/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Unpacks the packets inside a compressed packet, a few at a time. A zeroed unpacker is ready. */
#pragma once

#include "base/protobuf/cg-wire-stream.h"

#include <zlib.h>
#include <zstd.h>

/* The fields of a packet that hold others. */
#define CG_PERFETTO_ZLIB_PACKETS CG_WIRE_BYTES (50)
#define CG_PERFETTO_ZSTD_PACKETS CG_WIRE_BYTES (133)

typedef struct
{
  z_stream *zlib;
  ZSTD_DCtx *zstd;
  gboolean is_zstd;
  gboolean is_finished;
  CgText source; /* what is still packed */
  CG_VEC (char) buffer;
  gsize n_taken;
} CgPerfettoUnpacker;

/* The bytes of @compressed must stay where they are until the last packet has been taken. */
void cg_perfetto_unpacker_start (CgPerfettoUnpacker *self, const CgWire *compressed);

/* Takes the next field, which lives until the next call. Anything but CG_WIRE_WHOLE and CG_WIRE_END
 * is damage, or a cancelled load. */
CgWireStatus cg_perfetto_unpacker_next (CgPerfettoUnpacker *self, CgWire *field,
                                        gboolean *is_damaged, GCancellable *cancellable);
void cg_perfetto_unpacker_clear (CgPerfettoUnpacker *self);
