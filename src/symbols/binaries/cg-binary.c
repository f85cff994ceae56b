/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-binary.h"

#include "base/containers/cg-bisect.h"
#include "symbols/binaries/cg-elf-symbols.h"

#include <elfutils/libdw.h>

struct _CgBinary
{
  const CgBinarySearch *search;
  CgRecordedBinary recorded;
  gsize was_sought;
  CgBinaryStatus status;
  CgElfFile *file;
  CG_VEC (GElf_Phdr) segments; /* the loaded ones */
  GElf_Phdr unwind_index;      /* the segment of .eh_frame_hdr, or zeroed */

  /* Each of these is made on first use. */
  gboolean has_sought_debug_file;
  CgElfFile *debug_file;
  CgSymbolTable *symbols;
  gboolean has_sought_lines;
  CgDebugLines *lines;
  Dwarf_CFI *unwind_info;
};

CgBinary *
cg_binary_new (const CgBinarySearch *search, const CgRecordedBinary *recorded)
{
  CgBinary *self = g_new0 (CgBinary, 1);

  self->search = search;
  self->recorded = *recorded;
  self->recorded.path = g_strdup (recorded->path);
  self->recorded.build_id = g_strdup (recorded->build_id);
  return self;
}

CgBinary *
cg_binary_new_from_file (const CgBinarySearch *search, CgElfFile *file)
{
  CgBinary *self =
      cg_binary_new (search, &(CgRecordedBinary){ file->path != NULL ? file->path : "" });

  self->file = file;
  cg_binary_find (self);
  return self;
}

void
cg_binary_free (CgBinary *self)
{
  g_clear_pointer (&self->unwind_info, dwarf_cfi_end);
  g_clear_pointer (&self->lines, cg_debug_lines_free);
  g_clear_pointer (&self->symbols, cg_symbol_table_free);
  g_clear_pointer (&self->debug_file, cg_elf_file_free);
  g_clear_pointer (&self->file, cg_elf_file_free);
  cg_vec_clear (&self->segments);
  g_free ((char *) self->recorded.path);
  g_free ((char *) self->recorded.build_id);
  g_free (self);
}

CgBinaryStatus
cg_binary_find (CgBinary *self)
{
  GElf_Phdr segment;

  if (g_once_init_enter (&self->was_sought))
    {
      if (self->file == NULL)
        self->file = cg_binary_search_find (self->search, &self->recorded, &self->status);
      for (int i = 0; self->file != NULL && gelf_getphdr (self->file->elf, i, &segment) != NULL;
           i++)
        if (segment.p_type == PT_LOAD)
          cg_vec_push (&self->segments, segment);
        else if (segment.p_type == PT_GNU_EH_FRAME)
          self->unwind_index = segment;
      g_once_init_leave (&self->was_sought, TRUE);
    }
  return self->status;
}

guint64
cg_binary_get_base (const CgBinary *self)
{
  return self->segments.len > 0 ? self->segments.data[0].p_vaddr : 0;
}

/* A debug file has no code, and objcopy changes its offsets, so it cannot answer this. */
gboolean
cg_binary_link_address (const CgBinary *self, guint64 offset, guint64 *address)
{
  for (gsize i = 0; i < self->segments.len; i++)
    {
      const GElf_Phdr *segment = &self->segments.data[i];

      if ((segment->p_flags & PF_X) && offset - segment->p_offset < segment->p_filesz)
        {
          *address = offset - segment->p_offset + segment->p_vaddr;
          return TRUE;
        }
    }
  return FALSE;
}

const CgElfFile *
cg_binary_get_file (const CgBinary *self)
{
  return self->file;
}

const CgElfFile *
cg_binary_get_debug_file (CgBinary *self)
{
  if (!self->has_sought_debug_file)
    self->debug_file =
        cg_binary_search_find_debug_file (self->search, self->file, self->recorded.path);
  self->has_sought_debug_file = TRUE;
  return self->debug_file;
}

static void
read_symbols (CgBinary *self, GCancellable *cancellable)
{
  CgSymbolTable *table = self->symbols = cg_symbol_table_new ();

  if (!cg_elf_symbols_copy (self->file, SHT_SYMTAB, table, cancellable)
      && (cg_binary_get_debug_file (self) == NULL
          || !cg_elf_symbols_copy (self->debug_file, SHT_SYMTAB, table, cancellable)))
    {
      /* MiniDebugInfo holds just the symbols that are not exported. */
      g_autoptr (CgElfFile) mini = cg_elf_file_unpack_mini_debug_info (self->file);

      cg_elf_symbols_copy (self->file, SHT_DYNSYM, table, cancellable);
      if (mini != NULL)
        cg_elf_symbols_copy (mini, SHT_SYMTAB, table, cancellable);
    }
  cg_elf_symbols_copy_stubs (self->file, table);
  cg_symbol_table_sort (table, cancellable);
}

