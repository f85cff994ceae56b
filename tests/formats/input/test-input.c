/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What holds for the files of every format: wrappers, line ends, cuts and cancelling. */
#include "base/io/cg-input.h"
#include "base/io/cg-read-ahead.h"
#include "base/io/cg-subprocess.h"
#include "formats/cg-load.h"
#include "formats/input/cg-test-pack.h"

#include <gio/gunixinputstream.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define STACKS "main;café 3\nmain;𝛌 4\n"

static void (*const packers[]) (GString *, const char *, gssize) = { cg_test_append_gzip,
                                                                     cg_test_append_zstd };

static CgInput *
open_bytes (const GString *bytes)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (bytes->str, bytes->len, NULL);

  return cg_input_new (stream, NULL, NULL);
}

static void
assert_reads_as (const GString *bytes, const char *expected, gboolean is_cut)
{
  g_autoptr (CgInput) input = open_bytes (bytes);

  g_assert_false (cg_input_need (input, strlen (expected) + 1));
  g_assert_cmpmem (input->pos, cg_input_available (input), expected, strlen (expected));
  g_assert_true (cg_input_check (input, NULL));
  g_assert_cmpint (cg_input_is_cut (input), ==, is_cut);
}

static GString *
to_utf16 (const char *text, const char *charset)
{
  g_autofree char *marked = g_strconcat ("\xef\xbb\xbf", text, NULL);
  gsize size;
  g_autofree char *wide = g_convert (marked, -1, charset, "UTF-8", NULL, &size, NULL);

  return g_string_new_len (wide, size);
}

static GString *
make_long_text (void)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; text->len < 5 * CG_CHUNK_SIZE; i++)
    g_string_append_printf (text, "main;𝛌é%x 1\n", i * 2654435761U);
  return text;
}

static void
test_all_members_and_frames_are_read (void)
{
  g_autoptr (GString) text = make_long_text ();

  for (guint i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autoptr (GString) packed = g_string_new (NULL);

      packers[i](packed, text->str, 1);
      packers[i](packed, "", 0);
      packers[i](packed, text->str + 1, CG_CHUNK_SIZE);
      packers[i](packed, text->str + 1 + CG_CHUNK_SIZE, -1);
      assert_reads_as (packed, text->str, FALSE);
    }
}

static void
test_padding_and_skippable_frames_mean_nothing (void)
{
  g_autoptr (GString) gzip = g_string_new (NULL);
  g_autoptr (GString) zstd = g_string_new_len ("\x50\x2a\x4d\x18\2\0\0\0xy", 10);

  cg_test_append_gzip (gzip, STACKS, -1);
  assert_reads_as (g_string_append_len (gzip, "\0\0\0", 3), STACKS, FALSE);
  cg_test_append_zstd (zstd, STACKS, -1);
  assert_reads_as (zstd, STACKS, FALSE);
  /* Skippable frames have sixteen magic numbers. */
  zstd->str[0] = '\x5e';
  assert_reads_as (zstd, STACKS, FALSE);
}

static void
test_byte_order_marks_tell_the_encoding (void)
{
  g_autoptr (GString) text = make_long_text ();
  g_autoptr (GString) marked = g_string_new ("\xef\xbb\xbf" STACKS);
  g_autoptr (GString) little = to_utf16 (text->str, "UTF-16LE");
  g_autoptr (GString) big = to_utf16 (STACKS, "UTF-16BE");
  g_autoptr (GString) once = g_string_new (NULL);
  g_autoptr (GString) twice = g_string_new (NULL);

  assert_reads_as (marked, STACKS, FALSE);
  assert_reads_as (little, text->str, FALSE);
  assert_reads_as (big, STACKS, FALSE);
  cg_test_append_zstd (once, big->str, big->len);
  cg_test_append_gzip (twice, once->str, once->len);
  assert_reads_as (twice, STACKS, FALSE);
  assert_reads_as (g_string_append_c (big, 0), STACKS, TRUE);
}

static void
test_cut_stream_gives_what_is_whole (void)
{
  g_autoptr (GString) text = make_long_text ();

  for (guint i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autoptr (GString) packed = g_string_new (NULL);
      g_autoptr (CgProfile) profile = NULL;
      g_autoptr (CgInput) input = NULL;

      packers[i](packed, STACKS, -1);
      packers[i](packed, "x", -1);
      profile = cg_test_load (packed->str, packed->len - 1);
      cg_test_assert_stacks (profile, "samples", STACKS);
      cg_test_assert_warnings (
          profile, "input: the file is cut off, so it shows only what was recorded until then");
      cg_test_assert_survives_damage (packed->str, packed->len - 1);

      packers[i](g_string_truncate (packed, 0), text->str, -1);
      input = open_bytes (g_string_truncate (packed, packed->len / 2));
      g_assert_false (cg_input_need (input, text->len));
      g_assert_true (cg_input_is_cut (input));
      g_assert_cmpuint (cg_input_available (input), >, text->len / 3);
      g_assert_true (g_str_has_prefix (text->str, input->pos));
    }
}

