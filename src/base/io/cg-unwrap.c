/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "base/io/cg-unwrap.h"

#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define BUFFER_SIZE (128 << 10)
#define MAGIC_SIZE 4
#define MAX_WRAPPERS 4

typedef struct _Layer Layer;

typedef struct
{
  char *data;
  gsize size;
  gsize used;
} Output;

typedef struct
{
  const char *magic;
  guint magic_size;
  guint8 free_bits; /* bits of the magic's first byte that may have any value */
  gboolean keeps_magic;
  void (*open) (Layer *layer);
  /* Decodes what it can from the layer's buffer into the output, and sets `is_whole` if the data
   * may validly end here. */
  gboolean (*step) (Layer *layer, Output *output, GError **error);
  void (*close) (Layer *layer);
} Wrapper;

struct _Layer
{
  const Wrapper *wrapper; /* NULL for the last layer, which hands on its bytes as they are */
  union
  {
    z_stream gzip;
    ZSTD_DCtx *zstd;
    GConverter *utf16;
  };
  gboolean is_whole;
  gboolean has_trailing_bytes; /* what is left of the source belongs to no gzip member */
  gboolean source_ended;
  gsize start;
  gsize end;
  char buffer[BUFFER_SIZE];
};

struct _CgUnwrap
{
  GInputStream *stream;
  CgProgress *progress;
  GCancellable *cancellable;
  Layer *layers[MAX_WRAPPERS + 1];
  guint n_layers;
};

static gboolean
fail_for_memory (GError **error)
{
  return cg_fail (error, CG_ERROR_FAILED,
                  _ ("there is not enough memory for a profile this large"));
}

static void
gzip_open (Layer *layer)
{
  if (inflateInit2 (&layer->gzip, 16 + MAX_WBITS) != Z_OK)
    g_error ("zlib is out of memory");
}

/* A gzip member may be followed by another member, by zeros that pad the file to whole blocks,
 * or by other bytes. Those other bytes are ignored with a warning, as gzip itself does. */
static gboolean
gzip_find_next_member (Layer *layer)
{
  static const char magic[] = "\x1f\x8b";
  gsize n_seen;

  while (layer->start < layer->end && layer->buffer[layer->start] == 0)
    layer->start++;
  n_seen = MIN (layer->end - layer->start, strlen (magic));
  layer->has_trailing_bytes |= memcmp (layer->buffer + layer->start, magic, n_seen) != 0;
  if (layer->has_trailing_bytes)
    {
      layer->start = layer->end;
      return FALSE;
    }
  return n_seen == strlen (magic) || (n_seen > 0 && layer->source_ended);
}

static gboolean
gzip_step (Layer *layer, Output *output, GError **error)
{
  z_stream *gzip = &layer->gzip;
  int status;

  if (layer->is_whole)
    {
      if (!gzip_find_next_member (layer))
        return TRUE;
      inflateReset (gzip);
    }

  gzip->next_in = (Bytef *) layer->buffer + layer->start;
  gzip->avail_in = layer->end - layer->start;
  gzip->next_out = (Bytef *) output->data;
  gzip->avail_out = output->size;
  status = inflate (gzip, Z_NO_FLUSH);
  layer->start = layer->end - gzip->avail_in;
  output->used = output->size - gzip->avail_out;
  layer->is_whole = status == Z_STREAM_END;
  if (status == Z_MEM_ERROR)
    return fail_for_memory (error);
  if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the gzip data is damaged (%s)"),
                    gzip->msg != NULL ? gzip->msg : zError (status));
  return TRUE;
}

static void
gzip_close (Layer *layer)
{
  inflateEnd (&layer->gzip);
}

static void
zstd_open (Layer *layer)
{
  layer->zstd = ZSTD_createDCtx ();
  if (layer->zstd == NULL)
    g_error ("zstd is out of memory");
  /* The default refuses what `zstd --long=30` writes. */
  ZSTD_DCtx_setParameter (layer->zstd, ZSTD_d_windowLogMax, 30);
}

