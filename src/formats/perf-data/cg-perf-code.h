/* SPDX-License-Identifier: GPL-3.0-or-later */

/* All the code of the recorded machine as it changes over time, and the frames at its addresses. */
#pragma once

#include "formats/perf-data/cg-perf-binaries.h"
#include "formats/perf-data/cg-perf-chain.h"
#include "formats/perf-data/cg-perf-jit.h"
#include "formats/perf-data/cg-perf-kernel.h"
#include "formats/perf-data/cg-perf-processes.h"

typedef struct
{
  CgReader *reader;
  CgPerfProcesses *processes;
  CgPerfBinaries *binaries;
  CgPerfKernel *kernel;
  CgPerfJit *jit;
  CgFrameId unknown_frame; /* CG_NONE until it is needed */
} CgPerfCode;

void cg_perf_code_init (CgPerfCode *code, CgReader *reader, const CgPerfHeader *header);
void cg_perf_code_clear (CgPerfCode *code);

/* Follows a record of a mapping, a kernel symbol or a thread. */
void cg_perf_code_read_record (CgPerfCode *code, const CgPerfRecord *record);

/* The sites of one chain. */
typedef struct
{
  CgSiteId innermost;
  CgSiteId waiting; /* the call that gave up the processor; only if it was asked for */
} CgPerfSites;

/* @addresses are those of the walker that made @chain. */
CgPerfSites cg_perf_code_get_sites (CgPerfCode *code, const CgPerfStamp *stamp,
                                    const CgPerfChain *chain, const CgNumbers *addresses,
                                    gboolean is_wait);

/* Gives every frame its name, once all are in. */
void cg_perf_code_name_frames (CgPerfCode *code);
