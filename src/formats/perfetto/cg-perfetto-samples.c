/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stack samples, in the four forms that Perfetto's writers use. */

#include "formats/perfetto/cg-perfetto-private.h"

/* The reasons from 1 to this are failures; the others are choices of the recording. */
#define LAST_SKIP_FAILURE 3

#define EVENT_PREFIX "samples:"
#define PREFETCH_DISTANCE 12

/* What made a sampler take its samples. */
typedef struct
{
  CgStringId metric_name;
  guint metric;
  gboolean is_tracepoint;
  gboolean has_samples;
} Event;

typedef struct
{
  CgPerfettoTime time;
  CgSiteId site;
  CgTrackId track;
  guint32 event; /* CG_NONE in the forms that have none */
} Sample;

/* The sample of a track event, whose lane may still be described. */
typedef struct
{
  CgPerfettoTime time;
  CgSiteId site;
  guint32 lane;
} LaneSample;

/* A PerfSample message. */
typedef struct
{
  guint64 callstack_id, n_lost_in_kernel;
  guint32 pid, tid;
  gboolean has_callstack, has_failed, stops_early;
} PerfSample;

struct _CgPerfettoSamples
{
  gboolean is_present;
  CG_VEC (Sample) samples; /* they wait for the last clock snapshot */
  CG_VEC (LaneSample) lane_samples;
  CG_VEC (Event) events;
  CgMap event_rows; /* by the metric's name */
  guint64 n_lost_in_kernel, n_without_stack;
  CgWireNumbers callstack_ids, deltas;
};

CgPerfettoSamples *
cg_perfetto_samples_new (void)
{
  return g_new0 (CgPerfettoSamples, 1);
}

CgPerfettoSamples *
cg_perfetto_samples_copy (const CgPerfettoSamples *self)
{
  CgPerfettoSamples *copy = g_memdup2 (self, sizeof *self);

  cg_vec_unshare (&copy->samples);
  cg_vec_unshare (&copy->lane_samples);
  cg_vec_unshare (&copy->events);
  cg_map_unshare (&copy->event_rows);
  cg_vec_unshare (&copy->callstack_ids);
  cg_vec_unshare (&copy->deltas);
  return copy;
}

void
cg_perfetto_samples_free (CgPerfettoSamples *samples)
{
  cg_vec_clear (&samples->samples);
  cg_vec_clear (&samples->lane_samples);
  cg_vec_clear (&samples->events);
  cg_map_clear (&samples->event_rows);
  cg_vec_clear (&samples->callstack_ids);
  cg_vec_clear (&samples->deltas);
  g_free (samples);
}

static char *
name_event_metric (CgText name, guint64 counter)
{
  static const char *const counters[] = {
    [1] = "cpu-clock",        [2] = "page-faults", [3] = "task-clock",
    [4] = "context-switches", [10] = "cycles",     [11] = "instructions",
  };

  if (name.length > 0)
    return g_strdup_printf (EVENT_PREFIX "%.*s", CG_TEXT_ARGS (name));
  if (counter < G_N_ELEMENTS (counters) && counters[counter] != NULL)
    return g_strconcat (EVENT_PREFIX, counters[counter], NULL);
  return g_strdup_printf (EVENT_PREFIX "counter-%" G_GUINT64_FORMAT, counter);
}

guint32
cg_perfetto_read_sampled_event (CgPerfetto *self, CgWire message)
{
  CgPerfettoSamples *samples = self->samples;
  CgText name = cg_wire_find_bytes (message, 10);
  CgText tracepoint = cg_wire_find_bytes (message, 3);
  Event event = { .metric = CG_NONE, .is_tracepoint = tracepoint.data != NULL };
  g_autofree char *metric_name = NULL;
  guint32 row;

  if (name.length == 0)
    name = cg_wire_find_bytes (cg_wire_open (tracepoint, &self->is_damaged), 1);
  metric_name = name_event_metric (name, cg_wire_find_number (message, 4));
  event.metric_name = cg_builder_string (self->builder, metric_name, -1);
  row = cg_map_intern (&samples->event_rows, event.metric_name, samples->events.len);
  if (row == samples->events.len)
    cg_vec_push (&samples->events, event);
  return row;
}

/* @site is CG_NONE for a sample that has been left out with a warning. */
static void
keep_sample (CgPerfetto *self, CgSiteId site, guint32 pid, guint32 tid, CgPerfettoTime time,
             guint32 event)
{
  self->samples->is_present = TRUE;
  if (site == CG_NONE)
    return;
  cg_vec_push (&self->samples->samples,
               (Sample){ time, site, cg_perfetto_thread_track (self, pid, tid), event });
  if (event != CG_NONE)
    self->samples->events.data[event].has_samples = TRUE;
}

