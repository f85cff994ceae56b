/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The checksums of source files in DWARF 5's line tables, which libdw passes over. */
#pragma once

#include "symbols/binaries/cg-elf-file.h"

#define CG_MD5_SIZE 16

/* Copies the checksum of the @index-th file of the line table at @offset to @md5. FALSE if it has
 * none. libdw must have opened @file, since that is what decompresses its sections. */
gboolean cg_debug_checksum_read (const CgElfFile *file, guint64 offset, gsize index, guint8 *md5);
