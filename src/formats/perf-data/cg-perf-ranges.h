/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Ranges of addresses, where a new one cuts away what it overlaps, as a mapping does. They are kept
 * in a GTree, which any number of threads may search while none changes it. */
#pragma once

#include "base/cg-base.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset; /* of `start` within the owner */
  gpointer owner; /* what lies there */
  guint32 pid;    /* of the process that put it there */
} CgPerfRange;

GTree *cg_perf_ranges_new (void);
GTree *cg_perf_ranges_copy (GTree *ranges);

/* Copies @range. Without an owner it only cuts. Returns whether it cut anything. */
gboolean cg_perf_ranges_add (GTree *ranges, const CgPerfRange *range);

/* The range that holds @address, or NULL. */
const CgPerfRange *cg_perf_ranges_find (GTree *ranges, guint64 address);

/* The end of a range, which stops at the top of the address space. */
static inline guint64
cg_perf_range_end (guint64 start, guint64 size)
{
  return start + MIN (size, ~start);
}
