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

  CgNumbers real_addresses; /* those of them at which the function is not inlined */
  const char *function_name;

  /* Reading or restoring fills these in. */
  CgBinary *binary;       /* NULL unless the build that ran is at hand */
  const CgKeptCode *code; /* NULL unless it is, or its code was saved */
  CgKeptUnit listing;     /* which part of `code` this is */
  CgKeptCode *own_code;   /* the same as `code`, if that was read from the binary */
  char *trouble;          /* a sentence on why instructions lack their text, or NULL */
} CgCodeUnit;

/* Reads the code from the binary, and spells it in @syntax or, with @spells_both, in either.
 * @search must outlive the unit. */
void cg_code_unit_read (CgCodeUnit *unit, const CgCodeSearch *search, CgSyntax syntax,
                        gboolean spells_both, GCancellable *cancellable);

/* Takes the code from what the profile has saved instead, and returns FALSE if that lacks it.
 * @joined gives the id that each function of the profile has where @function is one. */
gboolean cg_code_unit_restore (CgCodeUnit *unit, const guint32 *joined, guint32 function);

/* Copies the code of a unit that was read from its binary, to be saved for a function of the
 * profile. */
void cg_code_unit_keep (const CgCodeUnit *unit, CgFunctionId function, CgKeptCode *code);

void cg_code_unit_clear (CgCodeUnit *unit);

/* Where the instruction that holds an address of the profile starts, as objdump numbers it. A
 * caller's address lies within its call. Without the code, this is as close to that as can be told.
 */
guint64 cg_code_unit_locate (const CgCodeUnit *unit, guint64 address);

static inline const CgKeptInstruction *
cg_code_unit_get_instruction (const CgCodeUnit *unit, gsize index)
{
  return &unit->code->instructions.data[unit->listing.first_instruction + index];
}

static inline const char *
cg_code_unit_get_string (const CgCodeUnit *unit, CgStringId id)
{
  return cg_strings_get (&unit->code->strings, id);
}
