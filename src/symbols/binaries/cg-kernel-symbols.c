/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-kernel-symbols.h"

#include "symbols/binaries/cg-symbol-table.h"

#include <sys/utsname.h>

/* The list has no sizes. No function is longer than this, so the last one before a gap ends here.
 */
#define MAX_FUNCTION_SIZE (256 << 10)

struct _CgKernelSymbols
{
  CgSymbolTable *table;
  guint64 shift; /* from the recording's addresses to those of the table */
};

gboolean
cg_kernel_is_running_release (const char *release)
{
  struct utsname system;

  return uname (&system) == 0 && g_strcmp0 (system.release, release) == 0;
}

static char *
read_running_build_id (void)
{
  g_autofree char *notes = NULL;
  gsize size = 0;
  Elf32_Nhdr note;

  g_file_get_contents ("/sys/kernel/notes", &notes, &size, NULL);
  for (guint64 at = 0; at + sizeof note <= size;)
    {
      guint64 name, description;

      memcpy (&note, notes + at, sizeof note);
      name = at + sizeof note;
      description = name + ((guint64) note.n_namesz + 3) / 4 * 4;
      at = description + ((guint64) note.n_descsz + 3) / 4 * 4;
      if (at <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4
          && memcmp (notes + name, "GNU", 4) == 0)
        return cg_build_id_spell ((const guint8 *) notes + description, note.n_descsz);
    }
  return NULL;
}

/* A line is "ADDRESS TYPE NAME", perhaps with a tab and a module after it. A user who may not see
 * kernel addresses gets zeros. Returns NULL unless the list has the recording's anchor. */
static CgKernelSymbols *
read_list (const char *path, const CgRecordedKernel *recorded, GCancellable *cancellable)
{
  g_autoptr (CgSymbolTable) table = cg_symbol_table_new ();
  g_autofree char *contents = NULL;
  guint64 anchor = 0;
  CgText text = { NULL }, line;

  if (path == NULL || !g_file_test (path, G_FILE_TEST_IS_REGULAR)
      || !g_file_get_contents (path, &contents, &text.length, NULL))
    return NULL;
  text.data = contents;
  while (cg_text_next_line (&text, &line))
    {
      char *type;
      guint64 address = g_ascii_strtoull (line.data, &type, 16);
      CgText name;

      if (address == 0 || type + 3 >= line.data + line.length)
        continue;
      name = (CgText){ type + 3, strcspn (type + 3, "\t\r\n") };
      if (recorded->anchor != NULL && cg_text_equal (name, recorded->anchor))
        anchor = address;
      if (type[1] != '\0' && strchr ("tTwW", type[1]) != NULL)
        cg_symbol_table_add (table, name, address, address + MIN (MAX_FUNCTION_SIZE, ~address),
                             FALSE, g_ascii_islower (type[1]));
    }
  if (anchor == 0 || recorded->anchor_address == 0)
    return NULL;
  cg_symbol_table_sort (table, cancellable);
  return g_memdup2 (
      &(CgKernelSymbols){ g_steal_pointer (&table), anchor - recorded->anchor_address },
      sizeof (CgKernelSymbols));
}

/* Without a build id, the same release at the same address is taken for the same kernel. */
static CgKernelSymbols *
read_running_list (const CgRecordedKernel *recorded, GCancellable *cancellable)
{
  g_autofree char *build_id = read_running_build_id ();
  CgKernelSymbols *symbols;

  if (recorded->build_id != NULL ? g_strcmp0 (build_id, recorded->build_id) != 0
                                 : !cg_kernel_is_running_release (recorded->release))
    return NULL;
  symbols = read_list ("/proc/kallsyms", recorded, cancellable);
  if (symbols != NULL && recorded->build_id == NULL && symbols->shift != 0)
    g_clear_pointer (&symbols, cg_kernel_symbols_free);
  return symbols;
}

CgKernelSymbols *
cg_kernel_symbols_new (const CgBinarySearch *search, const CgRecordedKernel *recorded,
                       GCancellable *cancellable)
{
  g_autofree char *cached = cg_binary_search_get_cached_path (recorded->build_id, "kallsyms");
  CgKernelSymbols *symbols = NULL;

  for (guint i = 0; search->folders != NULL && search->folders[i] != NULL && symbols == NULL; i++)
    {
      g_autofree char *path = g_build_filename (search->folders[i], "kallsyms", NULL);

      symbols = read_list (path, recorded, cancellable);
    }
  if (symbols == NULL)
    symbols = read_list (cached, recorded, cancellable);
  if (symbols == NULL && cg_local_symbols_are_allowed ())
    symbols = read_running_list (recorded, cancellable);
  return symbols;
}

void
cg_kernel_symbols_free (CgKernelSymbols *self)
{
  cg_symbol_table_free (self->table);
  g_free (self);
}

/* Modules move by themselves from boot to boot. A list that has the kernel elsewhere is from
 * another boot, and cannot name their code. */
const char *
cg_kernel_symbols_lookup (const CgKernelSymbols *self, guint64 address, gboolean is_in_module)
{
  return !is_in_module || self->shift == 0
             ? cg_symbol_table_lookup (self->table, address + self->shift)
             : NULL;
}
