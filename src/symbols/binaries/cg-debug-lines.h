/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Source lines and inlined functions, from DWARF. A compilation unit is read only when an address
 * in it is asked for. One thread at a time may use it. */
#pragma once

#include "base/containers/cg-vec.h"
#include "symbols/binaries/cg-binary-search.h"
#include "symbols/binaries/cg-debug-checksums.h"

typedef struct _CgDebugLines CgDebugLines;

/* One function at an address. The strings live as long as what gave them. */
typedef struct
{
  const char *name; /* perhaps mangled; NULL if it is not known */
  const char *file; /* NULL if it is not known */
  guint32 line;
} CgSourceFrame;

typedef CG_VEC (CgSourceFrame) CgSourceFrames;

/* Returns NULL if @file has no DWARF. @file must outlive the result. */
CgDebugLines *cg_debug_lines_new (const CgElfFile *file, const CgBinarySearch *search);
void cg_debug_lines_free (CgDebugLines *lines);

/* Appends the real function at @address, without a name, and then those inlined into it, outermost
 * first. The innermost has the line of the address, and each other that of its call. It is quickest
 * if addresses come in order. */
void cg_debug_lines_lookup (CgDebugLines *lines, guint64 address, CgSourceFrames *frames);

/* Copies the MD5 sum that the compiler took of @file, which is a path that a look-up gave for the
 * unit at @address. FALSE if there is none: Clang writes them, and GCC does not. */
gboolean cg_debug_lines_find_checksum (CgDebugLines *lines, guint64 address, const char *file,
                                       guint8 *md5);
