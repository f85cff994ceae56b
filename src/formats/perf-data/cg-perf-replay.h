/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Plays a recording's records into the profile, in order of time. */
#pragma once

#include "formats/perf-data/cg-perf-header.h"

typedef struct _CgPerfReplay CgPerfReplay;

CgPerfReplay *cg_perf_replay_new (CgReader *reader, const CgPerfHeader *header);

/* Takes a record that the kernel wrote. It is a CgPerfDeliverFunc. */
void cg_perf_replay_deliver (gpointer replay, CgPerfRecord *record);

/* Adds all samples so far to the profile. If this returns TRUE, cg_perf_replay_finish() changes
 * only the reader's builder, so that the replay can go on after a pause. */
gboolean cg_perf_replay_settle (CgPerfReplay *replay);

/* Adds what can only be told once all records are in. */
void cg_perf_replay_finish (CgPerfReplay *replay);
void cg_perf_replay_free (CgPerfReplay *replay);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgPerfReplay, cg_perf_replay_free)
