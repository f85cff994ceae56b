/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-stream.h"

#include <zstd.h>

/* A record takes less than 64 KiB, so this holds several. */
#define UNPACKED_SIZE (256 << 10)

struct _CgPerfStream
{
  CgInput *input;
  guint64 start;
  guint64 size;
  gboolean is_big_endian;
  gboolean is_cut;
  guint64 unpassed; /* how much of the last record's payload is yet to be passed over */

  /* The bodies of all compressed records are one zstd stream, which is never finished. A record
   * within it may start in one body and end in the next. */
  ZSTD_DStream *zstd;
  ZSTD_inBuffer packed; /* lies in the input's window, which stays put until this is used up */
  ZSTD_outBuffer unpacked;
  gsize n_taken; /* of `unpacked` */
  gboolean may_unpack_more;
};

CgPerfStream *
cg_perf_stream_new (CgInput *input, guint64 size, gboolean is_big_endian)
{
  CgPerfStream *self = g_new (CgPerfStream, 1);

  *self = (CgPerfStream){ input, cg_input_get_offset (input), size, is_big_endian };
  return self;
}

void
cg_perf_stream_free (CgPerfStream *self)
{
  ZSTD_freeDStream (self->zstd);
  g_free (self->unpacked.dst);
  g_free (self);
}

gboolean
cg_perf_stream_is_cut (const CgPerfStream *self)
{
  return self->is_cut || self->n_taken < self->unpacked.pos;
}

static gboolean
refuse_size (const CgPerfStream *self, GError **error)
{
  return cg_input_fail (self->input, error, _ ("a record is too short for what it holds"));
}

static gboolean
end_as_cut (CgPerfStream *self)
{
  self->is_cut = TRUE;
  return FALSE;
}

static gboolean
read_plain_record (CgPerfStream *self, CgPerfRecord *record, GError **error)
{
  CgInput *input = self->input;
  CgPerfCursor body;
  guint64 offset = cg_input_get_offset (input);
  gsize size;

  self->is_cut = !cg_input_skip (input, self->unpassed);
  self->unpassed -= cg_input_get_offset (input) - offset;
  if (self->is_cut)
    return FALSE;
  if (self->size != 0 ? cg_input_get_offset (input) - self->start >= self->size
                      : cg_input_at_end (input))
    return FALSE;
  if (!cg_input_need (input, CG_PERF_RECORD_HEADER_SIZE))
    return end_as_cut (self);
  size = cg_perf_record_peek (
      record, cg_perf_cursor (input->pos, CG_PERF_RECORD_HEADER_SIZE, self->is_big_endian));
  /* After a crash, a file system fills the end of a file with zeros. */
  if (size == 0 && record->type == 0)
    return end_as_cut (self);
  if (size < CG_PERF_RECORD_HEADER_SIZE)
    return refuse_size (self, error);
  if (!cg_input_need (input, size))
    return end_as_cut (self);
  cg_perf_record_peek (record, cg_perf_cursor (input->pos, size, self->is_big_endian));
  input->pos += size;

  /* Two kinds of record are followed by bytes that their size does not count. */
  body = record->body;
  self->unpassed =
      record->type == CG_PERF_RECORD_TRACING_DATA
          ? cg_perf_take_u32 (&body)
          : cg_perf_take_u64_if (&body, record->type == CG_PERF_RECORD_PROCESSOR_TRACE);
  return TRUE;
}

static void
start_unpacking (CgPerfStream *self, CgPerfRecord record)
{
  CgPerfCursor bytes = record.body;

  if (record.type == CG_PERF_RECORD_COMPRESSED_WITH_LENGTH)
    {
      guint64 length = cg_perf_take_u64 (&record.body);

      bytes = cg_perf_take (&record.body, MIN (length, cg_perf_cursor_get_rest (&record.body)), 1);
    }
  if (self->zstd == NULL)
    {
      self->zstd = ZSTD_createDStream ();
      self->unpacked = (ZSTD_outBuffer){ g_malloc (UNPACKED_SIZE), UNPACKED_SIZE };
    }
  self->packed = (ZSTD_inBuffer){ bytes.at, cg_perf_cursor_get_rest (&bytes) };
  self->may_unpack_more = TRUE;
}

static gboolean
unpack_more (CgPerfStream *self, GError **error)
{
  size_t result;

  self->unpacked.pos -= self->n_taken;
  memmove (self->unpacked.dst, (guint8 *) self->unpacked.dst + self->n_taken, self->unpacked.pos);
  self->n_taken = 0;
  result = ZSTD_decompressStream (self->zstd, &self->unpacked, &self->packed);
  if (ZSTD_isError (result))
    return cg_input_fail (self->input, error, _ ("the compressed records are damaged: %s"),
                          ZSTD_getErrorName (result));
  self->may_unpack_more =
      self->packed.pos < self->packed.size || self->unpacked.pos == self->unpacked.size;
  return TRUE;
}

gboolean
cg_perf_stream_next (CgPerfStream *self, CgPerfRecord *record, GError **error)
{
  while (TRUE)
    {
      gsize n_unpacked = self->unpacked.pos - self->n_taken;

      if (n_unpacked >= CG_PERF_RECORD_HEADER_SIZE)
        {
          gsize size = cg_perf_record_peek (
              record, cg_perf_cursor ((guint8 *) self->unpacked.dst + self->n_taken, n_unpacked,
                                      self->is_big_endian));

          if (size < CG_PERF_RECORD_HEADER_SIZE)
            return refuse_size (self, error);
          if (size <= n_unpacked)
            {
              self->n_taken += size;
              return TRUE;
            }
        }
      if (self->may_unpack_more)
        {
          if (!unpack_more (self, error))
            return FALSE;
        }
      else if (!read_plain_record (self, record, error))
        return FALSE;
      else if (record->type == CG_PERF_RECORD_COMPRESSED
               || record->type == CG_PERF_RECORD_COMPRESSED_WITH_LENGTH)
        start_unpacking (self, *record);
      else
        return TRUE;
    }
}
