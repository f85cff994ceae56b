/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Scans the commonest lines with vector instructions, on processors that have them. */
#pragma once

#include "model/cg-builder.h"
#include "model/heap/cg-heap-batch.h"

/* Appends to @batch the events of well-formed lines at @line whose number has @n_digits digits and
 * is below @n_kinds. It may stop before any line, and returns where it did. It reads at most 32
 * bytes past a line that is not such an event. */
const char *cg_heaptrack_scan_wide (const char *line, guint n_digits, guint32 n_kinds,
                                    CgHeapBatch *batch);

/* Likewise appends the sites of well-formed `t` lines whose frame and parent @builder has. */
const char *cg_heaptrack_scan_wide_traces (const char *line, CgBuilder *builder);
