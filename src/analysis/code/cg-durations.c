/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/code/cg-durations.h"

#include "analysis/aggregate/cg-call-tree.h"
#include "analysis/aggregate/cg-call-walk.h"

#include <math.h>

typedef struct
{
  const CgCallTree *call_tree;
  CgFunctionId function;
  CgNumbers durations;
} Collector;

static void
collect (const CgShownCall *call, gpointer data)
{
  Collector *self = data;

  if (self->call_tree->functions[call->node] == self->function)
    cg_vec_push (&self->durations, call->duration);
}

static void
fill_bins (CgDurations *result, CgSide side, const CgNumbers *durations)
{
  double start = log1p ((double) result->least);
  double width = (log1p ((double) result->most) - start) / CG_DURATION_BINS;

  for (gsize i = 0; i < durations->len; i++)
    {
      double bin = width > 0 ? (log1p ((double) durations->data[i]) - start) / width : 0;

      result->shares[side][(guint) CLAMP (bin, 0, CG_DURATION_BINS - 1)] += 1.0 / durations->len;
    }
}

CgDurations
cg_durations_measure (const CgAggregate *aggregate, CgFunctionId function,
                      GCancellable *cancellable)
{
  Collector collectors[2] = { { aggregate->call_tree, function },
                              { aggregate->call_tree, function } };
  CgDurations result = { .least = G_MAXINT64 };

  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      CgNumbers *durations = &collectors[side].durations;

      cg_call_walk (aggregate, side, aggregate->call_tree, collect, &collectors[side], cancellable);
      if (durations->len == 0 || g_cancellable_is_cancelled (cancellable))
        continue;
      qsort (durations->data, durations->len, sizeof (gint64), cg_compare_numbers);
      result.n_calls[side] = durations->len;
      result.medians[side] = durations->data[(durations->len - 1) / 2];
      result.slow_ends[side] = durations->data[(durations->len * 95 + 99) / 100 - 1];
      result.least = MIN (result.least, durations->data[0]);
      result.most = MAX (result.most, cg_vec_last (durations));
    }
  for (CgSide side = CG_AFTER; side <= CG_BEFORE; side++)
    {
      if (result.n_calls[side] > 0)
        fill_bins (&result, side, &collectors[side].durations);
      cg_vec_clear (&collectors[side].durations);
    }
  return result;
}
