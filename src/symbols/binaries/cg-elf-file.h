/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An open ELF file. libelf is not thread-safe, so one thread at a time may use it.
 *
 * libdwfl would find debug files for us, but it falls back on debuginfod. So this folder keeps to
 * libelf and libdw, which never use the network. */
#pragma once

#include "base/cg-base.h"

#include <gelf.h>
#include <sys/stat.h>

typedef struct
{
  Elf *elf;
  char *path;     /* NULL for a file that is only in memory */
  char *build_id; /* in lower-case hex, or NULL */
  int fd;         /* -1 for a file that is only in memory */
  struct stat info;
  gpointer memory;
} CgElfFile;

/* @path may come from a profile, so anything but a regular ELF file fails. An error gives the
 * cause, and not the path. */
CgElfFile *cg_elf_file_open (const char *path, GError **error);

/* Takes @memory, which g_free() frees. Returns NULL if it holds no ELF file. */
CgElfFile *cg_elf_file_new_from_memory (gpointer memory, gsize size);

void cg_elf_file_free (CgElfFile *file);

/* The first section of this name that has contents, or NULL. */
Elf_Scn *cg_elf_file_find_section (const CgElfFile *file, const char *name, GElf_Shdr *header);

/* The small file of symbols that Fedora and Android pack into .gnu_debugdata, or NULL. */
CgElfFile *cg_elf_file_unpack_mini_debug_info (const CgElfFile *file);

/* Lower-case hex digits, or NULL for no bytes. The caller frees them. */
char *cg_build_id_spell (const guint8 *bytes, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgElfFile, cg_elf_file_free)