const CgSymbolTable *
cg_binary_get_symbols (CgBinary *self, GCancellable *cancellable)
{
  if (self->symbols == NULL)
    read_symbols (self, cancellable);
  return self->symbols;
}

const char *
cg_binary_find_symbol (CgBinary *self, guint64 address, GCancellable *cancellable)
{
  return cg_symbol_table_lookup (cg_binary_get_symbols (self, cancellable), address);
}

const guint8 *
cg_binary_get_code (const CgBinary *self, CgAddressRange range)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->file->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && header.sh_type == SHT_PROGBITS
        && (header.sh_flags & SHF_EXECINSTR) && range.start - header.sh_addr < header.sh_size)
      {
        const Elf_Data *data = elf_rawdata (section, NULL);

        if (data != NULL && data->d_buf != NULL && range.start < range.end
            && range.end - header.sh_addr <= data->d_size)
          return (const guint8 *) data->d_buf + (range.start - header.sh_addr);
      }
  return NULL;
}

/* Where the section that holds @address ends, or @address if there is none. */
static guint64
find_section_end (const CgBinary *self, guint64 address)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->file->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && (header.sh_flags & SHF_EXECINSTR)
        && address - header.sh_addr < header.sh_size)
      return header.sh_addr + header.sh_size;
  return address;
}

static gint32
read_signed_word (const char *bytes)
{
  gint32 word;

  memcpy (&word, bytes, sizeof word);
  return GINT32_FROM_LE (word);
}

/* .eh_frame_hdr has a sorted table of where functions start. Every linker encodes it in this one
 * way: a head of 12 bytes, and then pairs of 32-bit offsets from the start of the segment. */
static gboolean
search_unwind_index (const CgBinary *self, guint64 address, CgAddressRange *range)
{
  const GElf_Phdr *segment = &self->unwind_index;
  size_t file_size = 0;
  const char *file = elf_rawfile (self->file->elf, &file_size);
  const char *index;
  gsize n_before, n_entries;

  if (file == NULL || file[EI_DATA] != ELFDATA2LSB || segment->p_filesz < 12
      || segment->p_offset > file_size || segment->p_filesz > file_size - segment->p_offset)
    return FALSE;
  index = file + segment->p_offset;
  if (memcmp (index, "\x01\x1b\x03\x3b", 4) != 0)
    return FALSE;
  n_entries = MIN ((guint32) read_signed_word (index + 8), (segment->p_filesz - 12) / 8);
  n_before = cg_bisect (i, 0, n_entries,
                        segment->p_vaddr + read_signed_word (index + 12 + i * 8) <= address);
  if (n_before == 0)
    return FALSE;
  range->start = segment->p_vaddr + read_signed_word (index + 12 + (n_before - 1) * 8);
  range->end = find_section_end (self, address);
  if (n_before < n_entries)
    range->end = MIN (range->end, segment->p_vaddr + read_signed_word (index + 12 + n_before * 8));
  return TRUE;
}

gboolean
cg_binary_find_unwound_range (CgBinary *self, guint64 address, CgAddressRange *range)
{
  g_autofree Dwarf_Frame *frame = NULL;

  if (!search_unwind_index (self, address, range))
    return FALSE;
  /* The index does not say where a function ends. */
  if (self->unwind_info == NULL)
    self->unwind_info = dwarf_getcfi_elf (self->file->elf);
  return self->unwind_info != NULL && dwarf_cfi_addrframe (self->unwind_info, address, &frame) == 0;
}

static CgDebugLines *
get_lines (CgBinary *self)
{
  if (!self->has_sought_lines)
    {
      self->has_sought_lines = TRUE;
      self->lines = cg_debug_lines_new (self->file, self->search);
      if (self->lines == NULL && cg_binary_get_debug_file (self) != NULL)
        self->lines = cg_debug_lines_new (self->debug_file, self->search);
    }
  return self->lines;
}

void
cg_binary_find_lines (CgBinary *self, guint64 address, CgSourceFrames *frames)
{
  if (get_lines (self) != NULL)
    cg_debug_lines_lookup (self->lines, address, frames);
  else
    cg_vec_push (frames, (CgSourceFrame){ NULL });
}

gboolean
cg_binary_find_checksum (CgBinary *self, guint64 address, const char *file, guint8 *md5)
{
  return get_lines (self) != NULL && cg_debug_lines_find_checksum (self->lines, address, file, md5);
}
