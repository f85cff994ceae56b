/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/input/cg-test-growing.h"

#include <stdio.h>

gboolean cg_test_is_order_free;

void
cg_test_append (const char *path, const char *bytes, gsize size)
{
  FILE *file = fopen (path, "ab");

  g_assert_cmpuint (fwrite (bytes, 1, size, file), ==, size);
  g_assert_cmpint (fclose (file), ==, 0);
}

guint64
cg_test_load_both_ways (const char *path, CgBookmark *bookmark)
{
  CgProgress progress = { 0 };
  g_autoptr (CgProfile) followed =
      cg_load_file (path, &(CgReadOptions){ .bookmark = bookmark }, &progress, NULL, NULL);
  g_autoptr (CgProfile) whole = cg_load_file (path, NULL, NULL, NULL, NULL);

  g_assert_cmpint (followed == NULL, ==, whole == NULL);
  if (whole != NULL && cg_test_is_order_free)
    {
      g_autofree char *expected = cg_test_fold (whole, "samples");

      cg_test_assert_stacks (followed, "samples", expected);
      g_assert_cmpuint (followed->warnings->len, ==, whole->warnings->len);
      g_assert_cmpint (followed->duration, ==, whole->duration);
    }
  else if (whole != NULL)
    {
      g_autoptr (GBytes) expected = cg_test_save (whole);
      g_autoptr (GBytes) actual = cg_test_save (followed);

      g_assert_true (g_bytes_equal (actual, expected));
      g_assert_cmpuint (followed->stamp.size, ==, whole->stamp.size);
      g_assert_cmpint (followed->has_lines, ==, whole->has_lines);
    }
  return progress.done;
}

double
cg_test_follow (const char *name, gsize head, guint n_steps)
{
  g_autoptr (CgBookmark) bookmark = cg_bookmark_new ();
  g_autofree char *source = cg_test_scratch_path (name);
  g_autofree char *path = cg_test_scratch_path ("growing");
  g_autofree char *bytes = NULL;
  guint64 n_read = 0;
  gsize size;

  g_assert_true (g_file_get_contents (source, &bytes, &size, NULL));
  g_assert_cmpuint (size, >, head);
  g_assert_true (g_file_set_contents (path, bytes, (gssize) head, NULL));
  for (gsize step = 0; step < n_steps; step++)
    {
      gsize from = head + (size - head) * step / n_steps;

      cg_test_append (path, bytes + from, head + (size - head) * (step + 1) / n_steps - from);
      n_read += cg_test_load_both_ways (path, bookmark);
    }
  return (double) n_read / (double) size;
}
