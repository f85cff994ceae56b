/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/aggregate/cg-series.h"

#include "model/cg-units.h"

typedef struct
{
  const guint32 *keys;
  gsize n_keys;
  CgRange span;
  gboolean is_level;
  gboolean is_bytes;
  double *weights; /* One more than there are keys takes what has none. */
  GCancellable *cancellable;
} Scale;

static void
add_weight (const Scale *self, CgStackId stack, double weight)
{
  self->weights[MIN (self->keys[stack], self->n_keys)] += weight;
}

static void
weigh_heap (const Scale *self, const CgHeap *heap)
{
  g_autofree double *live = cg_bulk_new0 (double, self->n_keys + 1);
  gsize first, end;

  cg_heap_find_ticks (heap, self->span.from, self->span.until, &first, &end);
  first -= first > 0;
  for (gsize tick = self->is_level ? 0 : first;
       tick < end && !g_cancellable_is_cancelled (self->cancellable); tick++)
    {
      CgHeapCursor cursor = cg_heap_get_entries (heap, tick, tick + 1);
      CgHeapEntry entry;

      while (cg_heap_next_entry (&cursor, &entry))
        {
          const CgHeapKind *kind = &heap->kinds.data[entry.kind];
          gsize key = MIN (self->keys[kind->stack], self->n_keys);
          double at_rise = live[key] + (double) entry.net_at_rise * kind->size;

          live[key] += ((double) entry.allocations - entry.frees) * kind->size;
          if (!self->is_level)
            self->weights[key] += entry.allocations * (self->is_bytes ? (double) kind->size : 1);
          else if (tick >= first)
            self->weights[key] = MAX (self->weights[key], MAX (at_rise, live[key]));
        }
    }
  /* A key that holds its memory throughout the span has no entry in it. */
  for (gsize key = 0; key < self->n_keys && self->is_level; key++)
    self->weights[key] = MAX (self->weights[key], live[key]);
}

static void
weigh_samples (const Scale *self, const CgProfile *profile, CgNumbers costs, double factor)
{
  for (gsize i = 0; i < costs.len; i++)
    {
      CgSample sample = profile->samples.data[i];

      if (sample.time <= self->span.until
          && (self->is_level
              || sample.time + cg_profile_get_sample_length (profile, i) >= self->span.from))
        add_weight (self, sample.stack, factor * MAX (costs.data[i], 0));
    }
}

double *
cg_series_weigh (const CgAggregate *aggregate, CgSide side, guint metric, CgRange span,
                 const guint32 *keys, gsize n_keys, GCancellable *cancellable)
{
  const CgAggregateSide *side_data = &aggregate->sides[side];
  const CgProfile *profile = side_data->profile;
  const CgCall *calls = profile->calls.data;
  Scale self = { keys,
                 n_keys,
                 span,
                 cg_series_is_level (&aggregate->metrics, metric),
                 cg_aggregate_get_metric (aggregate, metric)->unit == CG_UNIT_BYTES,
                 cg_bulk_new0 (double, n_keys + 1),
                 cancellable };

  for (guint i = 0; i < side_data->heaps->len; i++)
    weigh_heap (&self, side_data->heaps->pdata[i]);
  for (const CgTerm *term = cg_metrics_get_terms (&aggregate->metrics, metric); term->weight != 0;
       term++)
    weigh_samples (&self, profile,
                   cg_costs_get_column (&profile->sample_costs, side_data->columns[term->real]),
                   (double) cg_magnitude (term->weight));
  for (gsize i = 0; i < profile->calls.len; i++)
    if (calls[i].depth == 0 || keys[calls[i - 1].stack] == CG_NONE)
      add_weight (&self, calls[i].stack,
                  MAX (MIN (calls[i].end, span.until) - MAX (calls[i].start, span.from), 0));
  for (gsize i = 0; i < profile->snapshot_shares.len; i++)
    add_weight (&self, profile->snapshot_shares.data[i].stack,
                profile->snapshot_shares.data[i].bytes);
  return self.weights;
}

guint32
cg_series_take_largest (double *weights, gsize n)
{
  guint32 largest = CG_NONE;

  for (guint32 i = 0; i < n; i++)
    if (weights[i] > (largest != CG_NONE ? weights[largest] : 0))
      largest = i;
  if (largest != CG_NONE)
    weights[largest] = 0;
  return largest;
}
