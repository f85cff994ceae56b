/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-elf-symbols.h"

#include "base/cg-cancel.h"
#include "base/containers/cg-map.h"

static Elf_Scn *
find_section_of_type (Elf *elf, Elf_Scn *after, GElf_Word type, GElf_Shdr *header)
{
  Elf_Scn *section = after;

  while ((section = elf_nextscn (elf, section)) != NULL)
    if (gelf_getshdr (section, header) != NULL && header->sh_type == type)
      break;
  return section;
}

gboolean
cg_elf_symbols_copy (const CgElfFile *file, GElf_Word type, CgSymbolTable *table,
                     GCancellable *cancellable)
{
  GElf_Shdr symbols, code;
  Elf_Scn *section = find_section_of_type (file->elf, NULL, type, &symbols);
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Ehdr header;
  GElf_Sym entry;

  if (section == NULL || data == NULL || gelf_getehdr (file->elf, &header) == NULL)
    return FALSE;

  for (int i = 0; gelf_getsym (data, i, &entry) != NULL && !cg_is_cancelled_at (cancellable, i);
       i++)
    {
      int kind = GELF_ST_TYPE (entry.st_info);
      int binding = GELF_ST_BIND (entry.st_info);
      const char *name = elf_strptr (file->elf, symbols.sh_link, entry.st_name);
      /* On ARM the lowest bit marks Thumb code. */
      guint64 start = entry.st_value - (header.e_machine == EM_ARM ? entry.st_value % 2 : 0);
      guint64 end = start + MAX (entry.st_size, 1);

      if ((kind != STT_FUNC && kind != STT_GNU_IFUNC) || entry.st_shndx == SHN_UNDEF || name == NULL
          || *name == '\0')
        continue;

      /* Assembly code often has no size. It runs to the next symbol, within its section. */
      if (entry.st_size == 0
          && gelf_getshdr (elf_getscn (file->elf, entry.st_shndx), &code) != NULL)
        end = code.sh_addr + code.sh_size;
      /* "memcpy@@GLIBC_2.14" is memcpy. */
      cg_symbol_table_add (table, (CgText){ name, strcspn (name + 1, "@") + 1 }, start, end,
                           entry.st_size > 0, (binding != STB_GLOBAL) + (binding == STB_LOCAL));
    }
  return TRUE;
}

/* Stubs. Linkers lay them out in several ways, but each jumps through a slot that a relocation
 * fills with its target. So a stub is named by decoding which slot it reads. */

typedef struct
{
  CgMap names_by_slot; /* indexes into `names` */
  GPtrArray *names;
} Slots;

static void
list_slots (Elf *elf, Slots *slots)
{
  GElf_Shdr header, symbols_header;

  for (Elf_Scn *section = NULL;
       (section = find_section_of_type (elf, section, SHT_RELA, &header)) != NULL;)
    {
      Elf_Scn *symbols = elf_getscn (elf, header.sh_link);
      Elf_Data *symbol_data = elf_getdata (symbols, NULL);
      Elf_Data *data = elf_getdata (section, NULL);
      GElf_Rela relocation;
      GElf_Sym symbol;

      if (gelf_getshdr (symbols, &symbols_header) == NULL || symbols_header.sh_type != SHT_DYNSYM)
        continue;
      for (int i = 0; gelf_getrela (data, i, &relocation) != NULL; i++)
        {
          const char *name = NULL;

          if (GELF_R_SYM (relocation.r_info) != 0
              && gelf_getsym (symbol_data, GELF_R_SYM (relocation.r_info), &symbol) != NULL)
            name = elf_strptr (elf, symbols_header.sh_link, symbol.st_name);
          if (name == NULL || *name == '\0')
            continue;
          cg_map_set (&slots->names_by_slot, relocation.r_offset, slots->names->len);
          g_ptr_array_add (slots->names, (gpointer) name);
        }
    }
}

static guint32
read_word (const guint8 *bytes)
{
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (guint32) bytes[3] << 24;
}

/* The stub is "jmp *SLOT(%rip)", perhaps after "endbr64" and a "bnd" prefix. Returns 0 if not. */
static guint64
decode_x86_64_stub (const guint8 *code, gsize size, guint64 address)
{
  gsize at = size >= 4 && memcmp (code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;

  at += at < size && code[at] == 0xf2;
  if (at + 6 > size || code[at] != 0xff || code[at + 1] != 0x25)
    return 0;
  return address + at + 6 + (gint32) read_word (code + at + 2);
}

/* The stub starts with "adrp x16, PAGE" and "ldr x17, [x16, OFFSET]". Returns 0 if not. */
static guint64
decode_arm64_stub (const guint8 *code, gsize size, guint64 address)
{
  guint32 adrp = size >= 8 ? read_word (code) : 0;
  guint32 load = size >= 8 ? read_word (code + 4) : 0;
  gint64 pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);

  if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
    return 0;
  pages -= pages & 0x100000 ? 0x200000 : 0;
  return (address & ~(guint64) 0xfff) + pages * 0x1000 + (load >> 10 & 0xfff) * 8;
}

static void
copy_stubs_of_section (const CgElfFile *file, const char *name, gboolean is_arm64,
                       const Slots *slots, CgSymbolTable *table)
{
  GElf_Shdr header;
  Elf_Data *data = elf_rawdata (cg_elf_file_find_section (file, name, &header), NULL);
  gsize stub_size, step;

  if (data == NULL || data->d_buf == NULL)
    return;
  stub_size = !is_arm64 && header.sh_entsize == 8 ? 8 : 16;
  step = is_arm64 ? 4 : stub_size;
  for (gsize at = 0; at < data->d_size; at += step)
    {
      guint64 address = header.sh_addr + at;
      guint64 slot = (is_arm64 ? decode_arm64_stub : decode_x86_64_stub) (
          (const guint8 *) data->d_buf + at, data->d_size - at, address);
      guint32 target = slot != 0 ? cg_map_get (&slots->names_by_slot, slot) : CG_NONE;
      g_autofree char *stub =
          target != CG_NONE ? g_strconcat (slots->names->pdata[target], "@plt", NULL) : NULL;

      if (stub != NULL)
        cg_symbol_table_add (table, cg_text_of (stub), address, address + stub_size, TRUE, 0);
    }
}

void
cg_elf_symbols_copy_stubs (const CgElfFile *file, CgSymbolTable *table)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got" };
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  Slots slots = { .names = names };
  GElf_Ehdr header;

  if (gelf_getehdr (file->elf, &header) == NULL
      || (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64))
    return;
  list_slots (file->elf, &slots);
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    copy_stubs_of_section (file, sections[i], header.e_machine == EM_AARCH64, &slots, table);
  cg_map_clear (&slots.names_by_slot);
}
