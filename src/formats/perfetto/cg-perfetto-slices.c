/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Track events that begin and end slices, or carry a stack. */

#include "formats/common/cg-timed-calls.h"
#include "formats/perfetto/cg-perfetto-private.h"

#define TYPE_BEGIN 1
#define TYPE_END 2

#define CALLSTACK_LINES CG_WIRE_BYTES (55)
#define CALLSTACK_ID CG_WIRE_VARINT (56)

typedef struct
{
  gint64 length; /* of an 'X' */
  CgPerfettoTime time;
  guint32 lane;
  CgStringId name;
  char phase; /* 'B', 'E' or 'X' */
} Event;

struct _CgPerfettoSlices
{
  CgTimedCalls *calls;
  /* An event waits while a snapshot of its clock or a description of its track may still come, and
   * the later ones wait behind it, as their order matters. Most traces need no waiting. */
  CG_VEC (Event) waiting;
  gsize n_passed;
};

/* A TrackEvent message. */
typedef struct
{
  guint64 type, track, name_id;
  gint64 delta_us, absolute_us;
  gboolean has_track, has_delta, has_absolute;
  guint32 pid, tid; /* of a legacy event that names its thread; else 0 */
  gboolean has_callstack;
  CgText name, legacy;
} Fields;

CgPerfettoSlices *
cg_perfetto_slices_new (CgReader *reader)
{
  CgPerfettoSlices *slices = g_new0 (CgPerfettoSlices, 1);

  slices->calls = cg_timed_calls_new (reader, CG_STRANGE_END_CLOSES);
  return slices;
}

CgPerfettoSlices *
cg_perfetto_slices_copy (const CgPerfettoSlices *self)
{
  CgPerfettoSlices *copy = g_memdup2 (self, sizeof *self);

  copy->calls = cg_timed_calls_copy (self->calls);
  cg_vec_unshare (&copy->waiting);
  return copy;
}

void
cg_perfetto_slices_free (CgPerfettoSlices *slices)
{
  cg_timed_calls_free (slices->calls);
  cg_vec_clear (&slices->waiting);
  g_free (slices);
}

/* FALSE if the event has to wait. */
static inline gboolean
pass_on (CgPerfetto *self, const Event *event, gboolean is_final)
{
  CgTimedCalls *calls = self->slices->calls;
  CgTrackId track = cg_perfetto_lane_track (self, event->lane, is_final);
  gint64 time, end;

  if (!is_final && (track == CG_NONE || !cg_perfetto_clock_is_settled (self, event->time.clock)))
    return FALSE;

  time = cg_perfetto_convert_time (self, event->time);
  if (event->phase == 'B')
    cg_timed_calls_begin (calls, track, time, event->name);
  else if (event->phase == 'E')
    cg_timed_calls_end (calls, track, time, event->name);
  else
    {
      end = cg_perfetto_advance (self, time, event->length, 1);
      cg_timed_calls_add_whole (calls, track, time, MAX (time, end), event->name);
    }
  return TRUE;
}

static void
pass_on_waiting (CgPerfetto *self, gboolean is_final)
{
  CgPerfettoSlices *slices = self->slices;

  for (; slices->n_passed < slices->waiting.len; slices->n_passed++)
    if (!pass_on (self, &slices->waiting.data[slices->n_passed], is_final)
        || !cg_perfetto_may_continue (self, slices->n_passed + 1))
      return;
  cg_vec_clear (&slices->waiting);
  slices->n_passed = 0;
}

static inline __attribute__ ((always_inline)) void
read_fields (CgWire field, Fields *fields)
{
  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_VARINT (9))
      fields->type = field.number;
    else if (field.key == CG_WIRE_VARINT (10))
      fields->name_id = field.number;
    else if (field.key == CG_WIRE_VARINT (11))
      {
        fields->track = field.number;
        fields->has_track = TRUE;
      }
    else if (field.key == CG_WIRE_VARINT (1))
      {
        fields->delta_us = field.number;
        fields->has_delta = TRUE;
      }
    else if (field.key == CG_WIRE_VARINT (16))
      {
        fields->absolute_us = field.number;
        fields->has_absolute = TRUE;
      }
    else if (field.key == CG_WIRE_BYTES (23))
      fields->name = cg_wire_get_bytes (&field);
    else if (field.key == CG_WIRE_BYTES (6))
      fields->legacy = cg_wire_get_bytes (&field);
    else if (field.key == CALLSTACK_ID || field.key == CALLSTACK_LINES)
      fields->has_callstack = TRUE;
}

static void
read_legacy (CgPerfetto *self, Fields *fields, Event *event)
{
  guint64 phase = 0, duration_us = 0;

  for (CgWire field = cg_wire_open (fields->legacy, &self->is_damaged); cg_wire_next (&field);)
    if (field.key == CG_WIRE_VARINT (1) && fields->name_id == 0)
      fields->name_id = field.number;
    else if (field.key == CG_WIRE_VARINT (2))
      phase = field.number;
    else if (field.key == CG_WIRE_VARINT (3))
      duration_us = field.number;
    else if (field.key == CG_WIRE_VARINT (18))
      fields->pid = field.number;
    else if (field.key == CG_WIRE_VARINT (19))
      fields->tid = field.number;

  if (phase != 0)
    event->phase = phase == 'B' || phase == 'E' || phase == 'X' ? phase : 0;
  if (phase == 'X')
    event->length = cg_perfetto_time_of_us (self, duration_us).ns;
}

