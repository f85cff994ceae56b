/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-costs.h"

#include "formats/perf/cg-perf-events.h"

void
cg_perf_costs_init (CgPerfCosts *self, CgReader *reader, const CgPerfHeader *header)
{
  *self = (CgPerfCosts){ reader, header,
                         cg_builder_standard_metric (reader->builder, CG_ROLE_SAMPLE_COUNT) };
}

void
cg_perf_costs_clear (CgPerfCosts *self)
{
  cg_vec_clear (&self->metrics);
  cg_map_clear (&self->counters);
  cg_vec_clear (&self->counts);
  cg_vec_clear (&self->latest);
}

/* A period of 0 is one that was not recorded, so that the event's metric can only count its
 * samples. */
static void
push_cost (CgPerfCosts *self, const CgPerfEvent *event, guint64 period)
{
  CgBuilder *builder = self->reader->builder;
  gboolean has_period = period != 0 || (event->attributes.sample_fields & PERF_SAMPLE_PERIOD);

  cg_vec_extend (&self->metrics, event->index + 1, 0xff);
  if (self->metrics.data[event->index] == CG_NONE)
    self->metrics.data[event->index] = cg_perf_events_get_metric (
        builder, (CgText){ event->name, strlen (event->name) }, has_period);
  cg_builder_note_overflow (builder, period > G_MAXINT64);
  cg_vec_push (&self->latest,
               (CgPerfCost){ self->metrics.data[event->index], has_period ? (gint64) period : 1 });
}

/* A count is the total so far, so the sample's share is what has been added since the last one. */
static void
push_count (CgPerfCosts *self, guint64 id, guint64 count, guint32 tid)
{
  const CgPerfEvent *event = cg_perf_header_find_event (self->header, id);
  guint32 index;

  if (event == NULL)
    {
      cg_reader_skip (self->reader,
                      _ ("a sample that is damaged or of no known event was skipped"));
      return;
    }
  index = cg_map_intern (
      &self->counters,
      cg_pair (cg_map_get (&self->header->counters, id), event->attributes.is_inherited ? tid : 0),
      self->counts.len);
  cg_vec_extend (&self->counts, index + 1, 0);
  if (count > (guint64) self->counts.data[index])
    push_cost (self, event, count - self->counts.data[index]);
  self->counts.data[index] = (gint64) count;
}

void
cg_perf_costs_weigh (CgPerfCosts *self, CgPerfSample sample)
{
  gboolean has_counts = FALSE;
  guint64 id, count;

  self->latest.len = 0;
  for (; cg_perf_sample_take_count (&sample, &id, &count); has_counts = TRUE)
    push_count (self, id, count, sample.stamp.tid);
  if (!has_counts)
    push_cost (self, sample.stamp.event, sample.period);
}

void
cg_perf_costs_add (CgPerfCosts *self, const CgPerfStamp *stamp, CgStackId stack, CgPerfCost cost)
{
  CgBuilder *builder = self->reader->builder;
  gboolean has_own_metric = cost.metric != self->samples_metric;
  guint32 sample;

  /* `perf record --off-cpu` stamps its sums with times at the very end of the clock. */
  if (stamp->time > G_MAXINT64)
    {
      cg_builder_add_cost (builder, stack, self->samples_metric, 1);
      if (has_own_metric)
        cg_builder_add_cost (builder, stack, cost.metric, cost.value);
      return;
    }
  sample = cg_builder_append_sample (builder, stack, (gint64) stamp->time);
  cg_builder_add_sample_cost (builder, sample, self->samples_metric, 1);
  if (has_own_metric)
    cg_builder_add_sample_cost (builder, sample, cost.metric, cost.value);
  if (stamp->processor != CG_NONE)
    cg_builder_set_sample_processor (builder, sample, stamp->processor);
}

void
cg_perf_costs_finish (CgPerfCosts *self)
{
  for (gsize i = self->metrics.len; i-- > 0;)
    if (self->metrics.data[i] != CG_NONE)
      cg_builder_set_default_metric (self->reader->builder, self->metrics.data[i]);
  cg_perf_events_sum_core_kinds (self->reader->builder);
}
