/* Stack samples, in the three forms that Perfetto's writers use. */

#include "formats/perfetto/cg-perfetto-private.h"

/* The reasons from 1 to this are failures; the others are choices of the recording. */
#define LAST_SKIP_FAILURE 3

typedef struct
{
  CgPerfettoTime time;
  CgStackId stack;
} Sample;

struct _CgPerfettoSamples
{
  gboolean is_present;
  CG_VEC (Sample) samples; /* they wait for the last clock snapshot */
  CgWireNumbers callstack_ids, deltas;
};

CgPerfettoSamples *
cg_perfetto_samples_new (void)
{
  return g_new0 (CgPerfettoSamples, 1);
}

void
cg_perfetto_samples_free (CgPerfettoSamples *samples)
{
  cg_vec_clear (&samples->samples);
  cg_vec_clear (&samples->callstack_ids);
  cg_vec_clear (&samples->deltas);
  g_free (samples);
}

/* @site is CG_NONE for a sample that has been left out with a warning. */
static void
keep_sample (CgPerfetto *self, CgSiteId site, guint32 pid, guint32 tid, CgPerfettoTime time)
{
  self->samples->is_present = TRUE;
  if (site != CG_NONE)
    cg_vec_push (&self->samples->samples,
                 (Sample){ time, cg_builder_stack (self->builder, site,
                                                   cg_perfetto_thread_track (self, pid, tid)) });
}

void
cg_perfetto_read_perf_sample (CgPerfetto *self, CgWire message)
{
  guint64 pid = 0, tid = 0, callstack_id = 0;
  gboolean has_callstack = FALSE;

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_VARINT (2))
      pid = message.number;
    else if (message.key == CG_WIRE_VARINT (3))
      tid = message.number;
    else if (message.key == CG_WIRE_VARINT (4))
      {
        callstack_id = message.number;
        has_callstack = TRUE;
      }
    else if (message.key == CG_WIRE_VARINT (17) && message.number > 0)
      cg_reader_skip (self->reader, _ ("the kernel lost samples here"));
    else if (message.key == CG_WIRE_VARINT (18) && message.number > 0
             && message.number <= LAST_SKIP_FAILURE)
      cg_reader_skip (self->reader, _ ("the profiler could not take a sample’s stack"));

  if (has_callstack)
    keep_sample (self, cg_perfetto_find_callstack (self, callstack_id, FALSE), pid, tid,
                 self->time);
}

void
cg_perfetto_read_streaming_samples (CgPerfetto *self, CgWire message)
{
  CgWireNumbers *ids = &self->samples->callstack_ids, *deltas = &self->samples->deltas;

  ids->len = deltas->len = 0;
  while (cg_wire_next (&message))
    if (cg_wire_is_numbers (&message, 1))
      cg_wire_append_numbers (&message, ids);
    else if (cg_wire_is_numbers (&message, 2))
      cg_wire_append_numbers (&message, deltas);

  for (gsize i = 0; i < MAX (ids->len, deltas->len) && cg_perfetto_may_continue (self, i + 1); i++)
    {
      CgPerfettoTime time = cg_perfetto_run_on (self, i < deltas->len ? deltas->data[i] : 0);

      if (i < ids->len)
        keep_sample (self, cg_perfetto_find_callstack (self, ids->data[i], FALSE),
                     self->sequence->pid, self->sequence->tid, time);
    }
}

static CgSiteId
read_spelt_out_callstack (CgPerfetto *self, CgWire field)
{
  CgSiteId site = CG_NONE;

  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_BYTES (1))
      {
        CgPerfettoFrame line = cg_perfetto_read_line (self, cg_wire_enter (&field));
        CgSymbol symbol = { cg_perfetto_function (self, line.name, CG_NO_STRING, line.file),
                            line.file, line.line };

        site =
            cg_builder_site (self->builder, site, cg_builder_symbol_frame (self->builder, &symbol));
      }
  if (site == CG_NONE)
    cg_perfetto_warn_of_callstack (self);
  return site;
}

void
cg_perfetto_read_stack_sample (CgPerfetto *self, CgWire message)
{
  CgWire task = cg_wire_open (cg_wire_find_bytes (message, 1), &self->is_damaged);
  CgWire callstack = { 0 };
  CgSiteId site;

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (5) || message.key == CG_WIRE_VARINT (6))
      callstack = message;
  if (callstack.key == 0)
    return;

  site = callstack.key == CG_WIRE_VARINT (6)
             ? cg_perfetto_find_callstack (self, callstack.number, FALSE)
             : read_spelt_out_callstack (self, cg_wire_enter (&callstack));
  keep_sample (self, site, cg_wire_find_number (task, 2), cg_wire_find_number (task, 3),
               self->time);
}

guint
cg_perfetto_finish_samples (CgPerfetto *self)
{
  CgPerfettoSamples *samples = self->samples;
  const gint64 one = 1;
  guint metric;

  if (!samples->is_present)
    return CG_NONE;
  metric = cg_builder_metric (self->builder, "samples", CG_UNIT_COUNT);
  for (gsize i = 0; i < samples->samples.len && cg_perfetto_may_continue (self, i); i++)
    cg_perfetto_add_sample (self, samples->samples.data[i].stack, samples->samples.data[i].time,
                            &metric, &one, 1);
  cg_vec_clear (&samples->samples);
  return metric;
}
