/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Names for the code that a JIT compiler made. Its process lists them in "/tmp/perf-PID.map", or
 * with the time of each in a file "jit-PID.dump". */
#pragma once

#include "formats/perf-data/cg-perf-header.h"
#include "formats/perf-data/cg-perf-mapping.h"

typedef struct _CgPerfJit CgPerfJit;

CgPerfJit *cg_perf_jit_new (CgReader *reader, const CgPerfHeader *header);
void cg_perf_jit_free (CgPerfJit *jit);

/* A process maps its dump just so that the recording names it. Other mappings are ignored. */
void cg_perf_jit_note_mapping (CgPerfJit *jit, const CgPerfMapping *mapping);

/* The named frame at an address of a process, or CG_NONE. Times must not decrease. */
CgFrameId cg_perf_jit_get_frame (CgPerfJit *jit, guint32 pid, guint64 address, guint64 time);

/* Whether any frame has been asked for. */
gboolean cg_perf_jit_was_asked (const CgPerfJit *jit);
