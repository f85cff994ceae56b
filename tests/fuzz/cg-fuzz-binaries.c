/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The targets that take the bytes for an ELF file. */

#include "fuzz/cg-fuzz.h"
#include "symbols/binaries/unwind/cg-unwinder.h"

/* The seeds are so small that all their code lies below this address. */
#define CODE_SIZE 0x600

static const CgBinarySearch usual_places;

static CgBinary *
open_binary (CgText bytes)
{
  CgElfFile *file =
      bytes.length > 0
          ? cg_elf_file_new_from_memory (g_memdup2 (bytes.data, bytes.length), bytes.length)
          : NULL;

  return file != NULL ? cg_binary_new_from_file (&usual_places, file) : NULL;
}

void
cg_fuzz_elf (const char *name, CgText bytes)
{
  g_autoptr (CgBinary) binary = open_binary (bytes);
  CgSourceFrames frames = { 0 };
  guint8 md5[CG_MD5_SIZE];
  CgAddressRange range;
  guint64 address;

  for (guint64 offset = 0; binary != NULL && offset < CODE_SIZE; offset += 7)
    if (cg_binary_link_address (binary, offset, &address))
      {
        frames.len = 0;
        cg_binary_find_lines (binary, address, &frames);
        g_assert_cmpuint (frames.len, >, 0);
        frames.data[0].name = cg_binary_find_symbol (binary, address, NULL);
        for (gsize i = 0; i < frames.len; i++)
          g_free (g_strconcat (frames.data[i].name ?: "", frames.data[i].file, NULL));
        if (cg_binary_find_unwound_range (binary, address, &range))
          {
            g_assert_cmpuint (range.start, <=, address);
            cg_binary_get_code (binary, range);
          }
        if (cg_vec_last (&frames).file != NULL)
          cg_binary_find_checksum (binary, address, cg_vec_last (&frames).file, md5);
      }
  cg_vec_clear (&frames);
}

static gboolean
find_code (gconstpointer table, guint64 address, CgCodeRange *range)
{
  *range = (CgCodeRange){ 0, CODE_SIZE, 0, (CgUnwindTable *) table };
  return address < CODE_SIZE;
}

/* The file serves as the stack too, since many of its words are addresses of its code. */
static void
unwind_everywhere (CgBinary *binary, const CgArchitecture *architecture, CgText bytes)
{
  CgUnwindTable *table = cg_unwind_table_new (binary, architecture);
  CgUnwinder *unwinder = cg_unwinder_new (architecture);
  g_auto (CgNumbers) addresses = { 0 };

  for (guint64 address = 0; address < CODE_SIZE; address += 5)
    {
      CgMachine machine = { .known = G_MAXUINT64,
                            .stack = (const guint8 *) bytes.data,
                            .stack_size = bytes.length };

      for (guint i = 0; i < CG_N_REGISTERS; i++)
        machine.registers[i] = address / 8 * 8;
      machine.registers[architecture->program_counter] = address;
      addresses.len = 0;
      cg_unwinder_run (unwinder, &machine, find_code, table, &addresses);
      for (gsize i = 0; i < addresses.len; i++)
        g_assert_cmpuint (addresses.data[i], <, CODE_SIZE);
    }
  cg_unwinder_free (unwinder);
  cg_unwind_table_free (table);
}

void
cg_fuzz_unwinder (const char *name, CgText bytes)
{
  g_autoptr (CgBinary) binary = open_binary (bytes);

  if (binary == NULL)
    return;
  unwind_everywhere (binary, &cg_architecture_x86_64, bytes);
  unwind_everywhere (binary, &cg_architecture_arm64, bytes);
}
