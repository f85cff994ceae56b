/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf-data/cg-perf-truncation.h"

/* A few stacks are truncated in nearly every recording. From this percentage on, the inclusive
 * costs of outer functions are low enough to mislead. */
#define MISLEADING_PERCENTAGE 5

static char *
explain (CgPerfChainEnd end, double percentage)
{
  switch (end)
    {
    case CG_PERF_CHAIN_BEYOND_COPY:
      return g_strdup_printf (_ ("%.1f%% of the stacks lack their outer callers, since perf copied "
                                 "too little of them; “--call-graph dwarf,65528” copies more"),
                              percentage);
    case CG_PERF_CHAIN_AT_LIMIT:
      return g_strdup_printf (
          _ ("%.1f%% of the stacks lack their outer callers, since the kernel stopped at its "
             "limit; “sysctl kernel.perf_event_max_stack=1024” raises that"),
          percentage);
    default:
      return g_strdup_printf (
          _ ("%.1f%% of the stacks end in code that could not be unwound; that takes the binary "
             "that ran, for x86-64 or arm64, with its unwind tables"),
          percentage);
    }
}

void
cg_perf_report_truncation (CgReader *reader, const guint64 *counts)
{
  guint64 total = 0;

  for (CgPerfChainEnd end = 0; end < CG_PERF_N_CHAIN_ENDS; end++)
    total += counts[end];
  for (CgPerfChainEnd end = CG_PERF_CHAIN_WHOLE + 1; end < CG_PERF_N_CHAIN_ENDS; end++)
    {
      double percentage = counts[end] > 0 ? 100.0 * counts[end] / total : 0;
      g_autofree char *text = explain (end, percentage);

      /* Code that cannot be unwound is often the outermost there is, such as a hand-written entry.
       */
      if (percentage >= MISLEADING_PERCENTAGE && end != CG_PERF_CHAIN_NO_RULE)
        cg_reader_warn (reader, "%s", text);
      else if (percentage >= 0.05)
        cg_builder_add_fact (reader->builder, _ ("Truncated stacks"), text);
    }
}
