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

  /* See cg_perf_order_flush(). */
  guint64 flushed_time;        /* of the latest record that it has delivered */
  guint64 flushed_change_time; /* of the latest that was no sample */
  gboolean is_upset;
} CgPerfOrder;

/* Copies @record. One whose time is 0 is delivered at once. */
void cg_perf_order_add (CgPerfOrder *order, const CgPerfRecord *record, guint64 time);

void cg_perf_order_end_round (CgPerfOrder *order);

/* Delivers all that is still held. If the file is growing, older records may yet be added. Samples
 * do not depend on each other, but where any other record comes out of its turn, `is_upset` is set.
 */
void cg_perf_order_flush (CgPerfOrder *order);

void cg_perf_order_clear (CgPerfOrder *order);
