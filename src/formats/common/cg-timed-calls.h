/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the begins, ends and whole calls of any number of tracks, in any order, into a builder's
 * nested calls. The builder may hold other data, as long as its sites come from cg_builder_site().
 *
 * Times are nanoseconds on one clock. A name is a string of the builder's, as the file spells it,
 * or CG_NO_STRING. */
#pragma once

#include "formats/common/cg-reader.h"

typedef struct _CgTimedCalls CgTimedCalls;

/* What to do with an end whose name no open call has. */
typedef enum
{
  CG_STRANGE_END_CLOSES,     /* the innermost call: names are only hints */
  CG_STRANGE_END_IS_DROPPED, /* with a warning: its begin was lost */
} CgStrangeEnd;

CgTimedCalls *cg_timed_calls_new (CgReader *reader, CgStrangeEnd strange_end);
void cg_timed_calls_free (CgTimedCalls *self);

void cg_timed_calls_begin (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name);
void cg_timed_calls_end (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name);

/* @end is not before @start. */
void cg_timed_calls_add_whole (CgTimedCalls *self, CgTrackId track, gint64 start, gint64 end,
                               CgStringId name);

/* For a format that pairs by something other than names. @key is a small number from 1, which the
 * end is given as its name. */
void cg_timed_calls_begin_frame (CgTimedCalls *self, CgTrackId track, gint64 time, guint32 key,
                                 CgFrameId frame);

/* Of two calls with the same start and length, the later in the file becomes the outer one. That
 * suits a writer that records each call when it ends. */
void cg_timed_calls_put_later_outside (CgTimedCalls *self);

/* Calls of this name overlap others by design, so cutting them to fit gives no warning. It holds
 * for one name, the last that was given. */
void cg_timed_calls_expect_overlaps (CgTimedCalls *self, CgStringId name);

/* Pairs and nests the events, appends the calls and warns of what did not fit. If there are calls
 * it adds the metric "duration" and makes it the `call_metric`. No call at all is no error here; it
 * fails only if the load is cancelled. Call it once. */
gboolean cg_timed_calls_finish (CgTimedCalls *self, GError **error);

/* Once finished: whether any call had no end. */
gboolean cg_timed_calls_left_any_open (const CgTimedCalls *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgTimedCalls, cg_timed_calls_free)