static void
test_stream_cut_before_its_content_is_not_empty (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autoptr (GString) packed = g_string_new (NULL);

      packers[i](packed, STACKS, -1);
      cg_test_assert_refused (packed->str, 8, "input: the file is cut off*");
    }
}

static void
test_bytes_after_gzip_data_are_a_warning (void)
{
  static const char *const tails[] = { "x", "\037x", "a signature\n\x1f\x8b" };

  for (guint i = 0; i < G_N_ELEMENTS (tails); i++)
    {
      g_autoptr (GString) packed = g_string_new (NULL);
      g_autoptr (CgProfile) profile = NULL;

      cg_test_append_gzip (packed, STACKS, -1);
      g_string_append (packed, tails[i]);
      profile = cg_test_load (packed->str, packed->len);
      cg_test_assert_stacks (profile, "samples", STACKS);
      cg_test_assert_warnings (profile, "input: the bytes that follow the gzip data were ignored");
      cg_test_assert_gaps (profile, "");
    }
}

static void
test_names_differ_by_their_bytes (void)
{
  g_autoptr (CgProfile) profile = cg_test_load ("caf\xe9 1\ncaf\xe8 2\ncaf\xe9 4\n", -1);

  g_assert_cmpuint (profile->functions.len, ==, 2);
  for (CgFunctionId i = 0; i < 2; i++)
    g_assert_cmpstr (cg_profile_string (profile, profile->functions.data[i].name), ==, "caf\ufffd");
  g_assert_cmpint (cg_costs_get (&profile->stack_costs, 0, 0), ==, 5);
  g_assert_cmpint (cg_costs_get (&profile->stack_costs, 0, 1), ==, 2);
}

static void
test_damaged_wrapper_is_named (void)
{
  g_autoptr (GString) gzip = g_string_new (NULL);
  g_autoptr (GString) zstd = g_string_new (NULL);

  cg_test_append_gzip (gzip, STACKS, -1);
  gzip->str[gzip->len - 5] ^= 1;
  cg_test_assert_refused (gzip->str, gzip->len, "input: after byte *: the gzip data is damaged*");
  cg_test_append_zstd (zstd, STACKS, -1);
  g_string_append (zstd, "no frame");
  cg_test_assert_refused (zstd->str, zstd->len, "input: after byte 25: the zstd data is damaged*");
  cg_test_assert_refused ("\xff\xfe\0\xdcx\0", 6, "input: *the UTF-16 text is damaged*");
}

static void
test_other_files_are_named (void)
{
  cg_test_assert_refused ("", 0, "input: the file is empty*");
  cg_test_assert_refused ("\xef\xbb\xbf\r\n", -1, "input: the file is empty*");
  cg_test_assert_refused ("\177ELF\2\1", -1, "input: this is a program*");
  cg_test_assert_refused ("\3757zXZ", 6, "input: this is an xz file*");
  cg_test_assert_refused ("BZh91AY", -1, "input: this is a bzip2 file*");
  cg_test_assert_refused ("PK\3\4", -1, "input: this is a zip archive*");
  cg_test_assert_refused ("Dear reader,\n", -1, "input: this is not a profile*");
}

static void
test_lines_may_span_chunks (void)
{
  /* The first line's CR and LF fall into two chunks. */
  static const gsize lengths[] = { CG_CHUNK_SIZE - 1,
                                   0,
                                   CG_CHUNK_SIZE - CG_CHUNK_HEADROOM - 5,
                                   CG_CHUNK_HEADROOM + 1,
                                   15 * CG_CHUNK_SIZE,
                                   3,
                                   2 * CG_CHUNK_SIZE,
                                   CG_CHUNK_SIZE,
                                   1 };
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (CgInput) input = NULL;
  gsize offset = 0;
  CgText line;

  for (guint i = 0; i < G_N_ELEMENTS (lengths); i++)
    {
      g_string_append (text, i > 0 ? "\r\n" : "");
      for (gsize n = 0; n < lengths[i]; n++)
        g_string_append_c (text, 'a' + (n + i) % 23);
    }
  input = open_bytes (text);
  for (guint i = 0; i < G_N_ELEMENTS (lengths); offset += lengths[i++] + 2)
    {
      g_assert_cmpuint (cg_input_get_offset (input), ==, offset);
      g_assert_true (cg_input_next_line (input, &line));
      g_assert_cmpmem (line.data, line.length, text->str + offset, lengths[i]);
      g_assert_cmpuint (input->line, ==, i + 1);
      g_assert_cmpint (input->line_is_unterminated, ==, i + 1 == G_N_ELEMENTS (lengths));
      g_assert_cmpint (input->end[0] | input->end[CG_CHUNK_PADDING - 1], ==, 0);
    }
  g_assert_false (cg_input_next_line (input, &line));
}

