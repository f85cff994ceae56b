/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Perfetto traces: telling them from other files, and the loop over their packets. */

#include "formats/common/cg-format.h"
#include "formats/common/cg-frame-naming.h"
#include "formats/common/cg-pause.h"
#include "formats/perfetto/cg-perfetto-private.h"
#include "formats/perfetto/cg-perfetto-tar.h"
#include "formats/perfetto/cg-perfetto-unpacker.h"

#define MAX_NESTING 4

static gboolean
has_control_byte (CgText bytes)
{
  for (gsize i = 0; i < bytes.length; i++)
    if (g_ascii_iscntrl (bytes.data[i]) && !g_ascii_isspace (bytes.data[i]))
      return TRUE;
  return FALSE;
}

/* A packet's key is a newline, and a line of text can parse as a message by chance. */
static CgSniff
sniff_packets (CgText head)
{
  gboolean is_damaged = FALSE;
  CgWire packet = cg_wire_open (head, &is_damaged);
  CgWireStatus status;

  if (!cg_text_has_prefix (head, "\n"))
    return CG_SNIFF_NO;
  while ((status = cg_wire_try_next (&packet)) == CG_WIRE_WHOLE)
    {
      CgWire field = cg_wire_enter (&packet);
      gboolean has_first = FALSE;

      while (cg_wire_next (&field))
        {
          if (field.key == CG_WIRE_VARINT (1) || field.key == CG_WIRE_VARINT (2))
            return CG_SNIFF_NO; /* pprof */
          if (field.key == CG_WIRE_BYTES (2) && has_first)
            return CG_SNIFF_NO; /* OpenTelemetry; a packet holds only one of these two. */
          has_first |= field.key == CG_WIRE_BYTES (1);
        }
      if (packet.key != CG_PERFETTO_PACKET || is_damaged)
        return CG_SNIFF_NO;
      if (has_control_byte (cg_wire_get_bytes (&packet)))
        return CG_SNIFF_YES;
    }
  return status == CG_WIRE_MALFORMED ? CG_SNIFF_NO : CG_SNIFF_MORE;
}

static gboolean
is_bundle (CgText head)
{
  return sniff_packets (cg_perfetto_tar_find_first_file (head)) == CG_SNIFF_YES;
}

static CgSniff
sniff (CgText head, gboolean is_whole)
{
  return is_bundle (head) ? CG_SNIFF_YES : sniff_packets (head);
}

/* Reads the packets in a compressed one. It returns the limit that was passed, or NULL. */
static const char *
read_compressed (CgPerfetto *self, CgPerfettoUnpacker *unpackers, CgWire compressed)
{
  guint depth = 0;

  do
    {
      CgWireStatus status;
      CgWire field;

      if (compressed.key != 0)
        {
          if (depth == MAX_NESTING)
            return _ ("compressed packets are nested deeper than the limit of 4 levels");
          cg_perfetto_unpacker_start (&unpackers[depth++], &compressed);
          compressed.key = 0;
        }
      status = cg_perfetto_unpacker_next (&unpackers[depth - 1], &field, &self->is_damaged,
                                          self->reader->cancellable);
      if (status == CG_WIRE_END)
        depth--;
      else if (status != CG_WIRE_WHOLE && unpackers[depth - 1].buffer.len > CG_MAX_WINDOW_SIZE)
        return _ ("a record is longer than the limit of 1 GiB");
      else if (status != CG_WIRE_WHOLE)
        self->is_damaged = TRUE;
      else if (field.key == CG_PERFETTO_PACKET)
        cg_perfetto_read_packet (self, cg_wire_get_bytes (&field), &compressed);
    }
  while (depth > 0 && !self->is_damaged);
  return NULL;
}

/* Reads the packets at the input's position for as long as the scout has decoded them, but no more
 * than @n_left bytes. Returns how many bytes that were. */
