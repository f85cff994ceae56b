/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/rows/cg-column.h"

#include "analysis/aggregate/cg-lifetimes.h"
#include "analysis/rows/cg-row-verdict.h"
#include "base/cg-text.h"
#include "symbols/names/cg-short-name.h"

#include <math.h>

static CgLifeClock
get_clock (CgMeasure measure)
{
  return measure == CG_MEASURE_LIFETIME ? CG_LIFE_TIME : CG_LIFE_STEPS;
}

gboolean
cg_measure_is_known_of_blocks (CgMeasure measure, const CgRowSet *rows)
{
  const CgAggregate *aggregate = rows->aggregate;

  if (measure != CG_MEASURE_BLOCK_SIZE)
    return cg_row_set_has_lifetimes (rows, get_clock (measure));
  return cg_blocks_have_sizes (aggregate->sides[0].profile)
         && cg_metrics_find_role (&aggregate->metrics, CG_ROLE_ALLOCATED_BYTES) != CG_NONE
         && cg_metrics_find_role (&aggregate->metrics, CG_ROLE_ALLOCATION_COUNT) != CG_NONE;
}

const char *
cg_measure_get_block_title (CgMeasure measure, const CgAggregate *aggregate)
{
  if (measure == CG_MEASURE_BLOCK_SIZE)
    return _ ("Block Size");
  if (measure == CG_MEASURE_LIFETIME)
    return _ ("Lifetime");
  /* Translators: column titles for how long blocks of memory live, counted in allocations and frees
   * of other blocks, or in instructions. */
  return cg_lifetimes_count_events (aggregate) ? _ ("Life in Events") : _ ("Life in Instr.");
}

static double
get_block_mean (CgMeasure measure, CgRowSet *rows, guint32 row, CgSide side)
{
  const CgMetrics *metrics = &rows->aggregate->metrics;
  gint64 count;

  if (!cg_measure_is_known_of_blocks (measure, rows) || side >= rows->aggregate->n_sides)
    return NAN;
  if (measure != CG_MEASURE_BLOCK_SIZE)
    return cg_row_set_get_lifetimes (rows, side, get_clock (measure))[row];
  count = cg_row_set_get (rows, row, CG_INCLUSIVE, side,
                          cg_metrics_find_role (metrics, CG_ROLE_ALLOCATION_COUNT));
  return count > 0
             ? (double) cg_row_set_get (rows, row, CG_INCLUSIVE, side,
                                        cg_metrics_find_role (metrics, CG_ROLE_ALLOCATED_BYTES))
                   / (double) count
             : NAN;
}

static double
get_side_ratio (CgColumn column, CgRowSet *rows, guint32 row, CgSide side)
{
  const CgCallStats *stats;
  const CgMoments *moments;

  if (column.measure >= CG_MEASURE_BLOCK_SIZE)
    return get_block_mean (column.measure, rows, row, side);
  if (column.measure == CG_MEASURE_PER_CALL)
    {
      gint64 calls = cg_row_set_get (rows, row, CG_CALLS, side, 0);

      return calls > 0 && !(rows->flags[row] & CG_ROW_NO_TOTAL)
                 ? (double) cg_row_set_get (rows, row, CG_INCLUSIVE, side, column.metric) / calls
                 : NAN;
    }

  stats = cg_row_set_get_stats (rows, row, side);
  if (stats == NULL)
    return NAN;
  moments = column.measure >= CG_MEASURE_SELF_MIN ? &stats->self : &stats->duration;
  switch ((column.measure - CG_MEASURE_MIN) % 4 + CG_MEASURE_MIN)
    {
    case CG_MEASURE_MIN:
      return moments->min;
    case CG_MEASURE_MAX:
      return moments->max;
    case CG_MEASURE_MEAN:
      return moments->mean;
    default:
      return cg_moments_get_deviation (moments, stats->count);
    }
}

