/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The async spans of a Trace Event file: the phases "b" and "e".
 *
 * As a rule they cover the same time as the calls, or time spent waiting, so they count only in a
 * trace that has nothing else. Clang's "Source" spans are the exception: those are calls.
 *
 * The caller frees the collector. Only the thread that reads the file may use it. */
#pragma once

#include "formats/common/cg-timed-calls.h"
#include "formats/trace-event/cg-trace-event.h"

typedef struct _CgTraceAsync CgTraceAsync;

/* @reader and @calls must outlive the result. */
CgTraceAsync *cg_trace_async_new (CgReader *reader, CgTimedCalls *calls);
CgTraceAsync *cg_trace_async_copy (const CgTraceAsync *self, CgTimedCalls *calls);
void cg_trace_async_free (CgTraceAsync *self);

/* Takes the begin or the end of a "Source" span, which is the time that Clang spent in a header.
 * Once a span has both, it is added to the calls. */
void cg_trace_async_take_source (CgTraceAsync *self, const CgTraceEvent *event, CgTrackId track);

/* Keeps any other async event until it is known whether the trace has anything else. */
void cg_trace_async_hold (CgTraceAsync *self, const CgTraceEvent *event, const char *category,
                          const char *id);

/* Hands the events that were held to the calls, if they @are_wanted. */
void cg_trace_async_finish (CgTraceAsync *self, gboolean are_wanted);
