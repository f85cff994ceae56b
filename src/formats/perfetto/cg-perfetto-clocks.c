/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Clock snapshots, the clocks that writers define, and moving times to the trace's clock. */

#include "formats/perfetto/cg-perfetto-private.h"

#define FIRST_PRIVATE_ID 64
#define FIRST_GLOBAL_ID 128

struct _CgPerfettoClocks
{
  /* Clocks from FIRST_GLOBAL_ID on take the numbers that private ones have in the file. */
  CgMap global_numbers;
  CG_VEC (CgPerfettoCustomClock) globals;
  CgMap global_rows;
  CgPerfettoClock trace_clock;
  gboolean has_trace_clock;
  /* What to add to a time on the second clock to get one on the first. */
  gint64 offsets[CG_PERFETTO_N_CLOCKS][CG_PERFETTO_N_CLOCKS];
  guint8 has_offset[CG_PERFETTO_N_CLOCKS][CG_PERFETTO_N_CLOCKS];
};

CgPerfettoClocks *
cg_perfetto_clocks_new (void)
{
  CgPerfettoClocks *clocks = g_new0 (CgPerfettoClocks, 1);

  clocks->trace_clock = CG_PERFETTO_CLOCK_BOOT;
  return clocks;
}

CgPerfettoClocks *
cg_perfetto_clocks_copy (const CgPerfettoClocks *self)
{
  CgPerfettoClocks *copy = g_memdup2 (self, sizeof *self);

  cg_map_unshare (&copy->global_numbers);
  cg_vec_unshare (&copy->globals);
  cg_map_unshare (&copy->global_rows);
  return copy;
}

void
cg_perfetto_clocks_free (CgPerfettoClocks *clocks)
{
  cg_map_clear (&clocks->global_numbers);
  cg_vec_clear (&clocks->globals);
  cg_map_clear (&clocks->global_rows);
  g_free (clocks);
}

static gboolean
is_private (guint64 id)
{
  return id >= FIRST_PRIVATE_ID && id < FIRST_GLOBAL_ID;
}

static CgPerfettoClock
get_shared_clock (CgPerfettoClocks *clocks, guint64 id)
{
  guint32 number = id < FIRST_PRIVATE_ID
                       ? id
                       : cg_map_intern (&clocks->global_numbers, id,
                                        FIRST_PRIVATE_ID + clocks->global_numbers.len);

  return number < CG_PERFETTO_N_CLOCKS ? number : CG_PERFETTO_CLOCK_UNRELATED;
}

static CgPerfettoCustomClock *
find_custom_clock (CgPerfetto *self, guint64 id)
{
  CgPerfettoSequence *sequence = self->sequence;

  if (id < FIRST_PRIVATE_ID)
    return NULL;
  if (!is_private (id))
    {
      guint32 row = cg_map_get (&self->clocks->global_rows, id);

      return row != CG_NONE ? &self->clocks->globals.data[row] : NULL;
    }
  for (gsize i = 0; i < sequence->clocks.len; i++)
    if (sequence->clocks.data[i].id == id)
      return &sequence->clocks.data[i];
  return NULL;
}

/* What a clock of a snapshot shows. The system's clocks count nanoseconds. */
static CgPerfettoTime
get_reading (CgPerfetto *self, const CgWireRecord *record)
{
  guint64 id = record->numbers[1];
  guint64 unit_ns = id >= FIRST_PRIVATE_ID ? MAX (record->numbers[4], 1) : 1;

  return (CgPerfettoTime){ cg_perfetto_advance (self, 0, record->numbers[2], unit_ns),
                           is_private (id) ? CG_PERFETTO_CLOCK_UNRELATED
                                           : get_shared_clock (self->clocks, id) };
}

/* @base is the time of the snapshot. */
static void
set_custom_clock (CgPerfetto *self, const CgWireRecord *record, CgPerfettoTime base)
{
  CgPerfettoCustomClock *known = find_custom_clock (self, record->numbers[1]);
  CgPerfettoCustomClock clock = {
    .id = record->numbers[1],
    .value = record->numbers[2],
    .is_incremental = record->numbers[3] != 0,
    .unit_ns = MAX (record->numbers[4], 1),
    .time = base.clock != CG_PERFETTO_CLOCK_UNRELATED ? base : get_reading (self, record),
  };

  if (known != NULL)
    *known = clock;
  else if (is_private (clock.id))
    cg_vec_push (&self->sequence->clocks, clock);
  else
    {
      cg_map_set (&self->clocks->global_rows, clock.id, self->clocks->globals.len);
      cg_vec_push (&self->clocks->globals, clock);
    }
}

