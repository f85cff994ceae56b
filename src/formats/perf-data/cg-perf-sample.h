/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The fields of a sample, and those that the kernel's other records share with it. */
#pragma once

#include "formats/perf-data/cg-perf-header.h"

#define CG_PERF_NO_TIME G_MAXUINT64

/* Whose record it is, and when it was written. */
typedef struct
{
  const CgPerfEvent *event; /* NULL if the recording lists no such event */
  guint32 pid;              /* These three are CG_NONE if they were not recorded. */
  guint32 tid;
  guint32 processor;
  guint64 time; /* or CG_PERF_NO_TIME */
} CgPerfStamp;

/* The cursors lie within the record, and are empty for what it lacks. */
typedef struct
{
  CgPerfStamp stamp;
  guint mode;      /* see cg_perf_record_get_mode() */
  guint64 address; /* of the instruction */
  guint64 period;
  CgPerfCursor counts;   /* see cg_perf_sample_take_count() */
  CgPerfCursor chain;    /* addresses, innermost first, among markers that say whose they are */
  CgPerfCursor branches; /* three words each: from, to and flags */
  guint64 register_abi;  /* a PERF_SAMPLE_REGS_ABI_ value */
  CgPerfCursor registers;
  CgPerfCursor stack; /* from the stack pointer up */
} CgPerfSample;

/* For any record that the kernel wrote. */
CgPerfStamp cg_perf_stamp_read (const CgPerfHeader *header, const CgPerfRecord *record);

/* FALSE if the record is of no known event, or too short for its fields. */
gboolean cg_perf_sample_parse (CgPerfSample *sample, const CgPerfHeader *header,
                               const CgPerfRecord *record);

/* A sample may hold the counts of all events of its group so far. This takes the next, or returns
 * FALSE if there is none. */
gboolean cg_perf_sample_take_count (CgPerfSample *sample, guint64 *id, guint64 *count);

/* Whether the user's part of the chain comes in a later record, which has the same @cookie. */
gboolean cg_perf_sample_is_deferred (const CgPerfSample *sample, guint64 *cookie);
