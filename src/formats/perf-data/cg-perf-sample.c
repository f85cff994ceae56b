/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-sample.h"

/* These are newer than the oldest kernel headers that Callgrove builds with. */
#define READ_FIELD_LOST (1 << 4)
#define BRANCH_FIELD_COUNTERS (1 << 19)
#define CONTEXT_USER_DEFERRED ((guint64) -640)

#define FIELDS_BEFORE_ID (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define FIELDS_AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define STAMP_FIELDS                                                                               \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | FIELDS_AFTER_ID | PERF_SAMPLE_IDENTIFIER)
#define READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

static inline guint
count_bits (guint64 bits)
{
  return __builtin_popcountll (bits);
}

static CgPerfCursor
get_last_words (CgPerfCursor body, guint n)
{
  cg_perf_take (&body, cg_perf_cursor_get_rest (&body) - (gsize) n * 8, 1);
  return body;
}

/* The layout of a record depends on its event, so perf sees to it that all events have their id in
 * the same place. The records that perf makes up itself have none, and belong to the first event.
 */
static const CgPerfEvent *
find_event (const CgPerfHeader *header, const CgPerfRecord *record)
{
  const CgPerfEvent *first = header->events->len > 0 ? header->events->pdata[0] : NULL;
  guint64 fields = first != NULL ? first->attributes.sample_fields : 0;
  gboolean has_identifier = (fields & PERF_SAMPLE_IDENTIFIER) != 0;
  CgPerfCursor body = record->body;
  guint64 id;

  if (header->events->len <= 1 || !(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
    return first;
  if (record->type == PERF_RECORD_SAMPLE)
    cg_perf_take (&body, has_identifier ? 0 : count_bits (fields & FIELDS_BEFORE_ID), 8);
  else if (first->attributes.stamps_all_records)
    body = get_last_words (body, has_identifier ? 1 : 1 + count_bits (fields & FIELDS_AFTER_ID));
  else
    return first;
  id = cg_perf_take_u64 (&body);
  return id != 0 ? cg_perf_header_find_event (header, id) : first;
}

/* Takes the fields from the thread to the processor. */
static void
take_stamp (CgPerfStamp *stamp, CgPerfCursor *body, guint64 fields)
{
  if (fields & PERF_SAMPLE_TID)
    {
      stamp->pid = cg_perf_take_u32 (body);
      stamp->tid = cg_perf_take_u32 (body);
    }
  if (fields & PERF_SAMPLE_TIME)
    stamp->time = cg_perf_take_u64 (body);
  cg_perf_take (
      body, count_bits (fields & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)), 8);
  if (fields & PERF_SAMPLE_CPU)
    {
      stamp->processor = cg_perf_take_u32 (body);
      cg_perf_take_u32 (body);
    }
}

static CgPerfStamp
start_stamp (const CgPerfHeader *header, const CgPerfRecord *record)
{
  return (CgPerfStamp){ find_event (header, record), CG_NONE, CG_NONE, CG_NONE, CG_PERF_NO_TIME };
}

CgPerfStamp
cg_perf_stamp_read (const CgPerfHeader *header, const CgPerfRecord *record)
{
  CgPerfStamp stamp = start_stamp (header, record);
  guint64 fields = stamp.event != NULL ? stamp.event->attributes.sample_fields : 0;
  CgPerfCursor body = record->body;

  if (record->type == PERF_RECORD_SAMPLE)
    cg_perf_take (&body, count_bits (fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP)), 8);
  else
    {
      fields &=
          stamp.event != NULL && stamp.event->attributes.stamps_all_records ? STAMP_FIELDS : 0;
      body = get_last_words (body, count_bits (fields));
    }
  take_stamp (&stamp, &body, fields);
  return stamp;
}

static CgPerfCursor
take_counts (CgPerfCursor *body, guint64 fields)
{
  gsize n_words = 1 + count_bits (fields & (PERF_FORMAT_ID | READ_FIELD_LOST));
  guint64 n_counts;

  if (!(fields & PERF_FORMAT_GROUP))
    return cg_perf_take (body, n_words + count_bits (fields & READ_TIMES), 8);
  n_counts = cg_perf_take_u64 (body);
  cg_perf_take (body, count_bits (fields & READ_TIMES), 8);
  return cg_perf_take (body, n_counts, n_words * 8);
}

