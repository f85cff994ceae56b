/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the begins, ends and whole calls of any number of tracks, in any order, into a builder's
 * nested calls. The builder may hold other data, as long as its sites come from cg_builder_site().
 *
 * Times are nanoseconds on one clock. A name is a string of the builder's, as the file spells it,
 * or CG_NO_STRING.
 *
 * The caller frees the collector, and its reader must outlive it. Only the thread that reads the
 * file may use it. */
#pragma once

#include "formats/common/cg-reader.h"

typedef struct _CgTimedCalls CgTimedCalls;

/* What to do with an end whose name no open call has. */
typedef enum
{
  CG_STRANGE_END_CLOSES,     /* it closes the innermost call; names are only hints */
  CG_STRANGE_END_IS_DROPPED, /* it is dropped with a warning; its begin was lost */
} CgStrangeEnd;

CgTimedCalls *cg_timed_calls_new (CgReader *reader, CgStrangeEnd strange_end);
CgTimedCalls *cg_timed_calls_copy (const CgTimedCalls *self);
void cg_timed_calls_free (CgTimedCalls *self);

void cg_timed_calls_begin (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name);
void cg_timed_calls_end (CgTimedCalls *self, CgTrackId track, gint64 time, CgStringId name);

#define CG_TIMED_STREAK_SIZE 256

/* Begins and ends that follow each other on one track. */
typedef struct
{
  gsize len;
  gint64 times[CG_TIMED_STREAK_SIZE];
  CgStringId names[CG_TIMED_STREAK_SIZE];
  guint8 are_begins[CG_TIMED_STREAK_SIZE]; /* 1 or 0 */
} CgTimedStreak;

/* Has the effect of those two functions on each of a streak's events, in less time. */
void cg_timed_calls_add_streak (CgTimedCalls *self, CgTrackId track, const CgTimedStreak *streak);

/* Adds a call whose start and end are both known. @end must not be before @start. */
void cg_timed_calls_add_whole (CgTimedCalls *self, CgTrackId track, gint64 start, gint64 end,
                               CgStringId name);

/* Begins a call in a format that pairs its events by something other than names. @key is a small
 * number from 1. Pass the same number to cg_timed_calls_end() as the name. */
void cg_timed_calls_begin_frame (CgTimedCalls *self, CgTrackId track, gint64 time, guint32 key,
                                 CgFrameId frame);

/* The frame that the calls of a name get. */
CgFrameId cg_timed_calls_get_frame (CgTimedCalls *self, CgStringId name);

/* Of two calls with the same start and length, the later in the file becomes the outer one. That
 * suits a writer that records each call when it ends. */
void cg_timed_calls_put_later_outside (CgTimedCalls *self);

/* Says that calls of this name overlap others by design, so that shortening them gives no warning.
 */
void cg_timed_calls_expect_overlaps (CgTimedCalls *self, CgStringId name);

/* Has a second thread begin what cg_timed_calls_finish() does, which must be called later. No event
 * may follow. Meanwhile the caller may add anything but calls to the builder. */
void cg_timed_calls_start_nesting (CgTimedCalls *self);

/* Pairs and nests the events, appends the calls and warns of what did not fit. If there are calls,
 * it adds the metric "duration" and makes that the `call_metric`. It returns FALSE only if the load
 * is cancelled; having no calls is no error. Call it once. */
gboolean cg_timed_calls_finish (CgTimedCalls *self, GError **error);

/* Whether any call had no end. Call it after cg_timed_calls_finish(). */
gboolean cg_timed_calls_left_any_open (const CgTimedCalls *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgTimedCalls, cg_timed_calls_free)
