/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-metric.h"

static const struct
{
  const char *name;
  CgMetricRole role;
  CgMetricKind kind;
  const char *title;
  const char *description;
} shared_metrics[] = {
  { "allocations", CG_ROLE_ALLOCATION_COUNT, CG_METRIC_FLOW, N_ ("Allocations"),
    N_ ("How often memory was asked for.") },
  { "temporary", CG_ROLE_TEMPORARY_COUNT, CG_METRIC_FLOW, N_ ("Temporary"),
    N_ ("Allocations that were freed before anything else happened on the heap.") },
  { "allocated", CG_ROLE_ALLOCATED_BYTES, CG_METRIC_FLOW, N_ ("Allocated"),
    N_ ("All bytes ever asked for, freed or not.") },
  { "peak", CG_ROLE_PEAK_BYTES, CG_METRIC_LEVEL, N_ ("Peak"),
    N_ ("Memory in use at the moment the heap was largest.") },
  { "leaked", CG_ROLE_LEAKED_BYTES, CG_METRIC_LEVEL, N_ ("Leaked"),
    N_ ("Memory that was never freed by the end of the recording.") },
  { "leaked_allocations", CG_ROLE_LEAKED_COUNT, CG_METRIC_LEVEL, N_ ("Leaked Allocations"),
    N_ ("Blocks that were never freed by the end of the recording.") },
  { "duration", CG_ROLE_DURATION, CG_METRIC_FLOW, N_ ("Duration"),
    N_ ("Time spent in functions, summed over all threads.") },
  { "samples", CG_ROLE_SAMPLE_COUNT, CG_METRIC_FLOW, N_ ("Samples"),
    N_ ("How often the profiler found the program there.") },
  { "bytes", CG_ROLE_NONE, CG_METRIC_FLOW, N_ ("Bytes"), NULL },
};

const char *
cg_metric_get_unit_name (const CgMetric *metric)
{
  static const char *const names[] = { "count", "bytes", "nanoseconds" };

  return names[metric->scale == 1 ? metric->unit : CG_UNIT_COUNT];
}

void
cg_metric_describe (CgMetric *metric)
{
  for (guint i = 0; i < G_N_ELEMENTS (shared_metrics); i++)
    {
      if (!g_str_equal (metric->name, shared_metrics[i].name))
        continue;
      metric->role = shared_metrics[i].role;
      metric->kind = shared_metrics[i].kind;
      if (metric->title == NULL)
        metric->title = _ (shared_metrics[i].title);
      if (metric->description == NULL && shared_metrics[i].description != NULL)
        metric->description = _ (shared_metrics[i].description);
    }
}
