/* SPDX-License-Identifier: GPL-3.0-or-later */

/* libdwfl would find debug files for us, but it falls back on debuginfod. So this file keeps to
 * libelf and to the dwelf_ functions of libdw, which look only at the file that they are given. */

#include "symbols/binaries/cg-elf-symbols.h"

#include "base/containers/cg-vec.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

typedef struct
{
  guint64 start;
  guint64 end;
  const char *name;
  guint32 outer; /* the symbol before it that reaches past its start, or CG_NONE */
  guint8 has_size;
  guint8 binding_rank;
} Symbol;

struct _CgElfSymbols
{
  CG_VEC (Symbol) symbols; /* by start */
  GStringChunk *names;
  char *build_id;
  guint64 base;
  GCancellable *cancellable; /* while it is being opened */
};

typedef struct
{
  int fd;
  Elf *elf;
} ElfFile;

static void
elf_file_free (ElfFile *file)
{
  elf_end (file->elf);
  close (file->fd);
  g_free (file);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ElfFile, elf_file_free)

static gboolean
may_be_elf (const struct stat *info)
{
  return S_ISREG (info->st_mode) && info->st_size >= (off_t) sizeof (Elf32_Ehdr);
}

static ElfFile *
elf_file_open (const char *path, GError **error)
{
  g_autoptr (ElfFile) file = NULL;
  struct stat info;
  int fd = -1;

  /* Merely opening a device or a pipe can block or have effects, so look first. */
  if (stat (path, &info) != 0
      || (may_be_elf (&info)
          && (fd = open (path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)) < 0))
    {
      cg_fail (error, CG_ERROR_FAILED, "%s", g_strerror (errno));
      return NULL;
    }
  if (fd >= 0)
    {
      file = g_memdup2 (&(ElfFile){ .fd = fd }, sizeof *file);
      if (fstat (fd, &info) == 0 && may_be_elf (&info))
        file->elf = elf_begin (fd, ELF_C_READ, NULL);
      if (elf_kind (file->elf) == ELF_K_ELF)
        return g_steal_pointer (&file);
    }
  cg_fail (error, CG_ERROR_FAILED, _ ("this is not an ELF file"));
  return NULL;
}

static char *
read_build_id (Elf *elf)
{
  const void *bytes;
  gssize length = dwelf_elf_gnu_build_id (elf, &bytes);
  GString *hex = length > 0 ? g_string_new (NULL) : NULL;

  for (gssize i = 0; i < length; i++)
    g_string_append_printf (hex, "%02x", ((const guint8 *) bytes)[i]);
  return hex != NULL ? g_string_free (hex, FALSE) : NULL;
}

static guint64
read_base (Elf *elf)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      return segment.p_vaddr;
  return 0;
}

static Elf_Scn *
find_section (Elf *elf, GElf_Word type, GElf_Shdr *header)
{
  Elf_Scn *section = NULL;

  while ((section = elf_nextscn (elf, section)) != NULL)
    if (gelf_getshdr (section, header) != NULL && header->sh_type == type)
      break;
  return section;
}

/* FALSE if the file has no table of this type. */
static gboolean
copy_symbols (CgElfSymbols *self, Elf *elf, GElf_Word type)
{
  GElf_Shdr table, code;
  Elf_Scn *section = find_section (elf, type, &table);
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Ehdr header;
  GElf_Sym entry;

  if (section == NULL || data == NULL || gelf_getehdr (elf, &header) == NULL)
    return FALSE;

  for (int i = 0;
       gelf_getsym (data, i, &entry) != NULL && !g_cancellable_is_cancelled (self->cancellable);
       i++)
    {
      int kind = GELF_ST_TYPE (entry.st_info);
      int binding = GELF_ST_BIND (entry.st_info);
      const char *name = elf_strptr (elf, table.sh_link, entry.st_name);
      Symbol symbol = {
        /* On ARM the lowest bit marks Thumb code. */
        .start = entry.st_value - (header.e_machine == EM_ARM ? entry.st_value % 2 : 0),
        .has_size = entry.st_size > 0,
        .binding_rank = (binding != STB_GLOBAL) + (binding == STB_LOCAL),
      };

      if ((kind != STT_FUNC && kind != STT_GNU_IFUNC) || entry.st_shndx == SHN_UNDEF || name == NULL
          || *name == '\0')
        continue;

      /* Assembly code often has no size. It runs to the next symbol, within its section. */
      symbol.end = symbol.start + MAX (entry.st_size, 1);
      if (!symbol.has_size && gelf_getshdr (elf_getscn (elf, entry.st_shndx), &code) != NULL)
        symbol.end = code.sh_addr + code.sh_size;

      /* "memcpy@@GLIBC_2.14" is memcpy. */
      symbol.name = g_string_chunk_insert_len (self->names, name, strcspn (name + 1, "@") + 1);
      cg_vec_push (&self->symbols, symbol);
    }
  return TRUE;
}

/* A debug file belongs to its program by build id or, without one, by the link's checksum. */
static gboolean
copy_debug_symbols (CgElfSymbols *self, const char *path, GElf_Word checksum)
{
  g_autoptr (ElfFile) file = elf_file_open (path, NULL);
  g_autofree char *build_id = file != NULL ? read_build_id (file->elf) : NULL;

  if (file == NULL || g_strcmp0 (build_id, self->build_id) != 0)
    return FALSE;
  if (build_id == NULL)
    {
      g_autoptr (GMappedFile) whole = g_mapped_file_new_from_fd (file->fd, FALSE, NULL);

      if (whole == NULL
          || crc32_z (0, (const Bytef *) g_mapped_file_get_contents (whole),
                      g_mapped_file_get_length (whole))
                 != checksum)
        return FALSE;
    }
  return copy_symbols (self, file->elf, SHT_SYMTAB);
}

