#include "model/cg-metric.h"

static const struct
{
  const char *name;
  const char *title;
  const char *description;
} shared_metrics[] = {
  { "allocations", N_ ("Allocations"), N_ ("How often memory was asked for.") },
  { "temporary", N_ ("Temporary"),
    N_ ("Allocations that were freed before anything else happened on the heap.") },
  { "allocated", N_ ("Allocated"), N_ ("All bytes ever asked for, freed or not.") },
  { "peak", N_ ("Peak"), N_ ("Memory in use at the moment the heap was largest.") },
  { "leaked", N_ ("Leaked"), N_ ("Memory that was never freed by the end of the recording.") },
  { "leaked_allocations", N_ ("Leaked Allocations"),
    N_ ("Blocks that were never freed by the end of the recording.") },
  { "duration", N_ ("Duration"), N_ ("Time spent in functions, summed over all threads.") },
  { "samples", N_ ("Samples"), N_ ("How often the profiler found the program there.") },
  { "bytes", N_ ("Bytes"), NULL },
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
      if (metric->title == NULL)
        metric->title = _ (shared_metrics[i].title);
      if (metric->description == NULL && shared_metrics[i].description != NULL)
        metric->description = _ (shared_metrics[i].description);
    }
}
