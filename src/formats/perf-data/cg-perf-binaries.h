/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The programs and libraries that a recording's processes have mapped. */
#pragma once

#include "formats/perf-data/cg-perf-header.h"
#include "formats/perf-data/cg-perf-mapping.h"
#include "symbols/binaries/unwind/cg-unwind-table.h"

typedef struct _CgPerfBinaries CgPerfBinaries;
typedef struct _CgPerfBinary CgPerfBinary;

CgPerfBinaries *cg_perf_binaries_new (CgReader *reader, const CgPerfHeader *header);
void cg_perf_binaries_free (CgPerfBinaries *binaries);

/* Whether several files have had one path. */
gboolean cg_perf_binaries_have_reused_path (const CgPerfBinaries *binaries);

/* The binary behind a mapping, which is the same in all processes that map the file. */
CgPerfBinary *cg_perf_binaries_add (CgPerfBinaries *binaries, const CgPerfMapping *mapping);

/* Whether it stands for memory that has no file. */
gboolean cg_perf_binary_is_anonymous (const CgPerfBinary *binary);

/* NULL for anonymous memory. Several threads may call this at once, while the reader's waits. */
CgUnwindTable *cg_perf_binary_get_unwind_table (CgPerfBinary *binary,
                                                const CgArchitecture *architecture);

/* The frame at an address in a range that a binary owns. It has no name yet. */
CgFrameId cg_perf_binaries_get_frame (CgPerfBinaries *binaries, const CgPerfRange *range,
                                      guint64 address);

/* Names all frames that are still without a name. */
void cg_perf_binaries_name_frames (CgPerfBinaries *binaries);
