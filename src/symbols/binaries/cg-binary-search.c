/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "symbols/binaries/cg-binary-search.h"

#include "base/cg-sandbox.h"
#include "base/cg-text.h"

#include <elfutils/libdwelf.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"
#define VDSO "[vdso]"
/* Old versions of perf pad or cut every build id to 20 bytes. */
#define PADDED_ID_LENGTH 40

void
cg_binary_search_copy (CgBinarySearch *copy, const CgBinarySearch *search)
{
  *copy = (CgBinarySearch){ g_strdupv (search->folders), g_strdup (search->sysroot) };
}

void
cg_binary_search_clear (CgBinarySearch *search)
{
  g_clear_pointer (&search->folders, g_strfreev);
  g_clear_pointer (&search->sysroot, g_free);
}

gboolean
cg_local_symbols_are_allowed (void)
{
  return g_strcmp0 (g_getenv ("CALLGROVE_LOCAL_SYMBOLS"), "0") != 0;
}

/* An id becomes part of a path, so it must hold nothing but digits. */
static gboolean
is_build_id (const char *text)
{
  return text != NULL && strlen (text) > 2 && text[strspn (text, "0123456789abcdefABCDEF")] == '\0';
}

static gboolean
has_build_id (const CgElfFile *file, const char *recorded)
{
  gsize length = strlen (recorded);
  gsize common = file->build_id != NULL ? MIN (strlen (file->build_id), length) : 0;

  if (common == 0 || g_ascii_strncasecmp (file->build_id, recorded, common) != 0)
    return FALSE;
  return strlen (file->build_id) == length
         || (length == PADDED_ID_LENGTH
             && recorded[common + strspn (recorded + common, "0")] == '\0');
}

static char *
spell_id_path (const char *folder, const char *build_id, const char *suffix)
{
  g_autofree char *id = g_ascii_strdown (build_id, -1);

  return g_strdup_printf ("%s/.build-id/%.2s/%s%s", folder, id, id + 2, suffix);
}

char *
cg_binary_search_get_cached_path (const char *build_id, const char *name)
{
  g_autofree char *cache = g_build_filename (g_get_home_dir (), ".debug", NULL);
  g_autofree char *suffix = g_strconcat ("/", name, NULL);

  return cg_local_symbols_are_allowed () && is_build_id (build_id)
             ? spell_id_path (cache, build_id, suffix)
             : NULL;
}

/* Takes @path, which may be NULL. */
static void
add_path (GPtrArray *paths, char *path)
{
  if (path != NULL)
    g_ptr_array_add (paths, path);
}

/* Adds an absolute path below the sysroot, and as it stands. */
static void
add_system_path (GPtrArray *paths, const CgBinarySearch *search, char *taken)
{
  g_autofree char *path = taken;

  if (!g_path_is_absolute (path))
    return;
  if (search->sysroot != NULL)
    add_path (paths, g_build_filename (search->sysroot, path, NULL));
  if (cg_local_symbols_are_allowed ())
    add_path (paths, cg_sandbox_dup_inner_path (path));
}

static void
add_debug_paths_by_id (GPtrArray *paths, const CgBinarySearch *search, const char *build_id)
{
  if (!is_build_id (build_id))
    return;
  for (guint i = 0; search->folders != NULL && search->folders[i] != NULL; i++)
    add_path (paths, spell_id_path (search->folders[i], build_id, ".debug"));
  add_system_path (paths, search, spell_id_path (DEBUG_FOLDER, build_id, ".debug"));
  add_path (paths, cg_binary_search_get_cached_path (build_id, "debug"));
}

/* The kernel maps the same small library into every process, this one too. */
static CgElfFile *
copy_own_vdso (void)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) getauxval (AT_SYSINFO_EHDR);
  gsize size;

  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64 || !cg_local_symbols_are_allowed ())
    return NULL;
  size = header->e_shoff + (gsize) header->e_shnum * header->e_shentsize;
  return cg_elf_file_new_from_memory (g_memdup2 (header, size), size);
}

