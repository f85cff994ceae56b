/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The samples that stand beside the events of a Trace Event file, under the keys "samples" and
 * "stackFrames", as the Hermes engine writes them. Either key can come first.
 *
 * The caller frees the collector. Only the thread that reads the file may use it. */
#pragma once

#include "formats/trace-event/cg-trace-event.h"

typedef struct _CgTraceSamples CgTraceSamples;

/* @reader must outlive the result. */
CgTraceSamples *cg_trace_samples_new (CgReader *reader);
CgTraceSamples *cg_trace_samples_copy (const CgTraceSamples *self);
void cg_trace_samples_free (CgTraceSamples *self);

/* These read the values of the two keys. Faults are left in @json. */
void cg_trace_samples_read_list (CgTraceSamples *self, CgJson *json);
void cg_trace_samples_read_frames (CgTraceSamples *self, CgJson *json);

/* Adds the samples to the builder, and the metric "samples" if there are any. */
void cg_trace_samples_finish (CgTraceSamples *self);
