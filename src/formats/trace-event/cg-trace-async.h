/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The async spans of a Trace Event file: the phases "b" and "e".
 *
 * As a rule they cover the same time as the calls, or time spent waiting, so they count only in a
 * trace that has nothing else. Clang's "Source" spans are the exception: those are calls. */
#pragma once

#include "formats/common/cg-timed-calls.h"
#include "formats/trace-event/cg-trace-event.h"

typedef struct _CgTraceAsync CgTraceAsync;

/* Both must outlive the result. */
CgTraceAsync *cg_trace_async_new (CgReader *reader, CgTimedCalls *calls);
void cg_trace_async_free (CgTraceAsync *self);

/* Takes either end of the time that Clang spent in a header. A whole span goes to the calls. */
void cg_trace_async_take_source (CgTraceAsync *self, const CgTraceEvent *event, CgTrackId track);

/* Holds any other event back. */
void cg_trace_async_hold (CgTraceAsync *self, const CgTraceEvent *event, const char *category,
                          const char *id);

/* Hands the events that were held to the calls, if they @are_wanted. */
void cg_trace_async_finish (CgTraceAsync *self, gboolean are_wanted);