static CgElfFile *
find_by_build_id (const CgBinarySearch *search, const CgRecordedBinary *recorded,
                  CgBinaryStatus *status)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  gboolean is_vdso = g_str_equal (recorded->path, VDSO);
  g_autoptr (CgElfFile) vdso = is_vdso ? copy_own_vdso () : NULL;

  if (vdso != NULL && has_build_id (vdso, recorded->build_id))
    return g_steal_pointer (&vdso);
  for (guint i = 0; search->folders != NULL && search->folders[i] != NULL; i++)
    {
      add_path (paths,
                g_build_filename (search->folders[i], cg_path_get_base (recorded->path), NULL));
      if (is_build_id (recorded->build_id))
        add_path (paths, spell_id_path (search->folders[i], recorded->build_id, "/elf"));
    }
  add_system_path (paths, search, g_strdup (recorded->path));
  add_path (paths, cg_binary_search_get_cached_path (recorded->build_id, is_vdso ? "vdso" : "elf"));
  /* A debug file alone still has the names and the lines. */
  add_debug_paths_by_id (paths, search, recorded->build_id);

  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (CgElfFile) file = cg_elf_file_open (paths->pdata[i], NULL);

      if (file != NULL && has_build_id (file, recorded->build_id))
        return g_steal_pointer (&file);
      if (file != NULL)
        *status = CG_BINARY_OTHER_BUILD;
    }
  return NULL;
}

