/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds the addresses of a sample's stack: from the chain that the kernel walked, from the
 * processor's record of calls, or by unwinding a copy of the stack. One thread uses a walker. */
#pragma once

#include "formats/perf-data/cg-perf-sample.h"
#include "symbols/binaries/unwind/cg-unwinder.h"

typedef enum
{
  CG_PERF_CHAIN_WHOLE,
  CG_PERF_CHAIN_BEYOND_COPY, /* The callers lie beyond the copied part of the stack. */
  CG_PERF_CHAIN_AT_LIMIT,    /* It is as long as the kernel lets it be. */
  CG_PERF_CHAIN_NO_RULE,     /* A binary is missing, or does not say how to get to its caller. */
  CG_PERF_N_CHAIN_ENDS
} CgPerfChainEnd;

/* A stretch of a walker's addresses, innermost first. A caller's is within its call. */
typedef struct
{
  gsize first;
  guint n_foreign; /* Those of a hypervisor or a guest come first, */
  guint n_kernel;  /* then the kernel's, */
  guint n_user;    /* and last the program's. */
  CgPerfChainEnd end;
} CgPerfChain;

/* It starts zeroed. */
typedef struct
{
  CgNumbers addresses; /* The caller empties this when it no longer needs the chains. */
  CgUnwinder *unwinder;
} CgPerfWalker;

/* The architecture whose stacks are to be unwound, or NULL if there is none that can be. */
const CgArchitecture *cg_perf_find_architecture (const CgPerfHeader *header,
                                                 const CgPerfEvent *event);

/* @deferred is the user's part of the chain, if that came in a record of its own. @ranges is the
 * code of the sample's process. @architecture must be the same in each call where it is not NULL.
 */
CgPerfChain cg_perf_walker_walk (CgPerfWalker *walker, const CgPerfSample *sample,
                                 CgPerfCursor deferred, GTree *ranges,
                                 const CgArchitecture *architecture);

void cg_perf_walker_clear (CgPerfWalker *walker);
