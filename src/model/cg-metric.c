/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-metric.h"

static const CgMetric standard_metrics[CG_N_ROLES] = {
  [CG_ROLE_SAMPLE_COUNT] = { "samples", N_ ("Samples"),
                             N_ ("How often the profiler found the program there.") },
  [CG_ROLE_DURATION] = { "duration", N_ ("Duration"),
                         N_ ("Time spent in functions, summed over all threads."),
                         .unit = CG_UNIT_NANOSECONDS },
  [CG_ROLE_ALLOCATION_COUNT] = { "allocations", N_ ("Allocations"),
                                 N_ ("How often memory was asked for.") },
  [CG_ROLE_TEMPORARY_COUNT] = { "temporary", N_ ("Temporary"),
                                N_ ("Allocations that were freed before anything else happened on "
                                    "the heap.") },
  [CG_ROLE_ALLOCATED_BYTES] = { "allocated", N_ ("Allocated"),
                                N_ ("All bytes ever asked for, freed or not."),
                                .unit = CG_UNIT_BYTES },
  [CG_ROLE_PEAK_BYTES] = { "peak", N_ ("Peak"),
                           N_ ("Memory in use at the moment the heap was largest."),
                           .unit = CG_UNIT_BYTES, .kind = CG_METRIC_LEVEL },
  [CG_ROLE_LEAKED_BYTES] = { "leaked", N_ ("Leaked"),
                             N_ ("Memory that was never freed by the end of the recording."),
                             .unit = CG_UNIT_BYTES, .kind = CG_METRIC_LEVEL },
  [CG_ROLE_LEAKED_COUNT] = { "leaked_allocations", N_ ("Leaked Allocations"),
                             N_ ("Blocks that were never freed by the end of the recording."),
                             .kind = CG_METRIC_LEVEL },
  [CG_ROLE_READ_BYTES] = { "read", N_ ("Bytes Read"),
                           N_ ("All bytes that were read from the blocks."),
                           .unit = CG_UNIT_BYTES },
  [CG_ROLE_WRITTEN_BYTES] = { "written", N_ ("Bytes Written"),
                              N_ ("All bytes that were written to the blocks."),
                              .unit = CG_UNIT_BYTES },
};

CgMetric
cg_metric_get_standard (CgMetricRole role)
{
  CgMetric metric = standard_metrics[role];

  metric.role = role;
  metric.scale = 1;
  if (metric.name != NULL)
    {
      metric.title = _ (metric.title);
      metric.description = _ (metric.description);
    }
  return metric;
}

const char *
cg_metric_get_unit_name (const CgMetric *metric)
{
  static const char *const names[] = { "count", "bytes", "nanoseconds" };

  return names[metric->scale == 1 ? metric->unit : CG_UNIT_COUNT];
}
