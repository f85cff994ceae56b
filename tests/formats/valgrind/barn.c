/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "barn.h"

static const char source[] = "#include <stdlib.h>\n"
                             "void *stock (void) { return malloc (1000); }\n"
                             "void borrow (void) { free (malloc (5000)); }\n"
                             "int main (void) {\n"
                             "  for (int i = 0; i < 3; i++) stock ();\n"
                             "  borrow ();\n"
                             "  borrow ();\n"
                             "}\n";

gboolean
barn_build (const char *profiler)
{
  g_autofree char *found = g_find_program_in_path (profiler);
  g_autofree char *path = cg_test_scratch_path ("barn.c");

  if (found == NULL)
    {
      g_test_skip_printf ("%s is not installed", profiler);
      return FALSE;
    }
  g_assert_true (g_file_set_contents (path, source, -1, NULL));
  g_free (cg_test_run ("cc", "-O0", "-gdwarf-4", "-fno-builtin", "-o", "barn", "barn.c", NULL));
  return TRUE;
}
