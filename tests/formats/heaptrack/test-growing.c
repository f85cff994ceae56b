/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recording that is loaded again and again while it is written. */

#include "formats/cg-load.h"
#include "formats/heaptrack/cg-test-heap.h"

#include <stdio.h>

static void
append (const char *path, const char *bytes, gsize size)
{
  FILE *file = fopen (path, "ab");

  g_assert_cmpuint (fwrite (bytes, 1, size, file), ==, size);
  g_assert_cmpint (fclose (file), ==, 0);
}

/* Loads a file with the bookmark and without, which must give the same. Returns how many bytes the
 * first load has read. */
static guint64
load_both_ways (const char *path, CgBookmark *bookmark)
{
  CgProgress progress = { 0 };
  g_autoptr (CgProfile) followed =
      cg_load_file (path, &(CgReadOptions){ .bookmark = bookmark }, &progress, NULL, NULL);
  g_autoptr (CgProfile) whole = cg_load_file (path, NULL, NULL, NULL, NULL);

  g_assert_cmpint (followed == NULL, ==, whole == NULL);
  if (whole != NULL)
    {
      g_autoptr (GBytes) expected = cg_test_save (whole);
      g_autoptr (GBytes) actual = cg_test_save (followed);

      g_assert_true (g_bytes_equal (actual, expected));
      g_assert_cmpuint (followed->stamp.size, ==, whole->stamp.size);
      g_assert_cmpint (followed->has_lines, ==, whole->has_lines);
    }
  return progress.done;
}

static void
write_recording (const char *name, guint n_ticks)
{
  g_autoptr (GString) text = g_string_new (
      "v 10400 3\nX ./app\n-v\nI 1000 100\nS 7 leak:zz\ns 4 /app\ns 4 main\ni a0 1 2\nt 1 0\n");
  g_autofree char *path = cg_test_scratch_path (name);

  for (guint tick = 0; tick < n_ticks; tick++)
    {
      g_string_append_printf (text, "s 5 f%04x\ni %x 1 %x 1 7\nt %x 1\na %x %x\n+ %x\n", tick,
                              tick + 0x100, tick + 3, tick + 2, tick + 8, tick + 2, tick);
      for (guint i = 0; i < 40; i++)
        {
          guint kind = g_test_rand_int_range (0, (int) tick + 1);

          g_string_append_printf (text, i % 3 > 0 ? "+ %x\n- %x\n" : "+ %x\n+ %x\n", kind, kind);
        }
      g_string_append_printf (text, "%sc %x\nR 5\n", tick % 7 == 1 ? "+ oops\n" : "", tick * 10);
    }
  g_string_append (text, "# strings: 5\n# ips: 3\n");
  g_assert_true (g_file_set_contents (path, text->str, (gssize) text->len, NULL));
}

/* Writes a file anew in so many steps, and returns how many times over it was read. */
static double
follow (const char *name, guint n_steps)
{
  g_autoptr (CgBookmark) bookmark = cg_bookmark_new ();
  g_autofree char *source = cg_test_scratch_path (name);
  g_autofree char *path = cg_test_scratch_path ("growing");
  g_autofree char *bytes = NULL;
  guint64 n_read = 0;
  gsize size;

  g_assert_true (g_file_get_contents (source, &bytes, &size, NULL));
  g_assert_true (g_file_set_contents (path, "", 0, NULL));
  for (gsize step = 0; step < n_steps; step++)
    {
      gsize from = size * step / n_steps;

      append (path, bytes + from, size * (step + 1) / n_steps - from);
      n_read += load_both_ways (path, bookmark);
    }
  return (double) n_read / (double) size;
}

static void
test_only_what_is_new_is_read (void)
{
  write_recording ("long", 6000);
  g_free (cg_test_run ("sh", "-ec", "gzip -k long; zstd -q long", NULL));
  g_assert_cmpfloat (follow ("long", 7), ==, 1);
  g_assert_cmpfloat (follow ("long.gz", 7), ==, 1);
  g_assert_cmpfloat (follow ("long.zst", 7), ==, 1);
}

static void
test_file_may_end_anywhere (void)
{
  write_recording ("short", 3);
  g_assert_cmpfloat (follow ("short", 1000), <, 20);
}

static void
test_replaced_file_is_read_anew (void)
{
  g_autoptr (CgBookmark) bookmark = cg_bookmark_new ();
  g_autofree char *path = cg_test_scratch_path ("replaced");

  append (path, HEAD "+ 0\n", strlen (HEAD "+ 0\n"));
  load_both_ways (path, bookmark);
  g_free (cg_test_run ("truncate", "-s", "-2", "replaced", NULL));
  append (path, "1\n+ 1\n", 6);
  g_assert_cmpuint (load_both_ways (path, bookmark), ==, strlen (HEAD "+ 1\n+ 1\n"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/growing/only-what-is-new-is-read", test_only_what_is_new_is_read);
  g_test_add_func ("/growing/file-may-end-anywhere", test_file_may_end_anywhere);
  g_test_add_func ("/growing/replaced-file-is-read-anew", test_replaced_file_is_read_anew);
  return g_test_run ();
}