double
cg_column_get_real (CgColumn column, CgRowSet *rows, guint32 row)
{
  if (column.measure <= CG_MEASURE_CALLS)
    return cg_row_set_get (rows, row, (CgValue) column.measure, column.side, column.metric);
  /* A percentage makes one sample against six look like news. */
  if (column.measure == CG_MEASURE_PERCENT_CHANGE
      && cg_row_judge (rows, row, CG_INCLUSIVE, column.metric).verdict == CG_VERDICT_UNCLEAR)
    return NAN;
  if (column.measure == CG_MEASURE_PERCENT_CHANGE)
    return 100.0 * cg_row_set_get (rows, row, CG_INCLUSIVE, CG_NET, column.metric)
           / (double) cg_magnitude (
               cg_row_set_get (rows, row, CG_INCLUSIVE, CG_BEFORE, column.metric));
  if (column.side == CG_NET && cg_aggregate_is_comparison (rows->aggregate))
    return get_side_ratio (column, rows, row, CG_AFTER)
           - get_side_ratio (column, rows, row, CG_BEFORE);
  return get_side_ratio (column, rows, row, column.side == CG_NET ? CG_AFTER : column.side);
}

char *
cg_column_format (CgColumn column, CgRowSet *rows, guint32 row, CgStyle style)
{
  const CgMetric *metric = cg_aggregate_get_metric (rows->aggregate, column.metric);
  double real = cg_column_get_real (column, rows, row);

  if (real == 0 || !isfinite (real))
    return NULL;
  if (column.side == CG_NET && cg_aggregate_is_comparison (rows->aggregate))
    style |= CG_STYLE_SIGNED;
  if (column.measure <= CG_MEASURE_CALLS)
    return cg_units_format (
        column.measure == CG_MEASURE_CALLS ? &cg_count_metric : metric,
        cg_row_set_get (rows, row, (CgValue) column.measure, column.side, column.metric), style);
  if (column.measure == CG_MEASURE_PERCENT_CHANGE)
    return cg_units_format_percent (
        cg_row_set_get (rows, row, CG_INCLUSIVE, CG_NET, column.metric),
        cg_row_set_get (rows, row, CG_INCLUSIVE, CG_BEFORE, column.metric), style);
  if (column.measure == CG_MEASURE_BLOCK_SIZE)
    return cg_units_format_real (&cg_bytes_metric, real, style);
  if (column.measure == CG_MEASURE_LIFETIME_STEPS)
    return cg_units_format_real (
        &cg_count_metric, real,
        style | (fabs (real) >= 1e7 && !(style & CG_STYLE_EXACT) ? CG_STYLE_COMPACT : 0));
  return cg_units_format_real (column.measure == CG_MEASURE_PER_CALL ? metric : &cg_time_metric,
                               real, style);
}

gboolean
cg_column_is_quiet (CgColumn column, CgRowSet *rows, guint32 row)
{
  return cg_column_is_change (column)
         && cg_row_is_quiet (rows, row, column.measure == CG_MEASURE_SELF ? CG_SELF : CG_INCLUSIVE,
                             column.metric);
}

char *
cg_row_set_dup_name (const CgRowSet *rows, guint32 row)
{
  if (rows->labels != NULL)
    return g_strdup (rows->labels->pdata[row]);
  if (rows->lines == NULL)
    return g_strdup (cg_aggregate_get_function (rows->aggregate, rows->functions[row])->name);
  if (rows->lines[row].address != 0)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", rows->lines[row].address);
  if (rows->lines[row].line == 0)
    return g_strdup (rows->lines[row].file ?: _ ("Unknown line"));
  if (cg_line_has_moved (&rows->lines[row]))
    /* Translators: a file, a line of it, and the number that the line had before. */
    return g_strdup_printf (_ ("%s:%u (was %u)"), rows->lines[row].file ?: "?",
                            rows->lines[row].line, rows->lines[row].before_line);
  return g_strdup_printf ("%s:%u", rows->lines[row].file ?: "?", rows->lines[row].line);
}

