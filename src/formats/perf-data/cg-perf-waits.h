/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The times at which threads were off the processor.
 *
 * `perf record --switch-events` notes when a thread leaves a processor and when it returns. The
 * stack that it waits in is that of the event "sched:sched_switch" or "context-switches" just
 * before. */
#pragma once

#include "formats/perf-data/cg-perf-processes.h"
#include "formats/perf-data/cg-perf-sample.h"

typedef struct _CgPerfWaits CgPerfWaits;

CgPerfWaits *cg_perf_waits_new (CgReader *reader, CgPerfProcesses *processes);
void cg_perf_waits_free (CgPerfWaits *waits);

/* If @stamp is that of a sample of a thread that is about to leave its processor, returns a ticket
 * for cg_perf_waits_set_site(), since its stack is not known yet. Otherwise it returns CG_NONE. */
guint32 cg_perf_waits_note_sample (CgPerfWaits *waits, const CgPerfStamp *stamp);
void cg_perf_waits_set_site (CgPerfWaits *waits, guint32 ticket, CgSiteId site);

void cg_perf_waits_read_switch (CgPerfWaits *waits, const CgPerfRecord *record,
                                const CgPerfStamp *stamp);

/* Adds the waits and their metrics to the profile, once all samples are in. */
void cg_perf_waits_finish (CgPerfWaits *waits);
