/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/input/cg-test-growing.h"
#include "support/cg-test-samples.h"

#define KERNEL ((guint64) -128)
#define USER ((guint64) -512)
#define JIT 0xe000000000000001

typedef struct
{
  guint32 pid;
  guint64 first;
  guint64 last;
  const char *name;
} Symbol;

static void
put (GString *out, guint64 value, gsize size)
{
  for (gsize i = 0; i < size; i++)
    g_string_append_c (out, i < 8 ? value >> 8 * i : 0);
}

static void
put_text (GString *out, const char *text, gsize size)
{
  g_string_append (out, text);
  put (out, 0, size > 0 ? size - strlen (text) : 1);
}

/* It runs from 1000 to 2000 ns. */
static GString *
capture_new (void)
{
  GString *out = g_string_new ("\x5e\x97\xca\xfd\x01\x01");

  put (out, 0, 66);
  put (out, 1000, 8);
  put (out, 2000, 176);
  return out;
}

static gsize
begin_record (GString *out, guint8 type, guint32 pid, gint64 time)
{
  put (out, 0, 4);
  put (out, pid, 4);
  put (out, time, 8);
  put (out, type, 8);
  return out->len - 24;
}

static void
end_record (GString *out, gsize start)
{
  put (out, 0, -out->len % 8);
  out->str[start] = out->len - start;
  out->str[start + 1] = (out->len - start) >> 8;
}

/* The addresses end with 0. */
static void
put_sample (GString *out, guint32 pid, guint32 tid, gint64 time, const guint64 *addresses)
{
  gsize start = begin_record (out, 2, pid, time), count = 0;

  while (addresses[count] != 0)
    count++;
  put (out, count, 4);
  put (out, tid, 4);
  for (gsize i = 0; i < count; i++)
    put (out, addresses[i], 8);
  end_record (out, start);
}

#define SAMPLE(out, pid, tid, time, ...)                                                           \
  put_sample (out, pid, tid, time, (const guint64[]){ __VA_ARGS__, 0 })

static void
put_map (GString *out, guint32 pid, guint64 first, guint64 end, const char *path)
{
  gsize start = begin_record (out, 3, pid, 0);

  put (out, first, 8);
  put (out, end, 24);
  put_text (out, path, 0);
  end_record (out, start);
}

/* A record of a number, a longer number if it is not 0, and a text. */
static void
put_record (GString *out, guint8 type, guint32 pid, guint32 number, guint64 address,
            const char *text)
{
  gsize start = begin_record (out, type, pid, 0);

  put (out, number, number != 0 ? 4 : 0);
  put (out, address, address != 0 ? 8 : 0);
  put_text (out, text, 0);
  end_record (out, start);
}

/* In two chunks. */
static void
put_file (GString *out, const char *path, const char *data, gsize size)
{
  char packed[1024];

  if (g_str_has_suffix (path, ".gz"))
    {
      g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
      gsize n_read;

      g_assert_cmpint (g_converter_convert (G_CONVERTER (gzip), data, size, packed, sizeof packed,
                                            G_CONVERTER_INPUT_AT_END, &n_read, &size, NULL),
                       ==, G_CONVERTER_FINISHED);
      data = packed;
    }
  for (guint is_last = 0; is_last < 2; is_last++)
    {
      gsize start = begin_record (out, 13, -1, 0), length = is_last ? size - 10 : 10;

      put (out, is_last, 2);
      put (out, length, 2);
      put_text (out, path, 256);
      g_string_append_len (out, data + 10 * is_last, length);
      end_record (out, start);
    }
}

static void
put_symbols (GString *out, const char *path)
{
  static const Symbol symbols[] = {
    { 7, 0x100, 0x110, "main" },
    { 7, 0x200, 0x200, "work" },
    { 7, 0x300, 0x3ff, "In File /bin/app" },
    { 8, 0x100, 0x110, "other" },
  };
  g_autoptr (GString) table = g_string_new (NULL), names = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    {
      put (table, symbols[i].first, 8);
      put (table, symbols[i].last + g_str_has_suffix (path, ".gz"), 8);
      put (table, symbols[i].pid, 4);
      put (table, (G_N_ELEMENTS (symbols) + 1) * 32 + names->len, 12);
      put_text (names, symbols[i].name, 0);
    }
  put (table, 0, 32);
  g_string_append_len (table, names->str, names->len);
  put_file (out, path, table->str, table->len);
}