gboolean
cg_perf_sample_take_count (CgPerfSample *sample, guint64 *id, guint64 *count)
{
  guint64 fields = sample->stamp.event->attributes.read_fields;

  if (sample->counts.at == sample->counts.end || !(fields & PERF_FORMAT_ID))
    return FALSE;
  *count = cg_perf_take_u64 (&sample->counts);
  if (!(fields & PERF_FORMAT_GROUP))
    cg_perf_take (&sample->counts, count_bits (fields & READ_TIMES), 8);
  *id = cg_perf_take_u64 (&sample->counts);
  cg_perf_take_u64_if (&sample->counts, fields & READ_FIELD_LOST);
  return TRUE;
}

static CgPerfCursor
take_branches (CgPerfCursor *body, guint64 fields)
{
  guint64 n = cg_perf_take_u64 (body);
  CgPerfCursor branches;

  cg_perf_take_u64_if (body, fields & PERF_SAMPLE_BRANCH_HW_INDEX);
  branches = cg_perf_take (body, n, 24);
  cg_perf_take (body, fields & BRANCH_FIELD_COUNTERS ? n : 0, 8);
  return branches;
}

/* The room for the stack has a fixed size, and the word after it says how much of it was filled. */
static CgPerfCursor
take_stack (CgPerfCursor *body)
{
  guint64 size = cg_perf_take_u64 (body);
  CgPerfCursor room = cg_perf_take (body, size, 1);
  guint64 n_filled = cg_perf_take_u64_if (body, size);

  return cg_perf_take (&room, MIN (n_filled, size), 1);
}

gboolean
cg_perf_sample_parse (CgPerfSample *sample, const CgPerfHeader *header, const CgPerfRecord *record)
{
  CgPerfCursor body = record->body;
  CgPerfCursor none = cg_perf_take (&body, 0, 1);
  const CgPerfAttributes *attributes;
  guint64 fields;

  *sample = (CgPerfSample){ start_stamp (header, record),
                            cg_perf_record_get_mode (record),
                            .counts = none,
                            .chain = none,
                            .branches = none,
                            .registers = none,
                            .stack = none };
  if (sample->stamp.event == NULL)
    return FALSE;
  attributes = &sample->stamp.event->attributes;
  fields = attributes->sample_fields;

  cg_perf_take_u64_if (&body, fields & PERF_SAMPLE_IDENTIFIER);
  sample->address = cg_perf_take_u64_if (&body, fields & PERF_SAMPLE_IP);
  take_stamp (&sample->stamp, &body, fields);
  sample->period = fields & PERF_SAMPLE_PERIOD ? cg_perf_take_u64 (&body) : attributes->period;
  if (fields & PERF_SAMPLE_READ)
    sample->counts = take_counts (&body, attributes->read_fields);
  if (fields & PERF_SAMPLE_CALLCHAIN)
    sample->chain = cg_perf_take (&body, cg_perf_take_u64 (&body), 8);
  if (fields & PERF_SAMPLE_RAW)
    cg_perf_take (&body, cg_perf_take_u32 (&body), 1);
  if (fields & PERF_SAMPLE_BRANCH_STACK)
    sample->branches = take_branches (&body, attributes->branch_fields);
  sample->register_abi = cg_perf_take_u64_if (&body, fields & PERF_SAMPLE_REGS_USER);
  if (sample->register_abi != PERF_SAMPLE_REGS_ABI_NONE)
    sample->registers = cg_perf_take (&body, count_bits (attributes->registers), 8);
  if (fields & PERF_SAMPLE_STACK_USER)
    sample->stack = take_stack (&body);
  return !body.has_overrun;
}

gboolean
cg_perf_sample_is_deferred (const CgPerfSample *sample, guint64 *cookie)
{
  CgPerfCursor end = get_last_words (sample->chain, 2);
  gboolean is_deferred = cg_perf_take_u64 (&end) == CONTEXT_USER_DEFERRED;

  *cookie = cg_perf_take_u64 (&end);
  return is_deferred;
}
