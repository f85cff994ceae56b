/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One thing that a profile measures. */
#pragma once

#include "base/cg-base.h"

#define CG_MAX_METRICS 1024

typedef enum
{
  CG_UNIT_COUNT,
  CG_UNIT_BYTES,
  CG_UNIT_NANOSECONDS,
} CgUnit;

typedef enum
{
  CG_METRIC_FLOW,  /* adds up over time, as samples do */
  CG_METRIC_LEVEL, /* holds at a moment, as the bytes in use do */
} CgMetricKind;

/* What a metric is evidence of, whatever its format calls it. */
typedef enum
{
  CG_ROLE_NONE,
  CG_ROLE_SAMPLE_COUNT,
  CG_ROLE_DURATION, /* time spent in functions, running or not */
  CG_ROLE_CPU_TIME,
  CG_ROLE_WAITING_TIME,
  CG_ROLE_BLOCKED_TIME, /* the part of that in which a thread could not have run */
  CG_ROLE_ALLOCATION_COUNT,
  CG_ROLE_TEMPORARY_COUNT,
  CG_ROLE_ALLOCATED_BYTES,
  CG_ROLE_PEAK_BYTES,
  CG_ROLE_LEAKED_BYTES, /* not freed when the recording ended */
  CG_ROLE_LEAKED_COUNT,
  CG_ROLE_READ_BYTES, /* from blocks of the heap */
  CG_ROLE_WRITTEN_BYTES,
  CG_N_ROLES
} CgMetricRole;

/* The strings belong to whatever holds the metric. */
typedef struct
{
  const char *name;        /* as in JSON and on the command line; never translated */
  const char *title;       /* for people, or NULL where the name will do */
  const char *description; /* one sentence on what it means, or NULL */
  const char *formula;     /* of a derived metric, which has no costs of its own; else NULL */
  CgUnit unit;
  gint64 scale; /* how many of @unit one step of the cost is */
  CgMetricKind kind;
  CgMetricRole role;
} CgMetric;

static inline const char *
cg_metric_get_title (const CgMetric *metric)
{
  return metric->title != NULL ? metric->title : metric->name;
}

/* The name of the unit in JSON. A cost that has to be scaled is a plain count there. */
const char *cg_metric_get_unit_name (const CgMetric *metric);

/* The declaration that most formats use for a role, so that their profiles can be compared. Its
 * name is NULL for a role that has none. */
CgMetric cg_metric_get_standard (CgMetricRole role);

/* A derived metric that is customary for a format. It is offered when the profile has all the
 * metrics in `needs`; other terms of the formula count as 0 where they are missing. */
typedef struct
{
  const char *name;
  const char *title; /* marked with N_() */
  const char *formula;
  const char *needs;
} CgMetricPreset;
