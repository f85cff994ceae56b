/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Machine code as text, from the program objdump. This blocks, so keep it off the main loop. */
#pragma once

#include "symbols/binaries/cg-binary.h"

typedef enum
{
  CG_SYNTAX_ATT,
  CG_SYNTAX_INTEL, /* Only x86 has a choice. */
} CgSyntax;

typedef enum
{
  CG_FLOW_NEXT,
  CG_FLOW_CALL,
  CG_FLOW_BRANCH, /* to the target or to the next instruction */
  CG_FLOW_JUMP,
  CG_FLOW_RETURN,
} CgFlow;

typedef struct
{
  guint64 address;
  guint64 end;
  guint64 target; /* of a call, branch or jump; 0 unless the instruction itself holds it */
  char *text;
  CgFlow flow;
} CgDisassembled;

typedef CG_VEC (CgDisassembled) CgDisassembly;

/* Appends the instructions of @ranges, which must be in order and apart, and must each have code;
 * see cg_binary_get_code(). An error is a sentence that says what to install, where that is the
 * cause. */
gboolean cg_disassemble (const CgBinary *binary, const CgAddressRanges *ranges, CgSyntax syntax,
                         CgDisassembly *disassembly, GCancellable *cancellable, GError **error);

void cg_disassembly_clear (CgDisassembly *disassembly);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgDisassembly, cg_disassembly_clear)
