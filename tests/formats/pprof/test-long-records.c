/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Single records that stand for gigabytes, in the binary formats. Each load runs in a process that
 * is short of memory, and so is cancelled in the middle of the record. */

#include "formats/input/cg-test-pack.h"
#include "formats/pprof/cg-test-wire.h"

#include <sys/resource.h>

#define CAP ((rlim_t) 1 << 30)
#define PIECE_SIZE (1 << 20)
#define N_PIECES 70
#define NO_MEMORY "input: there is not enough memory for a profile this large"
#define PPROF "1{1:1 2:2} 6'' 6'cpu' 6'count'"
#define PERFETTO "1{10:1 8:1}"

typedef struct
{
  const char *name;
  const char *start;
  guint fields[4]; /* the nested messages, outermost first */
  char unit[2];    /* fills the innermost */
} Case;

static const Case cases[] = {
  { "pprof-stack", PPROF, { 2, 1 }, { 1, 1 } },
  { "pprof-values", PPROF, { 2, 2 }, { 1, 1 } },
  { "pprof-lines", PPROF, { 4 }, { 4 << 3 | 2, 0 } },
  { "perfetto-frames", PERFETTO, { 1, 12 }, { 6 << 3 | 2, 0 } },
  { "perfetto-dump", PERFETTO, { 1, 37, 5 }, { 2 << 3 | 2, 0 } },
};

static void
assert_refused_under_cap (const GString *file)
{
  g_assert_no_errno (setrlimit (RLIMIT_AS, &(struct rlimit){ CAP, CAP }));
  cg_test_assert_refused (file->str, file->len, NO_MEMORY);
}

static void
test_record_is_given_up (gconstpointer data)
{
  const Case *example = data;
  g_autoptr (GString) start = cg_test_wire_encode (example->start);
  g_autoptr (GString) piece = g_string_new (NULL);
  g_autoptr (GString) file = g_string_new (NULL);
  gsize first_header = start->len;

  for (guint i = G_N_ELEMENTS (example->fields); i-- > 0;)
    if (example->fields[i] != 0)
      {
        cg_wire_put_varint (piece, CG_WIRE_BYTES (example->fields[i]));
        cg_wire_put_varint (piece, start->len - first_header + (gsize) N_PIECES * PIECE_SIZE);
        g_string_insert_len (start, first_header, piece->str, piece->len);
        g_string_truncate (piece, 0);
      }
  while (piece->len < PIECE_SIZE)
    g_string_append_len (piece, example->unit, sizeof example->unit);
  cg_test_append_zstd (file, start->str, start->len);
  for (guint i = 0; i < N_PIECES; i++)
    cg_test_append_zstd (file, piece->str, piece->len);
  assert_refused_under_cap (file);
}

/* A gigabyte of symbols in gzip, in the chunks of a capture. */
static void
test_sysprof_symbols_are_given_up (void)
{
  static const char zeros[PIECE_SIZE];
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 9);
  g_autoptr (GString) file = g_string_new ("\x5e\x97\xca\xfd\x01\x01");

  g_string_append_len (file, zeros, 256 - file->len);
  /* After a flush, each further piece of zeros is the same bytes. */
  for (guint round = 0; round < 2; round++)
    {
      char chunk[4096] = { [1] = sizeof chunk >> 8, [16] = 13 };
      gsize n_read, n_written;

      g_strlcpy (chunk + 28, "__symbols__.gz", 256);
      g_assert_cmpint (g_converter_convert (G_CONVERTER (gzip), zeros, sizeof zeros, chunk + 284,
                                            sizeof chunk - 284, G_CONVERTER_FLUSH, &n_read,
                                            &n_written, NULL),
                       !=, G_CONVERTER_ERROR);
      chunk[26] = (char) n_written;
      chunk[27] = (char) (n_written >> 8);
      for (guint i = 0; i < (round == 0 ? 1 : 1024); i++)
        g_string_append_len (file, chunk, sizeof chunk);
    }
  assert_refused_under_cap (file);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/long-records/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_record_is_given_up);
    }
  g_test_add_func ("/long-records/sysprof-symbols", test_sysprof_symbols_are_given_up);
  return g_test_run ();
}
