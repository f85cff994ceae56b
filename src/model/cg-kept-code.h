/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The source and machine code of a profile's costly functions, as a saved file keeps them. With
 * these a profile keeps its meaning after a rebuild, and on a machine that never had the program.
 *
 * Functions and mappings are ids of the profile. Strings are ids in the pool here, since the
 * profile's own is frozen by the time that code is kept. Once filled, any thread may read this. */
#pragma once

#include "base/containers/cg-strings.h"

/* A source file that was found to fit the lines of one function. */
typedef struct
{
  guint32 function;
  CgStringId file; /* as the profile spells it */
  CgStringId text;
  guint8 is_verified;
  guint8 is_doubtful;
  gint64 shift; /* A recorded line plus this is the line of the text. */
} CgKeptSource;

typedef struct
{
  guint64 address; /* as objdump numbers it */
  guint64 end;
  guint64 target;
  CgStringId att_text;
  CgStringId intel_text;
  CgStringId file;
  guint32 line;
  CgStringId inlined;
  CgStringId callee;
  guint8 flow;
  guint8 is_listed; /* FALSE for code that only surrounds a function that is inlined into it */
} CgKeptInstruction;

/* The code that one function has in one module. */
typedef struct
{
  guint32 function;
  guint32 mapping;  /* CG_NONE in a call graph */
  CgStringId build; /* is the same for all units of one binary */
  guint64 bias;     /* An address of the profile plus this is objdump's. */
  guint32 first_instruction;
  guint32 n_instructions;
} CgKeptUnit;

typedef struct
{
  CgStrings strings;
  CG_VEC (CgKeptSource) sources;
  CG_VEC (CgKeptUnit) units;
  CG_VEC (CgKeptInstruction) instructions; /* unit by unit, and within one in order of address */
} CgKeptCode;

CgKeptCode *cg_kept_code_new (void);
void cg_kept_code_free (CgKeptCode *code);

/* Copies all of @other. The two arrays give the new id of each of its functions and mappings. */
void cg_kept_code_append (CgKeptCode *code, const CgKeptCode *other, const guint32 *functions,
                          const guint32 *mappings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgKeptCode, cg_kept_code_free)