static gsize
read_scouted_packets (CgPerfetto *self, guint64 n_left)
{
  CgInput *input = self->reader->input;
  const CgPerfettoPlainPacket *plain = (gconstpointer) input->notes.data;
  gsize n_notes = input->notes.length / sizeof *plain;
  const char *start = input->pos;
  gboolean has_room_for_all = cg_input_available (input) <= n_left;

  for (gsize n_read; n_notes > 0 && plain->distance_to_end >= cg_input_available (input);
       plain += n_read, n_notes -= n_read)
    {
      n_read = 1;
      /* The reader never came to this byte, so the scout took it for a packet by mistake. */
      if (G_UNLIKELY (plain->distance_to_end > cg_input_available (input)))
        continue;
      if (G_UNLIKELY ((guint64) (input->pos - start) + plain->size > n_left))
        break;
      cg_input_prefetch ((const char *) plain);
      n_read = cg_perfetto_read_plain_packets (self, plain, has_room_for_all ? n_notes : 1);
      input->pos = input->end - plain[n_read - 1].distance_to_end + plain[n_read - 1].size;
    }
  input->notes = (CgText){ (const char *) plain, n_notes * sizeof *plain };
  return input->pos - start;
}

/* Reads to the end of the input, but no more than @n_left bytes. */
static gboolean
read_packets (CgPerfetto *self, guint64 n_left, GError **error)
{
  CgPerfettoUnpacker unpackers[MAX_NESTING] = { 0 };
  CgInput *input = self->reader->input;
  const char *passed_limit = NULL;
  CgWireStatus status = CG_WIRE_END;
  CgWire field;

  for (;;)
    {
      CgWire compressed = { 0 };

      n_left -= read_scouted_packets (self, n_left);
      if (n_left == 0
          || (status = cg_wire_peek (input, &field, &self->is_damaged)) != CG_WIRE_WHOLE)
        break;
      if (G_UNLIKELY ((guint64) (field.pos - input->pos) > n_left))
        {
          status = CG_WIRE_SHORT;
          break;
        }
      cg_input_prefetch (field.pos);
      n_left -= field.pos - input->pos;
      if (field.key == CG_PERFETTO_PACKET)
        cg_perfetto_read_packet (self, cg_wire_get_bytes (&field), &compressed);
      if (compressed.key != 0)
        passed_limit = read_compressed (self, unpackers, compressed);
      if (self->is_damaged || passed_limit != NULL)
        break;
      input->pos = field.pos;
    }
  for (guint i = 0; i < MAX_NESTING; i++)
    cg_perfetto_unpacker_clear (&unpackers[i]);

  if (passed_limit != NULL)
    return cg_input_fail (input, error, "%s", passed_limit);
  if (self->is_damaged || status == CG_WIRE_MALFORMED)
    return cg_input_fail (input, error, _ ("this packet is damaged"));
  self->is_cut |= status == CG_WIRE_SHORT;
  return TRUE;
}

/* The trace is the files of the archive, one after another. */
static gboolean
read_bundle (CgPerfetto *self, GError **error)
{
  CgInput *input = self->reader->input;

  while (cg_input_need (input, CG_PERFETTO_TAR_BLOCK))
    {
      guint64 size, end;
      CgPerfettoTarMember member = cg_perfetto_tar_read_header (input->pos, &size);

      if (member == CG_PERFETTO_TAR_END)
        return TRUE;
      if (member == CG_PERFETTO_TAR_MALFORMED)
        return cg_input_fail (input, error, _ ("this header of the archive is damaged"));
      input->pos += CG_PERFETTO_TAR_BLOCK;
      end = cg_input_get_offset (input) + cg_perfetto_tar_pad (size);

      if (member == CG_PERFETTO_TAR_FILE && size > 0 && !cg_input_at_end (input))
        {
          if (*input->pos != CG_PERFETTO_PACKET)
            cg_reader_skip (self->reader,
                            _ ("a file in the archive is no Perfetto trace, and was left out"));
          else if (!read_packets (self, size, error))
            return FALSE;
        }
      if (!cg_input_skip (input, end - cg_input_get_offset (input)))
        break;
    }
  self->is_cut = TRUE;
  return TRUE;
}

static gboolean
refuse_as_empty (CgPerfetto *self, GError **error)
{
  CgInput *input = self->reader->input;

  if (self->has_skipped_packets)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("there is no profile data that can be read, as the packets that the others "
                       "depend on were lost; record again with a larger buffer"));
  if (self->is_cut || cg_input_is_cut (input))
    return cg_input_fail (input, error,
                          _ ("the trace is cut off, and has no profile data until here"));
  return cg_fail (
      error, CG_ERROR_FAILED,
      _ ("this Perfetto trace has no profile data: no heap profile, stack samples or track event "
         "slices; record with the data source “android.heapprofd”, “linux.perf” or “track_event”"));
}

