/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Puts records in order of time.
 *
 * perf empties the buffer of each processor in turn, so a sample may be written before the mapping
 * that it needs. It marks the end of each round over the buffers. No later record is older than the
 * round before that one, so only two rounds have to be held. */
#pragma once

#include "base/containers/cg-vec.h"
#include "formats/perf-data/cg-perf-record.h"

/* Takes @record, which g_free() frees together with its body. */
typedef void (*CgPerfDeliverFunc) (gpointer data, CgPerfRecord *record);

typedef struct
{
  guint64 time;
  CgPerfRecord *record;
} CgPerfHeldRecord;

/* The caller sets the first three fields, and zeroes the rest. */
typedef struct
{
  CgPerfDeliverFunc deliver;
  gpointer data;
  gsize
      max_size; /* Without rounds, the older half is released whenever this many bytes are held. */

  CG_VEC (CgPerfHeldRecord) held;
  gsize size;
  guint64 latest_time;
  guint64 latest_time_of_last_round;
} CgPerfOrder;

/* Copies @record. One whose time is 0 is delivered at once. */
void cg_perf_order_add (CgPerfOrder *order, const CgPerfRecord *record, guint64 time);

void cg_perf_order_end_round (CgPerfOrder *order);

/* Delivers all that is still held, and frees the order's memory. */
void cg_perf_order_finish (CgPerfOrder *order);
