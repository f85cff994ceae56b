/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The cost of one function by machine instruction. The result is frozen, so any thread may read it.
 */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "analysis/source/cg-code-search.h"
#include "symbols/binaries/cg-disassembly.h"

/* What is known of an instruction besides its row's address, line, text and costs. */
typedef struct
{
  guint32 build; /* Instructions of one binary have the same number. */
  CgFlow flow;
  guint64 target;      /* as in CgDisassembled */
  const char *inlined; /* the innermost function that was inlined here, or NULL */
  const char *callee;  /* the whole name of the other function that `target` is in, or NULL */
  gint64 n_reached;    /* These count a jump, where the profile does. */
  gint64 n_taken;
} CgInstruction;

typedef struct
{
  CgRowSet *rows;
  CG_VEC (CgInstruction) facts; /* by row */
  GPtrArray *troubles;          /* sentences on why some instructions lack their text */
  gboolean is_sampled;          /* Costs come from samples of where the processor was. */
} CgInstructions;

/* The rows are all instructions of the function, and the children of a row are the functions that
 * it calls or that are inlined there. Two sides share a row only where they ran the same build.
 * This reads files and runs objdump. It fails if the profile cannot tell costs by instruction. */
CgInstructions *cg_instructions_new (CgAggregate *aggregate, CgFunctionId function,
                                     const CgCodeSearch *search, CgSyntax syntax,
                                     GCancellable *cancellable, GError **error);
void cg_instructions_free (CgInstructions *instructions);

/* Adds as much of a function's machine code as can be had to @code. @aggregate must be of one
 * profile, without filters. */
void cg_instructions_keep (CgAggregate *aggregate, CgFunctionId function,
                           const CgCodeSearch *search, CgKeptCode *code, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgInstructions, cg_instructions_free)
