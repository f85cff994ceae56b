/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The threads and processes of a recording, and what each has mapped, at the time of the latest
 * record. */
#pragma once

#include "base/containers/cg-map.h"
#include "formats/common/cg-reader.h"
#include "formats/perf-data/cg-perf-ranges.h"
#include "formats/perf-data/cg-perf-record.h"

/* The code in a process's memory. A child shares its parent's until one of them maps something. */
typedef struct
{
  GTree *ranges; /* Each is owned by a CgPerfBinary. */
  CgMap frames;  /* by address; emptied whenever a mapping is replaced */
  grefcount n_processes;
} CgPerfAddressSpace;

typedef struct _CgPerfProcesses CgPerfProcesses;

CgPerfProcesses *cg_perf_processes_new (CgReader *reader);
void cg_perf_processes_free (CgPerfProcesses *processes);

/* Follows a record of a thread's name, its start or its end. */
void cg_perf_processes_read_record (CgPerfProcesses *processes, const CgPerfRecord *record);

void cg_perf_processes_map (CgPerfProcesses *processes, const CgPerfRange *range);

/* It stays valid until one of the two functions above is called. */
CgPerfAddressSpace *cg_perf_processes_get_address_space (CgPerfProcesses *processes, guint32 pid);

/* The track of a thread, under the names that it and its process have now. */
CgTrackId cg_perf_processes_get_track (CgPerfProcesses *processes, guint32 pid, guint32 tid);

gboolean cg_perf_processes_has_thread_ended (CgPerfProcesses *processes, guint32 tid);
