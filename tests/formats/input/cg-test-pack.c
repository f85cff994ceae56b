/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/input/cg-test-pack.h"

#include <zstd.h>

void
cg_test_append_gzip (GString *out, const char *data, gssize length)
{
  g_autoptr (GZlibCompressor) packer = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  gsize size = length < 0 ? strlen (data) : (gsize) length;
  g_autofree char *packed = g_malloc (2 * size + 64);
  gsize n_read, n_written;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (packer), data, size, packed, 2 * size + 64,
                                        G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL),
                   ==, G_CONVERTER_FINISHED);
  g_string_append_len (out, packed, n_written);
}

void
cg_test_append_zstd (GString *out, const char *data, gssize length)
{
  gsize size = length < 0 ? strlen (data) : (gsize) length;
  g_autofree char *packed = g_malloc (ZSTD_compressBound (size));
  gsize n_written = ZSTD_compress (packed, ZSTD_compressBound (size), data, size, 1);

  g_assert_false (ZSTD_isError (n_written));
  g_string_append_len (out, packed, n_written);
}
