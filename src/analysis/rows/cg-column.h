/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A column, which is one value that each row has, and the order of rows by a column. Any thread
 * may call these, and the caller frees the strings and lists that they return. */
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
  /* Statistics of timed calls: first of their durations, then of their self times. */
  CG_MEASURE_MIN,
  CG_MEASURE_MAX,
  CG_MEASURE_MEAN,
  CG_MEASURE_DEVIATION,
  CG_MEASURE_SELF_MIN,
  CG_MEASURE_SELF_MAX,
  CG_MEASURE_SELF_MEAN,
  CG_MEASURE_SELF_DEVIATION,
  /* Means of the blocks that a row allocates. */
  CG_MEASURE_BLOCK_SIZE,
  CG_MEASURE_LIFETIME,
  CG_MEASURE_LIFETIME_STEPS,
  /* These are texts. Rows of source lines sort by file and number. */
  CG_MEASURE_NAME,
  CG_MEASURE_MODULE,
} CgMeasure;

typedef struct
{
  CgMeasure measure;
  CgSide side;
  guint metric;
} CgColumn;

/* Returns a row's value in a numeric column, or NaN if it has none. A double loses digits of
 * large costs, so use this for costs only to sort and draw. */
double cg_column_get_real (CgColumn column, CgRowSet *rows, guint32 row);

/* Whether @rows can tell one of the means of blocks. */
gboolean cg_measure_is_known_of_blocks (CgMeasure measure, const CgRowSet *rows);

/* The translated title of such a mean. */
const char *cg_measure_get_block_title (CgMeasure measure, const CgAggregate *aggregate);

/* Formats a row's value in a numeric column for people. Returns NULL if it is zero or there is
 * none. */
char *cg_column_format (CgColumn column, CgRowSet *rows, guint32 row, CgStyle style);

/* Whether in a comparison the column holds changes that get a verdict. */
static inline gboolean
cg_column_is_change (CgColumn column)
{
  return column.side == CG_NET
         && (column.measure <= CG_MEASURE_INCLUSIVE || column.measure == CG_MEASURE_PERCENT_CHANGE);
}

/* Whether a row's value is such a change, and may be noise or is too small to matter. */
gboolean cg_column_is_quiet (CgColumn column, CgRowSet *rows, guint32 row);

/* What a row is called: its label, its file and line, or its function's whole name. */
char *cg_row_set_dup_name (const CgRowSet *rows, guint32 row);

typedef struct
{
  CgColumn column;
  gboolean is_ascending; /* If FALSE, the largest come first. Numbers sort by absolute value. */
} CgOrder;

static inline CgOrder
cg_order_by_cost (guint metric)
{
  return (CgOrder){ { CG_MEASURE_INCLUSIVE, CG_NET, metric } };
}

/* Returns the rows for which cg_row_set_is_listed() holds, in order. */
CgIds cg_order_sort (const CgOrder *order, CgRowSet *rows);

/* Sorts @chosen, a list of some of the rows, in place. */
void cg_order_arrange (const CgOrder *order, CgRowSet *rows, CgIds *chosen);
