/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lists machine code with all that its binary tells of it: text, lines, inlined functions and the
 * names of what it calls. This blocks on the disk and on objdump. */
#pragma once

#include "model/cg-kept-code.h"
#include "symbols/binaries/cg-disassembly.h"

typedef struct
{
  CgBinary *binary;
  const CgAddressRanges *ranges; /* as for cg_disassemble() */
  const char *function_name;
  /* Linked addresses at which the function is not inlined. NULL for a call graph, which knows no
   * inlined functions and has the innermost line. */
  const CgNumbers *real_addresses;
  CgSyntax syntax;
  gboolean spells_both;
} CgListingOrder;

/* Appends the instructions to @code. Fails as cg_disassemble() does. */
gboolean cg_code_listing_make (const CgListingOrder *order, CgKeptCode *code,
                               GCancellable *cancellable, GError **error);
