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

/* The strings belong to whatever holds the metric. */
typedef struct
{
  const char *name;        /* as in JSON and on the command line; never translated */
  const char *title;       /* for people, or NULL where the name will do */
  const char *description; /* one sentence on what it means, or NULL */
  const char *formula;     /* of a derived metric, which has no costs of its own; else NULL */
  CgUnit unit;
  gint64 scale; /* for display only: how many of @unit one step of the cost is */
} CgMetric;

static inline const char *
cg_metric_get_title (const CgMetric *metric)
{
  return metric->title != NULL ? metric->title : metric->name;
}

/* The name of the unit in JSON. A cost that has to be scaled is a plain count there. */
const char *cg_metric_get_unit_name (const CgMetric *metric);

/* Fills in title and description, where they are NULL, for a name that several formats share. */
void cg_metric_describe (CgMetric *metric);
