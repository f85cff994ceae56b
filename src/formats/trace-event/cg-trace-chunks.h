/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The JavaScript samples that Chrome and Node put into a Trace Event file: a "Profile" event starts
 * a CPU profile of V8, and "ProfileChunk" events continue it.
 *
 * The caller frees the collector. Only the thread that reads the file may use it. */
#pragma once

#include "formats/trace-event/cg-trace-arguments.h"
#include "formats/trace-event/cg-trace-event.h"

typedef struct _CgTraceChunks CgTraceChunks;

/* @reader must outlive the result. */
CgTraceChunks *cg_trace_chunks_new (CgReader *reader);
CgTraceChunks *cg_trace_chunks_copy (const CgTraceChunks *self);
void cg_trace_chunks_free (CgTraceChunks *self);

/* Reads the "data" among an event's arguments, and keeps it until the next call. The arguments
 * usually come before the event's phase, so the data may turn out not to be a chunk. */
void cg_trace_chunks_read_data (CgTraceChunks *self, CgJson *json, CgTraceArguments *others);

/* Takes a whole event of the phase "P". */
void cg_trace_chunks_take (CgTraceChunks *self, const CgTraceEvent *event, const char *id);

/* Adds the samples to the builder, and the metric "samples" if there are any. A damaged profile
 * gives a warning, since the rest of the trace is of use without it. */
void cg_trace_chunks_finish (CgTraceChunks *self);
