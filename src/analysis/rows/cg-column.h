/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One thing that can be said of each row, and the order of rows by it. */
#pragma once

#include "analysis/rows/cg-row-set.h"
#include "model/cg-units.h"

typedef enum
{
  CG_MEASURE_SELF = CG_SELF,
  CG_MEASURE_INCLUSIVE = CG_INCLUSIVE,
  CG_MEASURE_CALLS = CG_CALLS,
  CG_MEASURE_PER_CALL,
  CG_MEASURE_PERCENT_CHANGE, /* of the inclusive cost */
  /* Of timed calls: their durations, then their self times. */
  CG_MEASURE_MIN,
  CG_MEASURE_MAX,
  CG_MEASURE_MEAN,
  CG_MEASURE_DEVIATION,
  CG_MEASURE_SELF_MIN,
  CG_MEASURE_SELF_MAX,
  CG_MEASURE_SELF_MEAN,
  CG_MEASURE_SELF_DEVIATION,
  /* Texts. Lines go by file and number. */
  CG_MEASURE_NAME,
  CG_MEASURE_MODULE,
} CgMeasure;

typedef struct
{
  CgMeasure measure;
  CgSide side;
  guint metric;
} CgColumn;

/* NaN where the row has no such value. Only for sorting and drawing: costs lose digits here. */
double cg_column_get_real (CgColumn column, CgRowSet *rows, guint32 row);

/* A number for people; NULL where it is zero or there is none. */
char *cg_column_format (CgColumn column, CgRowSet *rows, guint32 row, CgStyle style);

/* What a row is called: its label, its file and line, or its function's whole name. */
char *cg_row_set_dup_name (const CgRowSet *rows, guint32 row);

typedef struct
{
  CgColumn column;
  gboolean is_ascending; /* else the largest first; a change goes by its size */
} CgOrder;

static inline CgOrder
cg_order_by_cost (guint metric)
{
  return (CgOrder){ { CG_MEASURE_INCLUSIVE, CG_NET, metric } };
}

/* The listed rows, in order. */
CgIds cg_order_sort (const CgOrder *order, CgRowSet *rows);

/* Puts some of the rows in order. */
void cg_order_arrange (const CgOrder *order, CgRowSet *rows, CgIds *chosen);