typedef struct
{
  union
  {
    guint64 number;
    char *text;
  };
  guint64 tie; /* breaks ties */
  guint32 row;
} Key;

static int
compare_numbers (const void *a, const void *b)
{
  const Key *first = a;
  const Key *second = b;

  return CG_COMPARE (second->number, first->number) ?: CG_COMPARE (second->tie, first->tie) ?: CG_COMPARE (first->row, second->row);
}

static int
compare_texts (const void *a, const void *b)
{
  const Key *first = a;
  const Key *second = b;

  return strverscmp (second->text, first->text) ?: CG_COMPARE (first->tie, second->tie);
}

static char *
make_text_key (CgMeasure measure, const CgRowSet *rows, guint32 row)
{
  const CgFunctionInfo *function =
      rows->functions[row] != CG_NONE && rows->labels == NULL
          ? cg_aggregate_get_function (rows->aggregate, rows->functions[row])
          : NULL;
  char *text;

  if (rows->are_instructions)
    text = g_strdup_printf ("%020" G_GUINT64_FORMAT, rows->lines[row].address);
  else if (function == NULL)
    text = cg_row_set_dup_name (rows, row);
  else if (measure == CG_MEASURE_MODULE)
    text = g_strdup (cg_path_get_base (function->module) ?: "");
  else
    text = cg_short_name (function->name, CG_NAME_SHORTEST);
  for (char *at = text; *at != '\0'; at++)
    *at = g_ascii_tolower (*at);
  return text;
}

static guint64
make_number_key (CgColumn column, CgRowSet *rows, guint32 row)
{
  double size;
  guint64 bits;

  if (column.measure <= CG_MEASURE_CALLS)
    return cg_magnitude (
        cg_row_set_get (rows, row, (CgValue) column.measure, column.side, column.metric));
  /* Read as integers, the bits of positive doubles sort in the same order as their values. */
  size = fabs (cg_column_get_real (column, rows, row));
  memcpy (&bits, &size, sizeof bits);
  return isnan (size) ? 0 : bits;
}

/* With runs, real changes come before all others. No key has its top bit set otherwise. */
static guint64
get_precedence (CgColumn column, CgRowSet *rows, guint32 row)
{
  if (!cg_runs_are_compared (rows->aggregate) || !cg_column_is_change (column))
    return 0;
  return (guint64) !cg_column_is_quiet (column, rows, row) << 63;
}

void
cg_order_arrange (const CgOrder *order, CgRowSet *rows, CgIds *chosen)
{
  CgColumn column = order->column;
  gboolean is_text = column.measure >= CG_MEASURE_NAME;
  const gint64 *ties = cg_row_set_get_column (
      rows, column.measure == CG_MEASURE_INCLUSIVE ? CG_SELF : CG_INCLUSIVE, CG_NET, column.metric);
  gsize n_keys = chosen->len;
  g_autofree Key *keys = cg_bulk_new (Key, n_keys);

  for (gsize i = 0; i < n_keys; i++)
    {
      guint32 row = chosen->data[i];

      keys[i] = (Key){ .tie = cg_magnitude (ties[row]), .row = row };
      if (is_text)
        keys[i].text = make_text_key (column.measure, rows, row);
      else
        keys[i].number = make_number_key (column, rows, row) | get_precedence (column, rows, row);
    }

  qsort (keys, n_keys, sizeof *keys, is_text ? compare_texts : compare_numbers);
  for (gsize i = 0; i < n_keys; i++)
    {
      chosen->data[i] = keys[order->is_ascending ? n_keys - 1 - i : i].row;
      if (is_text)
        g_free (keys[i].text);
    }
}

CgIds
cg_order_sort (const CgOrder *order, CgRowSet *rows)
{
  CgIds listed = cg_row_set_list (rows);

  cg_order_arrange (order, rows, &listed);
  return listed;
}