/* Everything that names the samples comes after them. */
static GString *
app_capture_new (const char *symbols_path)
{
  static const char kallsyms[] =
      "ffff0200 t nf_hook\t[nf]\n00000000 A hidden\nffff0100 T sys_read\n";
  GString *out = capture_new ();

  SAMPLE (out, 7, 7, 1500, 0x200, 0x110);
  SAMPLE (out, 7, 9, 1100, KERNEL, 0xffff0250, 0xffff01ff, 0xffff0001, USER, 0x200, 0x100);
  SAMPLE (out, 7, 7, 1600, USER, JIT, 0x350, 0x201, 0x9000);
  SAMPLE (out, 7, 7, 1700, USER);
  put_record (out, 10, 7, 0, 0, "a mark");
  put_record (out, 4, 7, 0, 0, "app --fast");
  put_record (out, 7, 1, 1, JIT, "jitted");
  put_map (out, 7, 0x100, 0x400, "/bin/app");
  put_symbols (out, symbols_path);
  put_file (out, "/proc/kallsyms.gz", kallsyms, strlen (kallsyms));
  return out;
}

static void
test_names_samples_from_what_follows_them (void)
{
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (GString) capture = app_capture_new (i == 0 ? "__symbols__" : "__symbols__.gz");
      g_autoptr (CgProfile) profile = cg_test_load (capture->str, capture->len);

      cg_test_assert_stacks (profile, "samples",
                             "[unknown] 1\n"
                             "[unknown];[app];[app];jitted 1\n"
                             "main;work 1\n"
                             "main;work;[kernel.kallsyms];sys_read;nf_hook 1\n");
      cg_test_assert_symbols (profile,
                              "main|/bin/app|-:0\nwork|/bin/app|-:0\n"
                              "[kernel.kallsyms]|[kernel.kallsyms]|-:0\n"
                              "sys_read|[kernel.kallsyms]|-:0\nnf_hook|[kernel.kallsyms]|-:0\n"
                              "[unknown]|-|-:0\n[app]|/bin/app|-:0\njitted|-|-:0\n");
      cg_test_assert_sample_times (profile, "7@500 9@100 7@600 7@700");
      cg_test_assert_warnings (profile, "");
      g_assert_cmpint (profile->duration, ==, 1000);
      g_assert_cmpstr (cg_profile_string (profile, profile->command), ==, "app --fast");
      cg_test_assert_survives_damage (capture->str, capture->len);
    }
}

static void
test_keeps_processes_apart (void)
{
  g_autoptr (GString) capture = capture_new ();
  g_autoptr (CgProfile) profile = NULL;

  put_record (capture, 4, 7, 0, 0, "app");
  put_symbols (capture, "__symbols__");
  for (guint pid = 6; pid <= 9; pid++)
    SAMPLE (capture, pid, pid, 1000, 0x100);
  profile = cg_test_load (capture->str, capture->len);
  cg_test_assert_stacks (profile, "samples", "[unknown] 2\nmain 1\nother 1\n");
  g_assert_cmpuint (profile->command, ==, CG_NO_STRING);
  g_assert_cmpstr (cg_profile_string (profile, profile->tracks.data[1].process_name), ==, "app");
}

static void
test_takes_the_last_map_or_an_ancestors (void)
{
  g_autoptr (GString) capture = capture_new ();
  g_autoptr (CgProfile) profile = NULL;

  put_map (capture, 1, 0x200, 0x280, "/gone");
  put_map (capture, 1, 0x100, 0x500, "/old");
  put_map (capture, 1, 0x200, 0x300, "/new");
  put_map (capture, 3, 0x400, 0x500, "/own");
  put_record (capture, 5, 1, 2, 0, "");
  put_record (capture, 5, 2, 3, 0, "");
  put_record (capture, 5, 3, 1, 0, ""); /* a reused pid closes the circle */
  SAMPLE (capture, 3, 3, 1000, 0x500, 0x400, 0x300, 0x2ff, 0x200, 0x1ff, 0xff);
  profile = cg_test_load (capture->str, capture->len);
  cg_test_assert_stacks (profile, "samples",
                         "[unknown];[old];[new];[new];[old];[own];[unknown] 1\n");
  cg_test_assert_warnings (profile, "*no function names*");
}

static void
assert_one_sample (const GString *capture, gsize size, const char *warnings)
{
  g_autoptr (CgProfile) profile = cg_test_load (capture->str, size);

  cg_test_assert_stacks (profile, "samples", "main 1\n");
  cg_test_assert_warnings (profile, warnings);
}