static gpointer
cancel_soon (gpointer cancellable)
{
  g_usleep (20000);
  g_cancellable_cancel (cancellable);
  return NULL;
}

static void
test_cancelling_ends_the_wait_for_a_pipe (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GInputStream) stream = NULL;
  g_autoptr (CgInput) input = NULL;
  g_autoptr (GError) error = NULL;
  GThread *canceller;
  int ends[2];

  g_assert_no_errno (pipe (ends));
  stream = g_unix_input_stream_new (ends[0], TRUE);
  input = cg_input_new (stream, NULL, cancellable);
  canceller = g_thread_new ("cancel", cancel_soon, cancellable);
  g_assert_true (cg_input_at_end (input));
  g_assert_false (cg_input_check (input, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (canceller);
  close (ends[1]);
}

static void
test_cancelling_leaves_the_rest_unread (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (CgInput) input = cg_input_open ("/dev/zero", NULL, cancellable, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (cg_input_skip (input, 30 * CG_CHUNK_SIZE));
  g_cancellable_cancel (cancellable);
  g_assert_false (cg_input_skip (input, 3 * CG_CHUNK_SIZE));
  g_assert_null (cg_load_file ("/dev/zero", NULL, NULL, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_progress_counts_bytes_on_disk (void)
{
  g_autofree char *folder = cg_test_scratch_path ("trace");
  g_autofree char *metadata = cg_test_scratch_path ("trace/metadata");
  g_autofree char *path = cg_test_scratch_path ("trace/größe 1.txt");
  g_autoptr (GString) packed = g_string_new (NULL);
  g_autoptr (CgProfile) profile = NULL;
  CgProgress progress = { 0 };

  cg_test_append_gzip (packed, STACKS, -1);
  g_assert_no_errno (g_mkdir (folder, 0700));
  g_assert_true (g_file_set_contents (path, packed->str, packed->len, NULL));
  g_assert_true (g_file_set_contents (metadata, "/* CTF 1.8 */", 13, NULL));
  profile = cg_load_file (path, NULL, &progress, NULL, NULL);
  cg_test_assert_stacks (profile, "samples", STACKS);
  g_assert_cmpuint (progress.done, ==, packed->len);
  g_assert_cmpuint (cg_load_get_size (path, NULL), ==, packed->len);
  g_assert_cmpuint (cg_load_get_size (folder, NULL), ==, packed->len + 13);
  g_assert_cmpuint (cg_load_get_size ("-", NULL), ==, 0);
}

static void
test_cancelling_ends_another_program (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GSubprocess) sleeper =
      g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, "sleep", "1000", NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *output = NULL;
  GThread *canceller = g_thread_new ("cancel", cancel_soon, cancellable);

  g_assert_false (cg_subprocess_communicate (sleeper, NULL, cancellable, &output, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_true (g_subprocess_get_if_signaled (sleeper));
  g_thread_join (canceller);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/input/all-members-and-frames-are-read", test_all_members_and_frames_are_read);
  g_test_add_func ("/input/padding-and-skippable-frames-mean-nothing",
                   test_padding_and_skippable_frames_mean_nothing);
  g_test_add_func ("/input/byte-order-marks-tell-the-encoding",
                   test_byte_order_marks_tell_the_encoding);
  g_test_add_func ("/input/cut-stream-gives-what-is-whole", test_cut_stream_gives_what_is_whole);
  g_test_add_func ("/input/stream-cut-before-its-content-is-not-empty",
                   test_stream_cut_before_its_content_is_not_empty);
  g_test_add_func ("/input/bytes-after-gzip-data-are-a-warning",
                   test_bytes_after_gzip_data_are_a_warning);
  g_test_add_func ("/input/names-differ-by-their-bytes", test_names_differ_by_their_bytes);
  g_test_add_func ("/input/damaged-wrapper-is-named", test_damaged_wrapper_is_named);
  g_test_add_func ("/input/other-files-are-named", test_other_files_are_named);
  g_test_add_func ("/input/lines-may-span-chunks", test_lines_may_span_chunks);
  g_test_add_func ("/input/cancelling-ends-the-wait-for-a-pipe",
                   test_cancelling_ends_the_wait_for_a_pipe);
  g_test_add_func ("/input/cancelling-leaves-the-rest-unread",
                   test_cancelling_leaves_the_rest_unread);
  g_test_add_func ("/input/progress-counts-bytes-on-disk", test_progress_counts_bytes_on_disk);
  g_test_add_func ("/input/cancelling-ends-another-program", test_cancelling_ends_another_program);
  return g_test_run ();
}