static gboolean
zstd_step (Layer *layer, Output *output, GError **error)
{
  ZSTD_inBuffer in = { layer->buffer, layer->end, layer->start };
  ZSTD_outBuffer out = { output->data, output->size, 0 };
  size_t status;

  if (layer->is_whole && layer->start == layer->end)
    return TRUE;
  status = ZSTD_decompressStream (layer->zstd, &out, &in);
  if (ZSTD_getErrorCode (status) == ZSTD_error_memory_allocation)
    return fail_for_memory (error);
  if (ZSTD_getErrorCode (status) == ZSTD_error_frameParameter_windowTooLarge)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("the zstd data has a window above the limit of 1 GiB"));
  if (ZSTD_isError (status))
    return cg_fail (error, CG_ERROR_FAILED, _ ("the zstd data is damaged (%s)"),
                    ZSTD_getErrorName (status));
  layer->start = in.pos;
  output->used = out.pos;
  layer->is_whole = status == 0;
  return TRUE;
}

static void
zstd_close (Layer *layer)
{
  ZSTD_freeDCtx (layer->zstd);
}

static void
utf16_open (Layer *layer)
{
  const char *charset = layer->buffer[0] == '\xff' ? "UTF-16LE" : "UTF-16BE";

  layer->utf16 = G_CONVERTER (g_charset_converter_new ("UTF-8", charset, NULL));
}

static gboolean
utf16_step (Layer *layer, Output *output, GError **error)
{
  g_autoptr (GError) cause = NULL;
  gsize n_read = 0;

  if (layer->start < layer->end
      && g_converter_convert (layer->utf16, layer->buffer + layer->start, layer->end - layer->start,
                              output->data, output->size, G_CONVERTER_NO_FLAGS, &n_read,
                              &output->used, &cause)
             == G_CONVERTER_ERROR
      && cause->code != G_IO_ERROR_PARTIAL_INPUT)
    return cg_fail (error, CG_ERROR_FAILED, _ ("the UTF-16 text is damaged (%s)"), cause->message);
  layer->start += n_read;
  layer->is_whole = layer->start == layer->end;
  return TRUE;
}

static void
utf16_close (Layer *layer)
{
  g_object_unref (layer->utf16);
}

static const Wrapper wrappers[] = {
  { "\x1f\x8b\x08", 3, 0, TRUE, gzip_open, gzip_step, gzip_close },
  { "\x28\xb5\x2f\xfd", 4, 0, TRUE, zstd_open, zstd_step, zstd_close },
  { "\x50\x2a\x4d\x18", 4, 0x0f, TRUE, zstd_open, zstd_step, zstd_close }, /* a skippable frame */
  { "\xff\xfe", 2, 0, FALSE, utf16_open, utf16_step, utf16_close },
  { "\xfe\xff", 2, 0, FALSE, utf16_open, utf16_step, utf16_close },
};

/* A layer reads from the one before it, so these two recurse at most MAX_WRAPPERS deep. */
// NOLINTBEGIN(misc-no-recursion)
static gboolean refill (CgUnwrap *unwrap, guint level, GError **error);

/* Reads the input of the layer at @level: the stream itself at level 0, and otherwise the output
 * of the layer before. */
static gssize
read_source (CgUnwrap *unwrap, guint level, char *buffer, gsize size, GError **error)
{
  Output output = { buffer, size, 0 };
  Layer *source;

  if (level == 0)
    {
      gssize n_read =
          g_input_stream_read (unwrap->stream, buffer, size, unwrap->cancellable, error);

      cg_progress_advance (unwrap->progress, MAX (n_read, 0));
      return n_read;
    }

  source = unwrap->layers[level - 1];
  for (;;)
    {
      gsize start = source->start;

      /* Padding and skippable frames can go on for gigabytes without any output. */
      if (g_cancellable_set_error_if_cancelled (unwrap->cancellable, error)
          || !source->wrapper->step (source, &output, error))
        return -1;
      if (output.used > 0)
        return output.used;
      if (source->start > start)
        continue;
      if (source->source_ended)
        return 0;
      if (!refill (unwrap, level - 1, error))
        return -1;
    }
}

