/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A program or library that a profile names. It is looked for on first use.
 *
 * Any thread may call the functions up to cg_binary_link_address(). Those after it, and the files
 * that it lends, are for one thread at a time. */
#pragma once

#include "symbols/binaries/cg-binary-search.h"
#include "symbols/binaries/cg-debug-lines.h"
#include "symbols/binaries/cg-symbol-table.h"

typedef struct _CgBinary CgBinary;

/* Copies @recorded. @search must outlive the binary. */
CgBinary *cg_binary_new (const CgBinarySearch *search, const CgRecordedBinary *recorded);

/* A binary that is known to be the right one, as in tests and fuzzers. Takes @file. */
CgBinary *cg_binary_new_from_file (const CgBinarySearch *search, CgElfFile *file);

void cg_binary_free (CgBinary *binary);

/* Looks for it, unless that has been done. The other functions need CG_BINARY_FOUND. */
CgBinaryStatus cg_binary_find (CgBinary *binary);

/* The address of its first loaded byte: as a rule 0, unless the code has a fixed position. */
guint64 cg_binary_get_base (const CgBinary *binary);

/* Turns an offset into the file into the address that the linker gave it. FALSE if no loaded
 * segment holds the offset. */
gboolean cg_binary_link_address (const CgBinary *binary, guint64 offset, guint64 *address);

/* Its file, and its separate debug file or NULL. */
const CgElfFile *cg_binary_get_file (const CgBinary *binary);
const CgElfFile *cg_binary_get_debug_file (CgBinary *binary);

/* The symbol of the function at a linked address, still mangled; or NULL. */
const char *cg_binary_find_symbol (CgBinary *binary, guint64 address, GCancellable *cancellable);

/* Its symbols, by linked address. */
const CgSymbolTable *cg_binary_get_symbols (CgBinary *binary, GCancellable *cancellable);

/* From the start of the function at a linked address to that of the next, according to the unwind
 * table, which stripping leaves in place. FALSE if that does not tell. */
gboolean cg_binary_find_unwound_range (CgBinary *binary, guint64 address, CgAddressRange *range);

/* The machine code of a range of linked addresses, which the binary owns. It is NULL unless the
 * file holds all of it, which a debug file does not. */
const guint8 *cg_binary_get_code (const CgBinary *binary, CgAddressRange range);

/* As cg_debug_lines_find_checksum(). */
gboolean cg_binary_find_checksum (CgBinary *binary, guint64 address, const char *file, guint8 *md5);

/* As cg_debug_lines_lookup(). Without debug information it appends one empty frame. */
void cg_binary_find_lines (CgBinary *binary, guint64 address, CgSourceFrames *frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgBinary, cg_binary_free)
