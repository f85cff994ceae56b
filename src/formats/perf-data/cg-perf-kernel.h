/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The code of the kernel, its modules and its BPF programs. */
#pragma once

#include "formats/perf-data/cg-perf-header.h"
#include "formats/perf-data/cg-perf-mapping.h"

typedef struct _CgPerfKernel CgPerfKernel;

CgPerfKernel *cg_perf_kernel_new (CgReader *reader, const CgPerfHeader *header);
void cg_perf_kernel_free (CgPerfKernel *kernel);

void cg_perf_kernel_map (CgPerfKernel *kernel, const CgPerfMapping *mapping);

/* Follows a record of a function that the kernel has made or dropped while it ran. */
void cg_perf_kernel_read_symbol (CgPerfKernel *kernel, const CgPerfRecord *record);

/* CG_NONE if there is no code at @address. The frame may have no name yet. */
CgFrameId cg_perf_kernel_get_frame (CgPerfKernel *kernel, guint64 address);

/* Whether an address is in the scheduler, which every wait goes through. */
gboolean cg_perf_kernel_is_scheduler (CgPerfKernel *kernel, guint64 address);

/* Names those of its frames that the kernel's list of symbols covers. */
void cg_perf_kernel_name_frames (CgPerfKernel *kernel);