static void
test_stops_where_the_records_end (void)
{
  g_autoptr (GString) capture = capture_new ();
  gsize last;

  put_symbols (capture, "__symbols__");
  SAMPLE (capture, 7, 7, 1000, 0x100);
  last = capture->len;
  SAMPLE (capture, 7, 7, 1000, 0x200);

  assert_one_sample (capture, last + 1, "*cut off*");
  assert_one_sample (capture, capture->len - 1, "*cut off*");
  capture->str[last] = 16;
  assert_one_sample (capture, capture->len, "*impossible length*");
  capture->str[last] = 0;
  assert_one_sample (capture, capture->len, "");
  capture->str[last] = 40;
  capture->str[last + 16] = 14;
  assert_one_sample (capture, capture->len, "*allocations were left out*");
}

static void
test_warns_of_symbols_that_are_cut_off (void)
{
  g_autoptr (GString) capture = app_capture_new ("__symbols__");
  g_autoptr (CgProfile) profile = cg_test_load (capture->str, capture->len - 8);

  cg_test_assert_warnings (profile, "*cut off*symbols are incomplete*");
  g_assert_cmpuint (profile->samples.len, ==, 4);
}

static void
test_refuses_what_it_cannot_read (void)
{
  g_autoptr (GString) capture = capture_new ();

  SAMPLE (capture, 7, 7, 1000, 0x100);
  cg_test_assert_refused (capture->str, 100, "*inside its header");
  capture->str[256 + 24] = 2;
  cg_test_assert_refused (capture->str, capture->len, "*byte 256*too short*");
  capture->str[4] = 2;
  cg_test_assert_refused (capture->str, capture->len, "*version 2*");
  capture->str[5] = 0;
  cg_test_assert_refused (capture->str, capture->len, "*big-endian*");
}

static void
put_log (GString *out, const char *domain, const char *message)
{
  gsize start = begin_record (out, 12, -1, 0);

  put (out, 0, 8);
  put_text (out, domain, 32);
  put_text (out, message, 0);
  end_record (out, start);
}

static void
test_adds_up_lost_samples (void)
{
  g_autoptr (GString) capture = app_capture_new ("__symbols__");
  g_autoptr (CgProfile) profile = NULL;

  put_log (capture, "Sampler", "Lost 12 samples");
  put_log (capture, "Sampler", "Started");
  put_log (capture, "Game", "Lost 3 lives");
  put_log (capture, "Sampler", "Lost 5 samples");
  profile = cg_test_load (capture->str, capture->len);
  cg_test_assert_warnings (profile, "input: Sysprof lost some samples while it recorded");
  cg_test_assert_gaps (profile, "lost:17");
}

static void
test_missing_last_chunk_is_a_cut (void)
{
  g_autoptr (GString) capture = capture_new ();
  g_autoptr (CgProfile) profile = NULL;
  const gsize first_chunk_size = 296;
  gsize size;

  SAMPLE (capture, 7, 7, 1000, 0x100);
  size = capture->len + first_chunk_size;
  put_symbols (capture, "__symbols__");
  profile = cg_test_load (capture->str, size);
  cg_test_assert_gaps (profile, "cut");
}

static void
test_growing_capture_is_read_once (void)
{
  g_autoptr (GString) out = capture_new ();
  g_autofree char *path = cg_test_scratch_path ("capture");

  put_map (out, 7, 0x1000, 0x2000, "/app");
  for (guint i = 0; i < 20; i++)
    SAMPLE (out, 7, 7 + i % 2, 1000 + i * 100, 0x1100 + i % 3, JIT);
  put_record (out, 7, 7, 1, JIT, "compiled");
  g_assert_true (g_file_set_contents (path, out->str, (gssize) out->len, NULL));
  g_assert_cmpfloat (cg_test_follow ("capture", 256, 300), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sysprof/names-samples-from-what-follows-them",
                   test_names_samples_from_what_follows_them);
  g_test_add_func ("/sysprof/keeps-processes-apart", test_keeps_processes_apart);
  g_test_add_func ("/sysprof/takes-the-last-map-or-an-ancestors",
                   test_takes_the_last_map_or_an_ancestors);
  g_test_add_func ("/sysprof/stops-where-the-records-end", test_stops_where_the_records_end);
  g_test_add_func ("/sysprof/warns-of-symbols-that-are-cut-off",
                   test_warns_of_symbols_that_are_cut_off);
  g_test_add_func ("/sysprof/refuses-what-it-cannot-read", test_refuses_what_it_cannot_read);
  g_test_add_func ("/sysprof/adds-up-lost-samples", test_adds_up_lost_samples);
  g_test_add_func ("/sysprof/missing-last-chunk-is-a-cut", test_missing_last_chunk_is_a_cut);
  g_test_add_func ("/sysprof/growing-capture-is-read-once", test_growing_capture_is_read_once);
  return g_test_run ();
}
