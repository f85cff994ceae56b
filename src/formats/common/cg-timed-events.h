/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The begins and ends of one track, packed into about a third of their size. They are the most of a
 * trace, and all have to be kept until its end. A zeroed list is empty. One thread uses it. */
#pragma once

#include "model/cg-profile.h"

typedef struct
{
  gint64 time;
  guint32 key;
  CgFrameId frame; /* CG_NONE for an end */
} CgTimedEvent;

/* An event is three numbers: its distance from the time before, its key and its frame. They are
 * stored without their leading zero bytes, after one byte that tells their widths. */
typedef struct
{
  CG_VEC (guint8) bytes;
  gsize len;
  gint64 last_time;
} CgTimedEvents;

typedef struct
{
  const guint8 *at;
  gint64 time;
} CgTimedCursor;

/* Each number is written and read as a whole word, so there is always room for one more. */
#define CG_TIMED_EVENT_ROOM (1 + 8 + 4 + 4 + sizeof (guint64))

/* A width of up to @greatest bytes is stored as it is, except that the two greatest are one. That
 * way it takes three bits for a time, and two for an id. */
static inline guint
cg_timed_get_width (guint code, guint greatest)
{
  return code + (code == greatest - 1);
}

/* Nothing here branches on the number, since the widths follow no pattern. */
static inline guint
cg_timed_choose_code (guint64 number, guint greatest)
{
  /* On some processors, comparing is much quicker than counting zeros. */
  if (greatest == 4)
    return (number > 0) + (number > G_MAXUINT8) + (number > G_MAXUINT16);
  return MIN ((71 - __builtin_clzll (number | 1)) / 8 - (number == 0), 7);
}

/* Returns the code of the width. */
static inline guint
cg_timed_pack (guint8 **at, guint64 number, guint greatest)
{
  guint code = cg_timed_choose_code (number, greatest);
  guint64 word = GUINT64_TO_LE (number);

  memcpy (*at, &word, sizeof word);
  *at += cg_timed_get_width (code, greatest);
  return code;
}

static inline guint64
cg_timed_unpack (const guint8 **at, guint code, guint greatest)
{
  guint width = cg_timed_get_width (code, greatest);
  guint64 word;

  memcpy (&word, *at, sizeof word);
  *at += width;
  /* One shift by all 64 bits would be undefined. */
  return GUINT64_FROM_LE (word) & ~(G_MAXUINT64 << 4 * width << 4 * width);
}

static inline void
cg_timed_events_reserve (CgTimedEvents *events, gsize n_more)
{
  cg_vec_reserve (&events->bytes, events->bytes.len + n_more * CG_TIMED_EVENT_ROOM);
}

/* Room for the event must have been reserved. */
static inline void
cg_timed_events_append (CgTimedEvents *events, CgTimedEvent event)
{
  guint64 step = (guint64) event.time - (guint64) events->last_time;
  guint8 *start = events->bytes.data + events->bytes.len;
  guint8 *at = start + 1;
  guint widths;

  /* The sign moves to the lowest bit, so that a step back is short too. */
  widths = cg_timed_pack (&at, step << 1 ^ -(step >> 63), 8);
  widths |= cg_timed_pack (&at, event.key, 4) << 3;
  widths |= cg_timed_pack (&at, (guint32) (event.frame + 1), 4) << 5;
  *start = widths;
  events->bytes.len += at - start;
  events->len++;
  events->last_time = event.time;
}

static inline CgTimedCursor
cg_timed_events_open (const CgTimedEvents *events)
{
  return (CgTimedCursor){ events->bytes.data, 0 };
}

/* The caller counts the events, and must not ask for more than there are. */
static inline CgTimedEvent
cg_timed_events_next (CgTimedCursor *cursor)
{
  guint widths = *cursor->at++;
  guint64 step = cg_timed_unpack (&cursor->at, widths & 7, 8);
  guint32 key = cg_timed_unpack (&cursor->at, widths >> 3 & 3, 4);
  guint32 frame = cg_timed_unpack (&cursor->at, widths >> 5, 4);

  cursor->time = (gint64) ((guint64) cursor->time + (step >> 1 ^ -(step & 1)));
  return (CgTimedEvent){ cursor->time, key, frame - 1 };
}

/* See cg_vec_unshare(). */
static inline void
cg_timed_events_unshare (CgTimedEvents *events)
{
  cg_vec_unshare (&events->bytes);
  if (events->len > 0)
    cg_vec_reserve (&events->bytes, events->bytes.len + sizeof (guint64));
}

static inline void
cg_timed_events_clear (CgTimedEvents *events)
{
  cg_vec_clear (&events->bytes);
  *events = (CgTimedEvents){ 0 };
}