static inline __attribute__ ((always_inline)) PerfSample
decode_perf_sample (CgWire field)
{
  PerfSample sample = { 0 };

  while (cg_wire_next (&field))
    if (field.key == CG_WIRE_VARINT (2))
      sample.pid = field.number;
    else if (field.key == CG_WIRE_VARINT (3))
      sample.tid = field.number;
    else if (field.key == CG_WIRE_VARINT (4))
      {
        sample.callstack_id = field.number;
        sample.has_callstack = TRUE;
      }
    else if (field.key == CG_WIRE_VARINT (17))
      sample.n_lost_in_kernel = field.number;
    else if (field.key == CG_WIRE_VARINT (18))
      sample.has_failed = field.number > 0 && field.number <= LAST_SKIP_FAILURE;
    else if (field.key == CG_WIRE_BYTES (19))
      sample.stops_early |= cg_wire_find_number (cg_wire_enter (&field), 1) > 0;
  return sample;
}

static void
keep_perf_sample (CgPerfetto *self, guint64 callstack_id, guint32 pid, guint32 tid)
{
  CgPerfettoSequence *sequence = self->sequence;

  /* An absent message is an empty one. */
  if (sequence->default_event == CG_NONE)
    sequence->default_event =
        cg_perfetto_read_sampled_event (self, cg_wire_open (cg_text_of (""), &self->is_damaged));
  keep_sample (self, cg_perfetto_find_callstack (self, callstack_id, FALSE), pid, tid, self->time,
               sequence->default_event);
}

void
cg_perfetto_read_perf_sample (CgPerfetto *self, CgWire message)
{
  CgPerfettoSamples *samples = self->samples;
  PerfSample sample = decode_perf_sample (message);

  samples->n_lost_in_kernel +=
      MIN (sample.n_lost_in_kernel, G_MAXUINT64 - samples->n_lost_in_kernel);
  samples->n_without_stack += sample.has_failed;
  if (sample.stops_early)
    cg_reader_warn_of_loss (self->reader, 0,
                            _ ("the profiler stopped early at its limit of memory or processor "
                               "time, so later samples were lost"));
  if (sample.has_callstack)
    keep_perf_sample (self, sample.callstack_id, sample.pid, sample.tid);
}

gboolean
cg_perfetto_decode_plain_sample (CgText message, CgPerfettoPlainPacket *plain)
{
  gboolean is_damaged = FALSE;
  PerfSample sample = decode_perf_sample (cg_wire_open (message, &is_damaged));

  if (is_damaged || !sample.has_callstack || sample.callstack_id > G_MAXUINT32
      || sample.n_lost_in_kernel > 0 || sample.has_failed || sample.stops_early)
    return FALSE;
  plain->kind = CG_PERFETTO_PLAIN_SAMPLE;
  plain->id = sample.callstack_id;
  plain->pid = sample.pid;
  plain->tid = sample.tid;
  return TRUE;
}

void
cg_perfetto_read_plain_sample (CgPerfetto *self, const CgPerfettoPlainPacket *plain)
{
  keep_perf_sample (self, plain->id, plain->pid, plain->tid);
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
                     self->sequence->pid, self->sequence->tid, time, CG_NONE);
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

/* @field holds either the id of a callstack or its lines. */
static CgSiteId
read_callstack (CgPerfetto *self, const CgWire *field)
{
  return (field->key & 7) == CG_WIRE_TYPE_VARINT
             ? cg_perfetto_find_callstack (self, field->number, FALSE)
             : read_spelt_out_callstack (self, cg_wire_enter (field));
}

void
cg_perfetto_read_stack_sample (CgPerfetto *self, CgWire message)
{
  CgWire task = { 0 }, callstack = { 0 };
  guint32 pid = 0, tid = 0;

  while (cg_wire_next (&message))
    if (message.key == CG_WIRE_BYTES (1) || message.key == CG_WIRE_VARINT (2))
      task = message;
    else if (message.key == CG_WIRE_BYTES (5) || message.key == CG_WIRE_VARINT (6))
      callstack = message;
  if (callstack.key == 0)
    return;

  if (task.key == CG_WIRE_VARINT (2))
    cg_perfetto_find_task (self, task.number, &pid, &tid);
  else if (task.key != 0)
    {
      pid = cg_wire_find_number (cg_wire_enter (&task), 2);
      tid = cg_wire_find_number (cg_wire_enter (&task), 3);
    }
  keep_sample (self, read_callstack (self, &callstack), pid, tid, self->time, CG_NONE);
}