static void
relate_clocks (CgPerfettoClocks *clocks, const CgPerfettoTime *readings, guint n)
{
  for (const CgPerfettoTime *to = readings; to < readings + n; to++)
    for (const CgPerfettoTime *from = readings; from < readings + n; from++)
      if (!clocks->has_offset[to->clock][from->clock])
        {
          clocks->has_offset[to->clock][from->clock] = TRUE;
          clocks->offsets[to->clock][from->clock] = (guint64) to->ns - (guint64) from->ns;
        }
}

void
cg_perfetto_read_snapshot (CgPerfetto *self, CgWire message)
{
  CgPerfettoClocks *clocks = self->clocks;
  CgPerfettoTime readings[CG_PERFETTO_N_CLOCKS], base = { 0, CG_PERFETTO_CLOCK_UNRELATED };
  guint64 trace_clock = cg_wire_find_number (message, 2);
  CgWireRecord record;
  guint n = 0;

  if (trace_clock != 0 && !clocks->has_trace_clock)
    {
      clocks->trace_clock = get_shared_clock (clocks, trace_clock);
      clocks->has_trace_clock = TRUE;
    }

  for (CgWire field = message; n < G_N_ELEMENTS (readings) && cg_wire_next (&field);)
    if (field.key == CG_WIRE_BYTES (1))
      {
        cg_wire_read_record (cg_wire_enter (&field), &record);
        if (is_private (record.numbers[1]))
          continue;
        readings[n] = get_reading (self, &record);
        if (base.clock == CG_PERFETTO_CLOCK_UNRELATED && record.numbers[1] < FIRST_PRIVATE_ID)
          base = readings[n];
        n += readings[n].clock != CG_PERFETTO_CLOCK_UNRELATED;
      }
  relate_clocks (clocks, readings, n);

  for (CgWire field = message; cg_wire_next (&field);)
    if (field.key == CG_WIRE_BYTES (1))
      {
        cg_wire_read_record (cg_wire_enter (&field), &record);
        if (record.numbers[1] >= FIRST_PRIVATE_ID)
          set_custom_clock (self, &record, base);
      }
}

/* @custom is the clock of @clock_id, or NULL if that is one of the system's. */
static inline CgPerfettoTime
read_timestamp (CgPerfetto *self, guint64 clock_id, CgPerfettoCustomClock *custom,
                guint64 timestamp)
{
  if (custom == NULL)
    return (CgPerfettoTime){ timestamp, clock_id != 0 ? clock_id : CG_PERFETTO_CLOCK_BOOT };
  if (!custom->is_incremental)
    return (CgPerfettoTime){ cg_perfetto_advance (self, custom->time.ns, timestamp - custom->value,
                                                  custom->unit_ns),
                             custom->time.clock };
  custom->time.ns = cg_perfetto_advance (self, custom->time.ns, timestamp, custom->unit_ns);
  return custom->time;
}

gboolean
cg_perfetto_set_time (CgPerfetto *self, guint64 clock_id, const guint64 *timestamp)
{
  CgPerfettoCustomClock *custom = find_custom_clock (self, clock_id);

  self->time = (CgPerfettoTime){ 0, CG_PERFETTO_NO_TIME };
  if (custom == NULL && clock_id >= FIRST_PRIVATE_ID)
    return timestamp == NULL;
  if (timestamp != NULL)
    self->time = read_timestamp (self, clock_id, custom, *timestamp);
  else if (custom != NULL && custom->is_incremental)
    self->time = custom->time;
  return TRUE;
}

gboolean
cg_perfetto_clock_is_settled (const CgPerfetto *self, CgPerfettoClock clock)
{
  const CgPerfettoClocks *clocks = self->clocks;

  return clocks->has_trace_clock
         && (clock == clocks->trace_clock || clocks->has_offset[clocks->trace_clock][clock]);
}

gint64
cg_perfetto_convert_time (CgPerfetto *self, CgPerfettoTime time)
{
  return cg_perfetto_advance (self, time.ns,
                              self->clocks->offsets[self->clocks->trace_clock][time.clock], 1);
}

void
cg_perfetto_time_streak (CgPerfetto *self, guint64 clock_id, const CgPerfettoPlainPacket *plain,
                         gsize n, gint64 *times)
{
  CgPerfettoCustomClock *custom = find_custom_clock (self, clock_id);

  for (gsize i = 0; i < n; i++)
    times[i] = cg_perfetto_convert_time (
        self, read_timestamp (self, clock_id, custom, plain[i].timestamp));
}
