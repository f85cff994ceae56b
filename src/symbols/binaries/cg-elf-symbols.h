/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The function symbols of a program or library on this machine, for look-up by address. The table
 * is a frozen copy that keeps no file open, and any thread may read it. Only local files are read:
 * no debuginfod server is ever asked. */
#pragma once

#include "base/cg-base.h"

typedef struct _CgElfSymbols CgElfSymbols;

/* FALSE if CALLGROVE_LOCAL_SYMBOLS is 0: the user wants answers that do not depend on what happens
 * to be installed, so no program, library or debug file of this machine may be looked at. */
gboolean cg_local_symbols_are_allowed (void);

/* Reads the file's .symtab, or else that of its separate debug file, or else its .dynsym. @path may
 * come from a profile: anything but a regular ELF file fails. So does a file whose build id is not
 * @build_id, in hex, unless that is NULL. So does any file while local symbols are not allowed. An
 * error gives the cause, and not the path. */
CgElfSymbols *cg_elf_symbols_open (const char *path, const char *build_id,
                                   GCancellable *cancellable, GError **error);
void cg_elf_symbols_free (CgElfSymbols *self);

/* The address of the first loaded segment: as a rule 0, unless the code has a fixed position. */
guint64 cg_elf_symbols_get_base (const CgElfSymbols *self);

/* The name, still mangled, of the function that holds @address, or NULL. Addresses are those in the
 * file, as nm prints them. The name lives as long as the table. */
const char *cg_elf_symbols_lookup (const CgElfSymbols *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgElfSymbols, cg_elf_symbols_free)
