/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records of one file or pipe, in the order in which they were written, and decompressed. */
#pragma once

#include "base/io/cg-input.h"
#include "formats/perf-data/cg-perf-record.h"

typedef struct _CgPerfStream CgPerfStream;

/* The records start at the position of @input, which must outlive the stream. They take @size
 * bytes, or all the rest if that is 0. */
CgPerfStream *cg_perf_stream_new (CgInput *input, guint64 size, gboolean is_big_endian);
void cg_perf_stream_free (CgPerfStream *stream);

/* The record lives until the next call. Returns FALSE at the end, and sets @error if that is
 * because the file is damaged. If the input grows, it can be called again. */
gboolean cg_perf_stream_next (CgPerfStream *stream, CgPerfRecord *record, GError **error);

/* After the end: whether it came too early. */
gboolean cg_perf_stream_is_cut (const CgPerfStream *stream);
