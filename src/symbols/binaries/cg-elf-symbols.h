/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Copies the names of functions from an ELF file. Addresses are those that nm prints, and names are
 * still mangled. */
#pragma once

#include "symbols/binaries/cg-elf-file.h"
#include "symbols/binaries/cg-symbol-table.h"

/* @type is SHT_SYMTAB or SHT_DYNSYM. Returns FALSE if the file has no such table. */
gboolean cg_elf_symbols_copy (const CgElfFile *file, GElf_Word type, CgSymbolTable *table,
                              GCancellable *cancellable);

/* Adds "NAME@plt" for each stub through which x86-64 or arm64 code calls another library. */
void cg_elf_symbols_copy_stubs (const CgElfFile *file, CgSymbolTable *table);