void
cg_perfetto_read_lane_sample (CgPerfetto *self, const CgWire *callstack, guint32 lane,
                              CgPerfettoTime time)
{
  CgSiteId site = read_callstack (self, callstack);

  self->samples->is_present = TRUE;
  if (site != CG_NONE)
    cg_vec_push (&self->samples->lane_samples, (LaneSample){ time, site, lane });
}

static void
warn_of_lost_samples (CgPerfetto *self)
{
  unsigned long long n_lost = self->samples->n_lost_in_kernel;
  unsigned long long n_failed = self->samples->n_without_stack;

  if (n_lost > 0)
    cg_reader_warn_of_loss (self->reader, n_lost,
                            g_dngettext (GETTEXT_PACKAGE, "the kernel lost %llu sample",
                                         "the kernel lost %llu samples", n_lost),
                            n_lost);
  if (n_failed > 0)
    cg_reader_warn_of_loss (
        self->reader, n_failed,
        g_dngettext (
            GETTEXT_PACKAGE, "%llu sample was lost, as the profiler could not take its stack",
            "%llu samples were lost, as the profiler could not take their stacks", n_failed),
        n_failed);
}

static void
add_event_metric (CgPerfetto *self, Event *event)
{
  const char *name = cg_perfetto_spell (self, event->metric_name);
  g_autofree char *title = g_strdup_printf (_ ("Samples of %s"), name + strlen (EVENT_PREFIX));

  event->metric =
      cg_builder_metric (self->builder, &(CgMetric){ name, title, .role = CG_ROLE_SAMPLE_COUNT });
}

/* The sum of different events means little, so where there are several, each gets a metric. Returns
 * the one to show first, or CG_NONE if none was added. */
static guint
add_event_metrics (CgPerfetto *self)
{
  CgPerfettoSamples *samples = self->samples;
  const Event *preferred = NULL;
  gsize n_used = 0;

  for (gsize i = 0; i < samples->events.len; i++)
    n_used += samples->events.data[i].has_samples;
  for (gsize i = 0; i < samples->events.len && n_used > 1 && cg_perfetto_may_continue (self, i);
       i++)
    {
      Event *event = &samples->events.data[i];

      if (!event->has_samples)
        continue;
      add_event_metric (self, event);
      if (preferred == NULL || (preferred->is_tracepoint && !event->is_tracepoint))
        preferred = event;
    }
  return preferred != NULL ? preferred->metric : CG_NONE;
}

guint
cg_perfetto_finish_samples (CgPerfetto *self)
{
  static const gint64 ones[] = { 1, 1 };
  CgPerfettoSamples *samples = self->samples;
  guint total, preferred;

  warn_of_lost_samples (self);
  if (!samples->is_present)
    return CG_NONE;
  total = cg_builder_standard_metric (self->builder, CG_ROLE_SAMPLE_COUNT);
  preferred = add_event_metrics (self);

  for (gsize i = 0; i < samples->samples.len && cg_perfetto_may_continue (self, i); i++)
    {
      const Sample *sample = &samples->samples.data[i];
      guint own = sample->event != CG_NONE ? samples->events.data[sample->event].metric : CG_NONE;
      const guint metrics[] = { total, own };

      if (i + PREFETCH_DISTANCE < samples->samples.len)
        cg_builder_expect_stack (self->builder, sample[PREFETCH_DISTANCE].site,
                                 sample[PREFETCH_DISTANCE].track);
      cg_perfetto_add_sample (self, cg_builder_stack (self->builder, sample->site, sample->track),
                              sample->time, metrics, ones, own != CG_NONE ? 2 : 1);
    }
  for (gsize i = 0; i < samples->lane_samples.len && cg_perfetto_may_continue (self, i); i++)
    {
      const LaneSample *sample = &samples->lane_samples.data[i];
      CgTrackId track = cg_perfetto_lane_track (self, sample->lane, TRUE);

      cg_perfetto_add_sample (self, cg_builder_stack (self->builder, sample->site, track),
                              sample->time, &total, ones, 1);
    }
  cg_vec_clear (&samples->samples);
  cg_vec_clear (&samples->lane_samples);
  return preferred != CG_NONE ? preferred : total;
}