/* Looks where GDB does. */
static gboolean
find_debug_symbols (CgElfSymbols *self, Elf *elf, const char *path)
{
  g_autoptr (GPtrArray) places = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *real_path = realpath (path, NULL);
  g_autofree char *folder = g_path_get_dirname (real_path != NULL ? real_path : path);
  GElf_Word checksum = 0;
  const char *link_name = dwelf_elf_gnu_debuglink (elf, &checksum);

  if (self->build_id != NULL)
    g_ptr_array_add (places, g_strdup_printf (DEBUG_FOLDER "/.build-id/%.2s/%s.debug",
                                              self->build_id, self->build_id + 2));
  if (link_name != NULL)
    {
      g_ptr_array_add (places, g_build_filename (folder, link_name, NULL));
      g_ptr_array_add (places, g_build_filename (folder, ".debug", link_name, NULL));
      g_ptr_array_add (places, g_build_filename (DEBUG_FOLDER, folder, link_name, NULL));
    }
  for (guint i = 0; i < places->len; i++)
    if (copy_debug_symbols (self, places->pdata[i], checksum))
      return TRUE;
  return FALSE;
}

/* Of several names for one address, the public one comes first: malloc before __libc_malloc. */
static int
compare_symbols (gconstpointer first, gconstpointer second, gpointer cancellable)
{
  const Symbol *a = first, *b = second;
  int order = CG_COMPARE (a->start, b->start);

  if (g_cancellable_is_cancelled (cancellable))
    return 0; /* which ends a merge sort soonest */
  if (order == 0)
    order = CG_COMPARE (b->has_size, a->has_size);
  if (order == 0)
    order = CG_COMPARE (strspn (a->name, "_"), strspn (b->name, "_"));
  if (order == 0)
    order = CG_COMPARE (a->binding_rank, b->binding_rank);
  if (order == 0)
    order = CG_COMPARE (strlen (a->name), strlen (b->name));
  return order != 0 ? order : strcmp (a->name, b->name);
}

/* The innermost symbol that holds @address, from @index outwards. */
static guint32
find_holder (const Symbol *symbols, guint32 index, guint64 address)
{
  while (index != CG_NONE && address >= symbols[index].end)
    index = symbols[index].outer;
  return index;
}

static void
sort_symbols (CgElfSymbols *self)
{
  Symbol *symbols = self->symbols.data;
  guint32 last = CG_NONE;
  gsize n_kept = 0;

  g_qsort_with_data (symbols, self->symbols.len, sizeof *symbols, compare_symbols,
                     self->cancellable);
  for (gsize i = 0; i < self->symbols.len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      Symbol symbol = symbols[i];

      if (last != CG_NONE && symbols[last].start == symbol.start)
        continue;
      if (last != CG_NONE && !symbols[last].has_size)
        symbols[last].end = MIN (symbols[last].end, symbol.start);
      symbol.outer = find_holder (symbols, last, symbol.start);
      if (!symbol.has_size && symbol.outer != CG_NONE)
        continue; /* a label inside a function */
      last = n_kept++;
      symbols[last] = symbol;
    }
  self->symbols.len = n_kept;
}

gboolean
cg_local_symbols_are_allowed (void)
{
  return g_strcmp0 (g_getenv ("CALLGROVE_LOCAL_SYMBOLS"), "0") != 0;
}

CgElfSymbols *
cg_elf_symbols_open (const char *path, const char *build_id, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (CgElfSymbols) self = g_new0 (CgElfSymbols, 1);
  g_autoptr (ElfFile) file = NULL;
  static gsize is_ready;

  if (g_once_init_enter (&is_ready))
    {
      elf_version (EV_CURRENT);
      g_once_init_leave (&is_ready, TRUE);
    }

  self->names = g_string_chunk_new (64 << 10);
  if (!cg_local_symbols_are_allowed ())
    {
      cg_fail (error, CG_ERROR_FAILED,
               _ ("local files are not read, as CALLGROVE_LOCAL_SYMBOLS is 0"));
      return NULL;
    }
  file = elf_file_open (path, error);
  if (file == NULL)
    return NULL;

  self->build_id = read_build_id (file->elf);
  if (build_id != NULL
      && (self->build_id == NULL || g_ascii_strcasecmp (build_id, self->build_id) != 0))
    {
      cg_fail (error, CG_ERROR_FAILED, _ ("this is not the build that was recorded"));
      return NULL;
    }

  self->cancellable = cancellable;
  self->base = read_base (file->elf);
  if (!copy_symbols (self, file->elf, SHT_SYMTAB) && !find_debug_symbols (self, file->elf, path))
    copy_symbols (self, file->elf, SHT_DYNSYM);
  sort_symbols (self);
  self->cancellable = NULL;
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

void
cg_elf_symbols_free (CgElfSymbols *self)
{
  if (self == NULL)
    return;
  cg_vec_clear (&self->symbols);
  g_string_chunk_free (self->names);
  g_free (self->build_id);
  g_free (self);
}

guint64
cg_elf_symbols_get_base (const CgElfSymbols *self)
{
  return self->base;
}

const char *
cg_elf_symbols_lookup (const CgElfSymbols *self, guint64 address)
{
  gsize low = 0, high = self->symbols.len;
  guint32 index;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (self->symbols.data[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  index = low > 0 ? find_holder (self->symbols.data, low - 1, address) : CG_NONE;
  return index != CG_NONE ? self->symbols.data[index].name : NULL;
}
