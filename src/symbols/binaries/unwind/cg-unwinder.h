/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the callers of a sample from its registers and a copy of its stack. One thread uses an
 * unwinder, and several unwinders may share their tables. */
#pragma once

#include "symbols/binaries/unwind/cg-unwind-expression.h"

typedef struct _CgUnwinder CgUnwinder;

/* A range of executable memory. */
typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset;       /* of `start` in its file */
  CgUnwindTable *table; /* NULL for code that has no file, as a JIT's has not */
} CgCodeRange;

/* Returns FALSE if there is no code at @address. */
typedef gboolean (*CgFindCodeFunc) (gconstpointer data, guint64 address, CgCodeRange *range);

typedef enum
{
  CG_UNWIND_COMPLETE,
  CG_UNWIND_OUT_OF_STACK, /* The callers lie beyond the copied part of the stack. */
  CG_UNWIND_NO_RULE,      /* A binary is missing, or does not say how to get to the caller. */
} CgUnwindEnd;

CgUnwinder *cg_unwinder_new (const CgArchitecture *architecture);
void cg_unwinder_free (CgUnwinder *unwinder);

/* Appends an address for each frame, innermost first. A caller's is that of its call, which is the
 * return address less 1. The machine must know its program counter, and is used up. */
CgUnwindEnd cg_unwinder_run (CgUnwinder *unwinder, CgMachine *machine, CgFindCodeFunc find_code,
                             gconstpointer data, CgNumbers *addresses);
