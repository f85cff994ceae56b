/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-elf-file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <lzma.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_MINI_DEBUG_INFO (256 << 20)

char *
cg_build_id_spell (const guint8 *bytes, gsize length)
{
  GString *hex = length > 0 ? g_string_new (NULL) : NULL;

  for (gsize i = 0; i < length; i++)
    g_string_append_printf (hex, "%02x", bytes[i]);
  return hex != NULL ? g_string_free (hex, FALSE) : NULL;
}

/* A recording of a whole system names more binaries than the usual 1,024 that may be open. */
static void
allow_many_open_files (void)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

static CgElfFile *
file_new (void)
{
  static gsize is_ready;
  CgElfFile *file = g_new0 (CgElfFile, 1);

  if (g_once_init_enter (&is_ready))
    {
      elf_version (EV_CURRENT);
      allow_many_open_files ();
      g_once_init_leave (&is_ready, TRUE);
    }
  file->fd = -1;
  return file;
}

/* Returns FALSE if libelf has found no ELF file. */
static gboolean
read_identity (CgElfFile *file)
{
  const void *bytes = NULL;
  gssize length;

  if (elf_kind (file->elf) != ELF_K_ELF)
    return FALSE;
  length = dwelf_elf_gnu_build_id (file->elf, &bytes);
  file->build_id = cg_build_id_spell (bytes, MAX (length, 0));
  return TRUE;
}

static gboolean
may_be_elf (const struct stat *info)
{
  return S_ISREG (info->st_mode) && info->st_size >= (off_t) sizeof (Elf32_Ehdr);
}

static gboolean
begin (CgElfFile *file)
{
  if (file->fd >= 0 && fstat (file->fd, &file->info) == 0 && may_be_elf (&file->info))
    file->elf = elf_begin (file->fd, ELF_C_READ_MMAP, NULL);
  return read_identity (file);
}

CgElfFile *
cg_elf_file_open (const char *path, GError **error)
{
  g_autoptr (CgElfFile) file = file_new ();

  file->path = g_strdup (path);
  /* Merely opening a device or a pipe can block or have effects, so look first. */
  if (stat (path, &file->info) != 0
      || (may_be_elf (&file->info)
          && (file->fd = open (path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)) < 0))
    {
      cg_fail (error, CG_ERROR_FAILED, "%s", g_strerror (errno));
      return NULL;
    }
  if (begin (file))
    return g_steal_pointer (&file);
  cg_fail (error, CG_ERROR_FAILED, _ ("this is not an ELF file"));
  return NULL;
}

CgElfFile *
cg_elf_file_new_from_memory (gpointer memory, gsize size)
{
  g_autoptr (CgElfFile) file = file_new ();

  file->memory = memory;
  file->info.st_size = size;
  file->elf = size >= sizeof (Elf32_Ehdr) ? elf_memory (memory, size) : NULL;
  return read_identity (file) ? g_steal_pointer (&file) : NULL;
}

void
cg_elf_file_free (CgElfFile *file)
{
  elf_end (file->elf);
  if (file->fd >= 0)
    close (file->fd);
  g_free (file->memory);
  g_free (file->path);
  g_free (file->build_id);
  g_free (file);
}

Elf_Scn *
cg_elf_file_find_section (const CgElfFile *file, const char *name, GElf_Shdr *header)
{
  Elf_Scn *section = NULL;
  size_t names;

  if (elf_getshdrstrndx (file->elf, &names) != 0)
    return NULL;
  while ((section = elf_nextscn (file->elf, section)) != NULL)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS
        && g_strcmp0 (elf_strptr (file->elf, names, header->sh_name), name) == 0)
      break;
  return section;
}

CgElfFile *
cg_elf_file_unpack_mini_debug_info (const CgElfFile *file)
{
  GElf_Shdr header;
  Elf_Data *packed = elf_getdata (cg_elf_file_find_section (file, ".gnu_debugdata", &header), NULL);

  /* xz does not tell the unpacked size beforehand. */
  for (gsize room = packed != NULL ? packed->d_size * 8 + 4096 : G_MAXSIZE;
       room <= MAX_MINI_DEBUG_INFO; room *= 4)
    {
      g_autofree guint8 *unpacked = g_malloc (room);
      guint64 memory_limit = MAX_MINI_DEBUG_INFO;
      size_t n_read = 0;
      size_t size = 0;
      lzma_ret status = lzma_stream_buffer_decode (&memory_limit, 0, NULL, packed->d_buf, &n_read,
                                                   packed->d_size, unpacked, &size, room);

      if (status == LZMA_OK)
        return cg_elf_file_new_from_memory (g_steal_pointer (&unpacked), size);
      if (status != LZMA_BUF_ERROR)
        break;
    }
  return NULL;
}
