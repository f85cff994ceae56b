/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What perf asked the kernel to record for one event, which decides the layout of its records. */
#pragma once

#include "formats/perf-data/cg-perf-record.h"

typedef struct
{
  guint32 type;
  guint64 config;
  guint64 period;         /* of a sample that does not give its own */
  guint64 sample_fields;  /* PERF_SAMPLE_ bits */
  guint64 read_fields;    /* PERF_FORMAT_ bits */
  guint64 branch_fields;  /* PERF_SAMPLE_BRANCH_ bits */
  guint64 registers;      /* a bit for each user register in a sample */
  guint max_chain_length; /* The kernel stops there. */
  gboolean is_inherited;  /* by new threads, which then count on their own */
  gboolean excludes_user;
  gboolean excludes_kernel;
  gboolean stamps_all_records; /* Records other than samples end in a thread and a time. */
  gboolean uses_monotonic_clock;
} CgPerfAttributes;

/* Takes a perf_event_attr of any version. */
CgPerfAttributes cg_perf_attributes_take (CgPerfCursor *cursor);

/* The name that perf gives such an event, for a file that has lost its names. The caller frees it.
 */
char *cg_perf_attributes_spell_name (const CgPerfAttributes *attributes);
