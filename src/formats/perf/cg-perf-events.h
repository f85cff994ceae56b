/* SPDX-License-Identifier: GPL-3.0-or-later */

/* perf's events as metrics. */
#pragma once

#include "formats/common/cg-reader.h"

/* The metric that sums the periods of @event, which is added if it is new. The first event that has
 * periods becomes the default metric, in place of the profile's first. */
guint cg_perf_events_get_metric (CgBuilder *builder, CgText event, gboolean has_period);

/* A processor with two kinds of core counts an event apart on each: "cpu_atom/cycles/P" and
 * "cpu_core/cycles/P". Once all samples are in, this adds a metric for the whole, "cycles". */
void cg_perf_events_sum_core_kinds (CgBuilder *builder);