static gboolean
has_layout (const CgElfFile *file, const CgRecordedBinary *recorded)
{
  guint64 layout = 0;
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (file->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      layout = cg_binary_layout_add (layout, segment.p_vaddr, segment.p_memsz);
  return recorded->layout == 0 || layout == recorded->layout;
}

/* A file system gives a freed inode to the next new file, but with another generation. */
static gboolean
is_unchanged (const CgElfFile *file, const CgRecordedBinary *recorded)
{
  long generation = 0;

  if (file->info.st_mtime > recorded->recorded_at || !has_layout (file, recorded)
      || (recorded->inode != 0 && file->info.st_ino != recorded->inode))
    return FALSE;
  return recorded->generation == 0 || ioctl (file->fd, FS_IOC_GETVERSION, &generation) != 0
         || (guint32) generation == recorded->generation;
}

static CgElfFile *
find_without_build_id (const CgBinarySearch *search, const CgRecordedBinary *recorded,
                       CgBinaryStatus *status)
{
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (CgElfFile) file = NULL;
  g_autofree char *local_path = NULL;

  if (g_str_equal (recorded->path, VDSO))
    return recorded->is_from_this_kernel ? copy_own_vdso () : NULL;
  for (guint i = 0; search->folders != NULL && search->folders[i] != NULL; i++)
    add_path (chosen,
              g_build_filename (search->folders[i], cg_path_get_base (recorded->path), NULL));
  if (search->working_folder != NULL && !g_path_is_absolute (recorded->path))
    add_path (chosen, g_build_filename (search->working_folder, recorded->path, NULL));
  if (search->sysroot != NULL)
    add_path (chosen, g_build_filename (search->sysroot, recorded->path, NULL));
  for (guint i = 0; i < chosen->len && file == NULL; i++)
    {
      file = cg_elf_file_open (chosen->pdata[i], NULL);
      if (file != NULL && !has_layout (file, recorded))
        {
          *status = CG_BINARY_OTHER_BUILD;
          g_clear_pointer (&file, cg_elf_file_free);
        }
    }
  if (file != NULL)
    return g_steal_pointer (&file);

  if (cg_local_symbols_are_allowed () && g_path_is_absolute (recorded->path))
    local_path = cg_sandbox_dup_inner_path (recorded->path);
  if (local_path != NULL)
    file = cg_elf_file_open (local_path, NULL);
  if (file != NULL && recorded->recorded_at != 0 && is_unchanged (file, recorded))
    return g_steal_pointer (&file);
  if (file != NULL)
    *status = recorded->recorded_at != 0 ? CG_BINARY_OTHER_BUILD : CG_BINARY_UNVERIFIED;
  return NULL;
}

CgElfFile *
cg_binary_search_find (const CgBinarySearch *search, const CgRecordedBinary *recorded,
                       CgBinaryStatus *status)
{
  CgElfFile *file;

  *status = CG_BINARY_MISSING;
  file = recorded->build_id != NULL ? find_by_build_id (search, recorded, status)
                                    : find_without_build_id (search, recorded, status);
  if (file != NULL)
    *status = CG_BINARY_FOUND;
  return file;
}

/* A debug file belongs to its program by build id or, without one, by the link's checksum. */
static gboolean
is_debug_file_of (const CgElfFile *debug, const CgElfFile *file, GElf_Word checksum)
{
  size_t size = 0;
  const char *bytes;

  if (g_strcmp0 (debug->build_id, file->build_id) != 0
      || (debug->info.st_ino == file->info.st_ino && debug->info.st_dev == file->info.st_dev))
    return FALSE;
  if (file->build_id != NULL)
    return TRUE;
  bytes = elf_rawfile (debug->elf, &size);
  return bytes != NULL && crc32_z (0, (const Bytef *) bytes, size) == checksum;
}

static void
add_linked_paths (GPtrArray *paths, const CgBinarySearch *search, const CgElfFile *file,
                  const char *recorded_path, const char *link)
{
  g_autofree char *real_path = file->path != NULL ? realpath (file->path, NULL) : NULL;
  g_autofree char *folder = g_path_get_dirname (real_path != NULL ? real_path : recorded_path);
  g_autofree char *recorded_folder = g_path_get_dirname (recorded_path);

  add_path (paths, g_build_filename (folder, link, NULL));
  add_path (paths, g_build_filename (folder, ".debug", link, NULL));
  for (guint i = 0; search->folders != NULL && search->folders[i] != NULL; i++)
    add_path (paths, g_build_filename (search->folders[i], link, NULL));
  add_system_path (paths, search, g_build_filename (recorded_folder, link, NULL));
  add_system_path (paths, search, g_build_filename (DEBUG_FOLDER, recorded_folder, link, NULL));
  add_system_path (paths, search,
                   g_build_filename (DEBUG_FOLDER, cg_sandbox_get_outer_path (folder), link, NULL));
}

CgElfFile *
cg_binary_search_find_debug_file (const CgBinarySearch *search, const CgElfFile *file,
                                  const char *recorded_path)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  GElf_Word checksum = 0;
  const char *link = dwelf_elf_gnu_debuglink (file->elf, &checksum);

  add_debug_paths_by_id (paths, search, file->build_id);
  if (link != NULL)
    add_linked_paths (paths, search, file, recorded_path, link);
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (CgElfFile) debug = cg_elf_file_open (paths->pdata[i], NULL);

      if (debug != NULL && is_debug_file_of (debug, file, checksum))
        return g_steal_pointer (&debug);
    }
  return NULL;
}

CgElfFile *
cg_binary_search_find_shared_debug_file (const CgBinarySearch *search, const CgElfFile *file,
                                         const char *name, const char *build_id)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *real_path = file->path != NULL ? realpath (file->path, NULL) : NULL;
  g_autofree char *folder = real_path != NULL ? g_path_get_dirname (real_path) : NULL;

  add_debug_paths_by_id (paths, search, build_id);
  add_system_path (paths, search, g_strdup (name));
  if (folder != NULL && !g_path_is_absolute (name))
    add_path (paths, g_build_filename (folder, name, NULL));
  for (guint i = 0; search->folders != NULL && search->folders[i] != NULL; i++)
    add_path (paths, g_build_filename (search->folders[i], cg_path_get_base (name), NULL));
  for (guint i = 0; i < paths->len; i++)
    {
      g_autoptr (CgElfFile) shared = cg_elf_file_open (paths->pdata[i], NULL);

      if (shared != NULL && g_strcmp0 (shared->build_id, build_id) == 0)
        return g_steal_pointer (&shared);
    }
  return NULL;
}