static gboolean
refill (CgUnwrap *unwrap, guint level, GError **error)
{
  Layer *layer = unwrap->layers[level];
  gssize n_read;

  layer->end -= layer->start;
  memmove (layer->buffer, layer->buffer + layer->start, layer->end);
  layer->start = 0;
  n_read = read_source (unwrap, level, layer->buffer + layer->end, BUFFER_SIZE - layer->end, error);
  layer->end += MAX (n_read, 0);
  layer->source_ended = n_read == 0;
  return n_read >= 0;
}
// NOLINTEND(misc-no-recursion)

static gboolean
starts_with (const Layer *layer, const char *magic, gsize size, guint8 free_bits)
{
  return layer->end >= size && (layer->buffer[0] & ~free_bits) == magic[0]
         && memcmp (layer->buffer + 1, magic + 1, size - 1) == 0;
}

static gboolean
add_layers (CgUnwrap *unwrap, GError **error)
{
  for (guint level = 0;; level++)
    {
      Layer *layer = unwrap->layers[unwrap->n_layers++] = g_new0 (Layer, 1);

      while (layer->end < MAGIC_SIZE && !layer->source_ended)
        if (!refill (unwrap, level, error))
          return FALSE;

      for (guint i = 0; i < G_N_ELEMENTS (wrappers) && level < MAX_WRAPPERS; i++)
        if (starts_with (layer, wrappers[i].magic, wrappers[i].magic_size, wrappers[i].free_bits))
          layer->wrapper = &wrappers[i];
      if (layer->wrapper == NULL)
        {
          layer->start = starts_with (layer, "\xef\xbb\xbf", 3, 0) ? 3 : 0;
          return TRUE;
        }
      layer->wrapper->open (layer);
      layer->start = layer->wrapper->keeps_magic ? 0 : layer->wrapper->magic_size;
    }
}

CgUnwrap *
cg_unwrap_new (GInputStream *stream, CgProgress *progress, GCancellable *cancellable)
{
  CgUnwrap *unwrap = g_new0 (CgUnwrap, 1);

  unwrap->stream = g_object_ref (stream);
  unwrap->progress = progress;
  g_set_object (&unwrap->cancellable, cancellable);
  return unwrap;
}

void
cg_unwrap_free (CgUnwrap *unwrap)
{
  for (guint i = 0; i < unwrap->n_layers; i++)
    {
      if (unwrap->layers[i]->wrapper != NULL)
        unwrap->layers[i]->wrapper->close (unwrap->layers[i]);
      g_free (unwrap->layers[i]);
    }
  g_object_unref (unwrap->stream);
  g_clear_object (&unwrap->cancellable);
  g_free (unwrap);
}

gssize
cg_unwrap_read (CgUnwrap *unwrap, char *buffer, gsize size, GError **error)
{
  Layer *last;

  if (unwrap->n_layers == 0 && !add_layers (unwrap, error))
    return -1;

  last = unwrap->layers[unwrap->n_layers - 1];
  if (last->start == last->end)
    return last->source_ended ? 0 : read_source (unwrap, unwrap->n_layers - 1, buffer, size, error);

  size = MIN (size, last->end - last->start);
  memcpy (buffer, last->buffer + last->start, size);
  last->start += size;
  return size;
}

void
cg_unwrap_resume (CgUnwrap *unwrap, CgProgress *progress, GCancellable *cancellable)
{
  unwrap->progress = progress;
  g_set_object (&unwrap->cancellable, cancellable);
  for (guint i = 0; i < unwrap->n_layers; i++)
    unwrap->layers[i]->source_ended = FALSE;
}

gboolean
cg_unwrap_is_cut (const CgUnwrap *unwrap)
{
  for (guint i = 0; i < unwrap->n_layers; i++)
    if (unwrap->layers[i]->wrapper != NULL && !unwrap->layers[i]->is_whole)
      return TRUE;
  return FALSE;
}

gboolean
cg_unwrap_has_trailing_bytes (const CgUnwrap *unwrap)
{
  for (guint i = 0; i < unwrap->n_layers; i++)
    if (unwrap->layers[i]->has_trailing_bytes)
      return TRUE;
  return FALSE;
}

gboolean
cg_unwrap_is_wrapped (const CgUnwrap *unwrap)
{
  return unwrap->n_layers > 1;
}
