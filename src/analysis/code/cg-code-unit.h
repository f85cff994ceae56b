/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The machine code that one function has in one module of one side. One thread uses a unit, and it
 * blocks on the disk and on objdump. */
#pragma once

#include "analysis/source/cg-code-search.h"
#include "model/cg-profile.h"
#include "symbols/binaries/cg-disassembly.h"

typedef struct
{
  /* The caller fills these in. */
  const CgProfile *profile;
  const char *module;         /* may be NULL */
  CgMappingId mapping;        /* CG_NONE in a call graph, whose addresses are linked and exact */
  CG_VEC (guint64) addresses; /* as the profile has them */
  CgIds lines;                /* in a call graph, the line that the profile gives each of them */

  /* cg_code_unit_read() fills these in. */
  CgBinary *binary; /* NULL unless the build that ran is at hand */
  CgDisassembly disassembly;
  char *trouble; /* a sentence on why instructions lack their text, or NULL */
} CgCodeUnit;

/* @search must outlive the unit. */
void cg_code_unit_read (CgCodeUnit *unit, const CgCodeSearch *search, CgSyntax syntax,
                        GCancellable *cancellable);
void cg_code_unit_clear (CgCodeUnit *unit);

/* Where the instruction that holds an address of the profile starts, as objdump numbers it. A
 * caller's address lies within its call. Without the code, this is as close to that as can be told.
 */
guint64 cg_code_unit_locate (const CgCodeUnit *unit, guint64 address);
