/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-order.h"

static gsize
measure (const CgPerfRecord *record)
{
  return sizeof *record + cg_perf_cursor_get_rest (&record->body);
}

static CgPerfRecord *
copy_record (const CgPerfRecord *record)
{
  gsize size = cg_perf_cursor_get_rest (&record->body);
  CgPerfRecord *copy = g_malloc (measure (record));

  *copy = (CgPerfRecord){ record->type, record->misc,
                          cg_perf_cursor (memcpy (copy + 1, record->body.at, size), size,
                                          record->body.is_big_endian) };
  return copy;
}

static int
compare_times (gconstpointer a, gconstpointer b, gpointer unused)
{
  return CG_COMPARE (((const CgPerfHeldRecord *) a)->time, ((const CgPerfHeldRecord *) b)->time);
}

/* Delivers the oldest records, up to @time and no more than @max_records. The sort is stable. */
static void
release (CgPerfOrder *self, guint64 time, gsize max_records)
{
  gsize n = 0;

  if (self->held.len == 0)
    return;
  g_qsort_with_data (self->held.data, self->held.len, sizeof *self->held.data, compare_times, NULL);
  for (; n < MIN (self->held.len, max_records) && self->held.data[n].time <= time; n++)
    {
      self->size -= measure (self->held.data[n].record);
      self->deliver (self->data, self->held.data[n].record);
    }
  self->held.len -= n;
  memmove (self->held.data, self->held.data + n, self->held.len * sizeof *self->held.data);
}

void
cg_perf_order_add (CgPerfOrder *self, const CgPerfRecord *record, guint64 time)
{
  if (time == 0)
    {
      self->deliver (self->data, copy_record (record));
      return;
    }
  self->is_upset |=
      time < (record->type == PERF_RECORD_SAMPLE ? self->flushed_change_time : self->flushed_time);
  cg_vec_push (&self->held, (CgPerfHeldRecord){ time, copy_record (record) });
  self->size += measure (record);
  self->latest_time = MAX (self->latest_time, time);
  if (self->size > self->max_size)
    release (self, G_MAXUINT64, self->held.len / 2);
}

void
cg_perf_order_end_round (CgPerfOrder *self)
{
  release (self, self->latest_time_of_last_round, G_MAXSIZE);
  self->latest_time_of_last_round = self->latest_time;
}

void
cg_perf_order_flush (CgPerfOrder *self)
{
  self->flushed_time = self->latest_time;
  for (gsize i = 0; i < self->held.len; i++)
    if (self->held.data[i].record->type != PERF_RECORD_SAMPLE)
      self->flushed_change_time = MAX (self->flushed_change_time, self->held.data[i].time);
  release (self, G_MAXUINT64, G_MAXSIZE);
}

void
cg_perf_order_clear (CgPerfOrder *self)
{
  for (gsize i = 0; i < self->held.len; i++)
    g_free (self->held.data[i].record);
  cg_vec_clear (&self->held);
}
