/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perfetto/cg-perfetto-unpacker.h"

#define STEP_SIZE (128 << 10)

void
cg_perfetto_unpacker_start (CgPerfettoUnpacker *self, const CgWire *compressed)
{
  self->is_zstd = compressed->key == CG_PERFETTO_ZSTD_PACKETS;
  self->source = cg_wire_get_bytes (compressed);
  self->is_finished = self->source.length == 0;
  self->buffer.len = self->n_taken = 0;
  cg_vec_reserve (&self->buffer, STEP_SIZE);

  if (self->is_zstd && self->zstd == NULL)
    self->zstd = ZSTD_createDCtx ();
  if (!self->is_zstd && self->zlib == NULL)
    inflateInit (self->zlib = g_new0 (z_stream, 1));
}

/* Each of these two unpacks into @out and moves on in both buffers. It returns -1 at damage, and 0
 * at the end of a stream, where it is ready for another. */

static int
step_zlib (z_stream *stream, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  int status;

  stream->next_in = (Bytef *) in->src;
  stream->avail_in = in->size;
  stream->next_out = out->dst;
  stream->avail_out = out->size;
  status = inflate (stream, Z_NO_FLUSH);
  in->pos = in->size - stream->avail_in;
  out->pos = out->size - stream->avail_out;
  if (status == Z_STREAM_END)
    return inflateReset (stream) == Z_OK ? 0 : -1;
  return status == Z_OK ? 1 : -1;
}

static int
step_zstd (ZSTD_DCtx *context, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  gsize status = context != NULL ? ZSTD_decompressStream (context, out, in) : 1;

  if (ZSTD_isError (status) || (in->pos == 0 && out->pos == 0 && status != 0))
    return -1;
  return status != 0;
}

static gboolean
unpack_more (CgPerfettoUnpacker *self)
{
  ZSTD_inBuffer in = { self->source.data, self->source.length };
  ZSTD_outBuffer out = { NULL, STEP_SIZE };
  int status;

  self->buffer.len -= self->n_taken;
  if (self->n_taken > 0)
    memmove (self->buffer.data, self->buffer.data + self->n_taken, self->buffer.len);
  self->n_taken = 0;
  if (self->buffer.len > CG_MAX_WINDOW_SIZE)
    return FALSE;

  cg_vec_reserve (&self->buffer, self->buffer.len + STEP_SIZE);
  out.dst = self->buffer.data + self->buffer.len;
  status = self->is_zstd ? step_zstd (self->zstd, &in, &out) : step_zlib (self->zlib, &in, &out);
  self->buffer.len += out.pos;
  self->source = (CgText){ self->source.data + in.pos, in.size - in.pos };
  self->is_finished = status == 0 && self->source.length == 0;
  return status >= 0;
}

CgWireStatus
cg_perfetto_unpacker_next (CgPerfettoUnpacker *self, CgWire *field, gboolean *is_damaged,
                           GCancellable *cancellable)
{
  for (;;)
    {
      CgWireStatus status;

      *field = cg_wire_open (
          (CgText){ self->buffer.data + self->n_taken, self->buffer.len - self->n_taken },
          is_damaged);
      status = cg_wire_try_next (field);
      self->n_taken = field->pos - self->buffer.data;
      if (status == CG_WIRE_WHOLE || status == CG_WIRE_MALFORMED || self->is_finished)
        return status;
      if (g_cancellable_is_cancelled (cancellable) || !unpack_more (self))
        return CG_WIRE_MALFORMED;
    }
}

void
cg_perfetto_unpacker_clear (CgPerfettoUnpacker *self)
{
  if (self->zlib != NULL)
    inflateEnd (self->zlib);
  g_clear_pointer (&self->zlib, g_free);
  g_clear_pointer (&self->zstd, ZSTD_freeDCtx);
  cg_vec_clear (&self->buffer);
}