static inline guint32
find_lane (CgPerfetto *self, const Fields *fields)
{
  const CgPerfettoSequence *sequence = self->sequence;

  if (G_UNLIKELY (fields->pid != 0 || fields->tid != 0))
    {
      guint32 pid = fields->pid != 0 ? fields->pid : sequence->pid;

      return cg_perfetto_thread_lane (self, pid, fields->tid != 0 ? fields->tid : pid);
    }
  if (fields->has_track)
    return cg_perfetto_track_lane (self, fields->track);
  if (sequence->default_lane != CG_NONE)
    return sequence->default_lane;
  return sequence->has_thread ? cg_perfetto_thread_lane (self, sequence->pid, sequence->tid)
                              : cg_perfetto_track_lane (self, 0);
}

/* Few events have a stack, so it is looked for in a pass of its own. */
static void
read_sample (CgPerfetto *self, CgText message, guint32 lane, CgPerfettoTime time)
{
  for (CgWire field = cg_wire_open (message, &self->is_damaged); cg_wire_next (&field);)
    if (field.key == CALLSTACK_ID || field.key == CALLSTACK_LINES)
      {
        cg_perfetto_read_lane_sample (self, &field, lane, time);
        return;
      }
}

/* @fields are those of @message. */
static inline __attribute__ ((always_inline)) void
read_event (CgPerfetto *self, CgText message, Fields fields)
{
  Event event = { .time = self->time };

  if (fields.has_delta)
    event.time = cg_perfetto_run_on (self, fields.delta_us);
  else if (fields.has_absolute)
    event.time = cg_perfetto_time_of_us (self, fields.absolute_us);

  event.phase = fields.type == TYPE_BEGIN ? 'B' : fields.type == TYPE_END ? 'E' : 0;
  if (fields.legacy.length > 0)
    read_legacy (self, &fields, &event);
  if (G_UNLIKELY (fields.has_callstack) && event.phase != 'E')
    read_sample (self, message, find_lane (self, &fields), event.time);
  if (event.phase == 0)
    return;
  if (event.length < 0)
    {
      cg_reader_skip (self->reader, _ ("a slice has a negative length, and was left out"));
      return;
    }
  /* An absent timestamp is 0, like any absent number. */
  if (event.time.clock == CG_PERFETTO_NO_TIME)
    event.time.clock = CG_PERFETTO_CLOCK_BOOT;

  if (fields.name.length > 0)
    event.name = cg_perfetto_string (self, fields.name);
  else if (fields.name_id != 0)
    event.name = cg_perfetto_find_event_name (self, fields.name_id);
  event.lane = find_lane (self, &fields);

  if (self->slices->waiting.len > 0)
    pass_on_waiting (self, FALSE);
  if (self->slices->waiting.len > 0 || !pass_on (self, &event, FALSE))
    cg_vec_push (&self->slices->waiting, event);
}

void
cg_perfetto_read_track_event (CgPerfetto *self, CgText message)
{
  Fields fields = { 0 };

  read_fields (cg_wire_open (message, &self->is_damaged), &fields);
  read_event (self, message, fields);
}

gboolean
cg_perfetto_decode_plain_event (CgText message, CgPerfettoPlainPacket *plain)
{
  gboolean is_damaged = FALSE;
  Fields fields = { 0 };

  read_fields (cg_wire_open (message, &is_damaged), &fields);
  if (is_damaged || fields.type < TYPE_BEGIN || fields.type > TYPE_END || fields.has_delta
      || fields.has_absolute || fields.has_callstack || fields.name.length > 0
      || fields.legacy.length > 0 || fields.name_id > G_MAXUINT32)
    return FALSE;
  plain->kind = fields.type == TYPE_BEGIN ? CG_PERFETTO_PLAIN_BEGIN : CG_PERFETTO_PLAIN_END;
  plain->id = fields.name_id;
  plain->track = fields.track;
  plain->has_track = fields.has_track;
  return TRUE;
}

void
cg_perfetto_read_plain_event (CgPerfetto *self, const CgPerfettoPlainPacket *plain)
{
  read_event (self, (CgText){ NULL, 0 },
              (Fields){ .type = plain->kind == CG_PERFETTO_PLAIN_BEGIN ? TYPE_BEGIN : TYPE_END,
                        .track = plain->track,
                        .name_id = plain->id,
                        .has_track = plain->has_track });
}

gsize
cg_perfetto_continue_streak (CgPerfetto *self, guint64 clock_id, const CgPerfettoPlainPacket *plain,
                             gsize n)
{
  CgTimedStreak streak;
  guint32 lane;

  /* If the packet before did not have to wait, neither do these, which share its clock and lane. */
  if (self->slices->waiting.len > 0)
    return 0;
  n = MIN (n, CG_TIMED_STREAK_SIZE);
  for (streak.len = 0; streak.len < n && plain[streak.len].continues_streak; streak.len++)
    streak.are_begins[streak.len] = plain[streak.len].kind == CG_PERFETTO_PLAIN_BEGIN;
  streak.len = cg_perfetto_recall_event_names (self, plain, streak.len, streak.names);
  cg_perfetto_time_streak (self, clock_id, plain, streak.len, streak.times);
  lane = find_lane (self, &(Fields){ .track = plain->track, .has_track = plain->has_track });
  cg_timed_calls_add_streak (self->slices->calls, cg_perfetto_lane_track (self, lane, FALSE),
                             &streak);
  return streak.len;
}

void
cg_perfetto_start_nesting (CgPerfetto *self)
{
  pass_on_waiting (self, TRUE);
  cg_timed_calls_start_nesting (self->slices->calls);
}

guint
cg_perfetto_finish_slices (CgPerfetto *self)
{
  const CgProfile *profile = self->builder->profile;

  return cg_timed_calls_finish (self->slices->calls, NULL) && profile->calls.len > 0
             ? profile->call_metric
             : CG_NONE;
}
