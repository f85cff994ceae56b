/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The records that make up the body of a perf.data file.
 *
 * The kernel's constants come from linux/perf_event.h. Those here are perf's own, or newer than the
 * oldest headers that Callgrove builds with. */
#pragma once

#include "formats/perf-data/cg-perf-cursor.h"

#include <linux/perf_event.h>

#define CG_PERF_RECORD_HEADER_SIZE 8

enum
{
  CG_PERF_RECORD_DEFERRED_CHAIN = 22,
  CG_PERF_RECORD_ATTRIBUTES = 64, /* From here on, records are written by perf and have no time. */
  CG_PERF_RECORD_TRACING_DATA = 66,
  CG_PERF_RECORD_BUILD_ID = 67,
  CG_PERF_RECORD_END_OF_ROUND = 68,
  CG_PERF_RECORD_PROCESSOR_TRACE = 71,
  CG_PERF_RECORD_EVENT_UPDATE = 78,
  CG_PERF_RECORD_FEATURE = 80,
  CG_PERF_RECORD_COMPRESSED = 81,
  CG_PERF_RECORD_COMPRESSED_WITH_LENGTH = 83,
};

typedef struct
{
  guint32 type;
  guint16 misc;
  CgPerfCursor body;
} CgPerfRecord;

/* Whether the record is about the kernel, a user's program or a guest: a PERF_RECORD_MISC_ value.
 */
static inline guint
cg_perf_record_get_mode (const CgPerfRecord *record)
{
  return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

/* Reads the header at the start of @bytes, and returns the record's whole size. The record is only
 * complete if @bytes is that long. */
static inline gsize
cg_perf_record_peek (CgPerfRecord *record, CgPerfCursor bytes)
{
  gsize size;

  record->type = cg_perf_take_u32 (&bytes);
  record->misc = cg_perf_take_number (&bytes, 2);
  size = cg_perf_take_number (&bytes, 2);
  record->body = cg_perf_take (&bytes, size - CG_PERF_RECORD_HEADER_SIZE, 1);
  return size;
}
