/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "pond.h"

static const char source[] = "int depth = 3;\n"
                             "static int dive (int n) { return n * depth; }\n"
                             "int __swim (int n) { return dive (n) + 1; }\n"
                             "int swim (int) __attribute__ ((weak, alias (\"__swim\")));\n"
                             "int _Z5driftv (void) { return 2; }\n"
                             "__asm__ (\".text; .type bare, %function; bare: .zero 16;\"\n"
                             "  \".type outer, %function; outer: .zero 4;\"\n"
                             "  \".type label, %function; label: .zero 4;\"\n"
                             "  \".type inner, %function; inner: .zero 8; .size inner, 8;\"\n"
                             "  \".zero 8; .size outer, 24; .zero 8\");\n"
                             "int main (void) { return swim (0); }\n";

char *
pond_build (const char *name, const char *flag)
{
  g_autofree char *source_path = cg_test_scratch_path ("pond.c");
  char *path = cg_test_scratch_path (name);

  g_assert_true (g_file_set_contents (source_path, source, -1, NULL));
  g_free (cg_test_run ("cc", "-O0", "-rdynamic", "-Wl,--build-id=0x" POND_BUILD_ID, "-o", path,
                       source_path, flag, NULL));
  return path;
}

guint64
pond_locate (const char *path, const char *symbol, guint64 *size)
{
  g_autofree char *table = cg_test_run ("nm", "--format=posix", path, NULL);
  g_autofree char *lines = g_strconcat ("\n", table, NULL);
  g_autofree char *wanted = g_strconcat ("\n", symbol, " ", NULL);
  char *at = strstr (lines, wanted);
  guint64 start;

  g_assert_nonnull (at);
  start = g_ascii_strtoull (at + strlen (wanted) + 1, &at, 16);
  if (size != NULL)
    *size = g_ascii_strtoull (at, NULL, 16);
  return start;
}