static gboolean
finish (CgPerfetto *self, GError **error)
{
  guint heap_metric, sample_metric, slice_metric, metric;

  cg_perfetto_start_nesting (self);
  heap_metric = cg_perfetto_finish_heaps (self);
  sample_metric = cg_perfetto_finish_samples (self);
  slice_metric = cg_perfetto_finish_slices (self);
  metric = heap_metric != CG_NONE    ? heap_metric
           : slice_metric != CG_NONE ? slice_metric
                                     : sample_metric;
  if (metric == CG_NONE)
    return refuse_as_empty (self, error);
  if (self->is_cut)
    cg_reader_warn_of_cut (self->reader);
  cg_builder_set_default_metric (self->builder, metric);
  cg_perfetto_finish_symbols (self);
  cg_name_frames (self->reader, &(CgFrameNaming){ .finds_lines = TRUE });
  cg_perfetto_finish_tracks (self);
  return TRUE;
}

static CgPerfetto *
perfetto_new (CgReader *reader)
{
  CgPerfetto *self = g_new (CgPerfetto, 1);

  *self = (CgPerfetto){
    .reader = reader,
    .builder = reader->builder,
    .sequences = g_ptr_array_new_with_free_func ((GDestroyNotify) cg_perfetto_sequence_free),
    .clocks = cg_perfetto_clocks_new (),
    .clear_names = cg_perfetto_clear_names_new (),
    .heaps = cg_perfetto_heaps_new (),
    .samples = cg_perfetto_samples_new (),
    .slices = cg_perfetto_slices_new (reader),
    .symbols = cg_perfetto_symbols_new (),
    .tracks = cg_perfetto_tracks_new (),
  };
  return self;
}

static void
perfetto_free (gpointer data)
{
  CgPerfetto *self = data;

  g_ptr_array_unref (self->sequences);
  cg_id_map_clear (&self->sequence_rows);
  cg_vec_clear (&self->path);
  cg_perfetto_clocks_free (self->clocks);
  cg_perfetto_clear_names_free (self->clear_names);
  cg_perfetto_heaps_free (self->heaps);
  cg_perfetto_samples_free (self->samples);
  cg_perfetto_slices_free (self->slices);
  cg_perfetto_symbols_free (self->symbols);
  cg_perfetto_tracks_free (self->tracks);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgPerfetto, perfetto_free)

static gpointer
copy_sequence (gconstpointer sequence, gpointer unused)
{
  return cg_perfetto_sequence_copy (sequence);
}

/* Takes @self, and returns a copy to finish with. A packet that is cut off has not been taken from
 * the input, and so can still become whole. */
static CgPerfetto *
pause_reading (CgPerfetto *self)
{
  CgPerfetto *copy = g_memdup2 (self, sizeof *self);

  self->is_cut = FALSE;
  cg_pause_begin (self->reader, self, perfetto_free);
  copy->builder = self->reader->builder;
  copy->sequences = g_ptr_array_copy (self->sequences, copy_sequence, NULL);
  copy->sequence = NULL;
  cg_id_map_unshare (&copy->sequence_rows);
  cg_vec_unshare (&copy->path);
  copy->clocks = cg_perfetto_clocks_copy (self->clocks);
  copy->clear_names = cg_perfetto_clear_names_copy (self->clear_names);
  copy->heaps = cg_perfetto_heaps_copy (self->heaps);
  copy->samples = cg_perfetto_samples_copy (self->samples);
  copy->slices = cg_perfetto_slices_copy (self->slices);
  copy->symbols = cg_perfetto_symbols_copy (self->symbols);
  copy->tracks = cg_perfetto_tracks_copy (self->tracks);
  return copy;
}

static gboolean
read_perfetto (CgReader *reader, GError **error)
{
  g_autoptr (CgPerfetto) self = cg_pause_take_state (reader);
  gboolean is_archive =
      self == NULL && is_bundle (cg_text_between (reader->input->pos, reader->input->end));

  if (self == NULL)
    {
      self = perfetto_new (reader);
      cg_input_set_scout (reader->input, cg_perfetto_scout);
    }
  if (is_archive ? !read_bundle (self, error) : !read_packets (self, G_MAXUINT64, error))
    return FALSE;
  if (reader->is_followed && !is_archive)
    self = pause_reading (self);
  return finish (self, error);
}

const CgFormat cg_perfetto_format = {
  .name = "perfetto",
  .title = N_ ("Perfetto"),
  .sniff = sniff,
  .read = read_perfetto,
};
