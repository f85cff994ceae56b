/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lines and inlined functions, in each way that DWARF is stored. addr2line is the reference. */

#include "base/cg-text.h"
#include "support/cg-test.h"
#include "symbols/binaries/cg-binary.h"

typedef struct
{
  const char *name;
  const char *compiler;
  const char *flags; /* These must not change the code. */
  const char *afterwards;
} Storage;

static const Storage storages[] = {
  { "/lines/gcc", "gcc", "", "true" },
  { "/lines/dwarf-4", "gcc", "-gdwarf-4", "true" },
  { "/lines/clang", "clang -gdwarf-4", "", "true" },
  { "/lines/clang-dwarf-5", "clang -gdwarf-4", "-gdwarf-5", "true" },
  { "/lines/compressed", "gcc", "-gz", "true" },
  { "/lines/split", "gcc", "-gsplit-dwarf", "true" },
  { "/lines/debug-link", "gcc", "",
    "objcopy --only-keep-debug nest nest.debug; objcopy -S --add-gnu-debuglink=nest.debug nest" },
  { "/lines/dwz", "gcc", "", "cp nest twin; dwz -m shared.debug -M shared.debug nest twin" },
};

/* As addr2line -f -i -s prints it. */
static char *
describe (CgBinary *binary, guint64 address)
{
  GString *text = g_string_new (NULL);
  CgSourceFrames frames = { 0 };

  cg_binary_find_lines (binary, address, &frames);
  frames.data[0].name = cg_binary_find_symbol (binary, address, NULL);
  for (gsize i = frames.len; i-- > 0;)
    g_string_append_printf (text, "%s\n%s:%u\n", frames.data[i].name,
                            cg_path_get_base (frames.data[i].file ?: "?"), frames.data[i].line);
  cg_vec_clear (&frames);
  return g_string_free (text, FALSE);
}

static void
test_agrees_with_addr2line (gconstpointer data)
{
  const Storage *storage = data;
  g_autofree char *script =
      g_strdup_printf ("build() { %s -O1 -g \"$CG_TEST_SOURCES/symbols/programs/nest.c\" \"$@\"; "
                       "}; build -o plain; build -o nest %s; %s; nm -P plain | grep '^host '",
                       storage->compiler, storage->flags, storage->afterwards);
  g_autofree char *symbol = cg_test_run ("sh", "-ec", script, NULL);
  g_autofree char *path = cg_test_scratch_path ("nest");
  const CgBinarySearch search = { NULL };
  g_autoptr (CgBinary) binary = cg_binary_new_from_file (&search, cg_elf_file_open (path, NULL));
  char *size;
  guint64 start = g_ascii_strtoull (symbol + strlen ("host T "), &size, 16);
  guint n_nested = 0;

  for (guint64 address = start; address < start + g_ascii_strtoull (size, NULL, 16); address += 3)
    {
      g_autofree char *command = g_strdup_printf (
          "addr2line -fise plain %" G_GINT64_MODIFIER "x | sed 's/ (disc.*//; s/:?$/:0/'", address);
      g_autofree char *theirs = cg_test_run ("sh", "-c", command, NULL);
      g_autofree char *ours = describe (binary, address);

      g_assert_cmpstr (ours, ==, theirs);
      n_nested += g_pattern_match_simple ("innermost\n*middle\n*host\n*", ours);
    }
  g_assert_cmpuint (n_nested, >, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (storages); i++)
    g_test_add_data_func (storages[i].name, &storages[i], test_agrees_with_addr2line);
  return g_test_run ();
}
