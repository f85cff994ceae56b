/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stacks of bare addresses, followed by a copy of /proc/self/maps that says what was loaded there.
 * All profiles of jemalloc and gperftools are like that. Only the thread that reads may use this.
 */
#pragma once

#include "formats/common/cg-reader.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset; /* in the file */
  CgMappingId mapping;
} CgMappedRange;

/* Set the first two, and zero the rest. */
typedef struct
{
  CgReader *reader;
  gboolean are_samples; /* of where the processor was, and not of allocations */
  CG_VEC (guint64)
  addresses;           /* stack by stack, innermost first; each within the instruction that ran */
  CG_VEC (gsize) ends; /* of each stack's addresses */
  CG_VEC (CgMappedRange) ranges;
  CgNumbers inodes; /* by mapping */
  CgMap names;      /* the string that the file itself gives for an address */
} CgAddressStacks;

/* Ends the stack whose addresses were appended last. */
static inline void
cg_address_stacks_end (CgAddressStacks *stacks)
{
  cg_vec_push (&stacks->ends, stacks->addresses.len);
}

/* Reads the rest of the input as the list of mappings. */
void cg_address_stacks_read_maps (CgAddressStacks *stacks);

/* Names the frames, and returns the builder's stack for each. The profiler's own frames are left
 * out, so that a cost goes to the code that called the allocator. The caller frees the array. If
 * the load is cancelled, no stacks are left in `ends`. */
CgStackId *cg_address_stacks_build (CgAddressStacks *stacks);

void cg_address_stacks_clear (CgAddressStacks *stacks);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgAddressStacks, cg_address_stacks_clear)
