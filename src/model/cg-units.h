/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Costs as people read and type them. Output follows the locale; input never does. */
#pragma once

#include "model/cg-metric.h"

typedef enum
{
  CG_STYLE_PLAIN = 0,
  CG_STYLE_SIGNED = 1 << 0,  /* a change: always with its sign */
  CG_STYLE_EXACT = 1 << 1,   /* every digit */
  CG_STYLE_COMPACT = 1 << 2, /* counts to three digits, for drawings */
  CG_STYLE_BINARY = 1 << 3,  /* KiB and MiB */
} CgStyle;

/* For values that belong to no metric of a profile. */
extern const CgMetric cg_count_metric, cg_bytes_metric, cg_time_metric;

static inline guint64
cg_magnitude (gint64 value)
{
  return value < 0 ? -(guint64) value : (guint64) value;
}

char *cg_units_format (const CgMetric *metric, gint64 value, CgStyle style);

/* For a mean or a cost per call, whose fraction matters while it is small. */
char *cg_units_format_real (const CgMetric *metric, double value, CgStyle style);

/* For a mark on an axis that ends at @until. A time gets enough digits to tell it from the next
 * mark, @step away, however far into the recording it is. */
char *cg_units_format_mark (const CgMetric *clock, double value, double step, double until);

/* From now on, long numbers are grouped also where the locale has no separator for that. Call this
 * after setlocale(), and before there are other threads. */
void cg_units_group_digits_always (void);

/* "57.1%" or "<0.1%", which is "≈0%" where it would have a sign; empty if @whole is 0. */
char *cg_units_format_percent (gint64 part, gint64 whole, CgStyle style);

/* "1.5s", "200ms", "2MB", "3KiB", "10k" or a bare number, in the metric's own steps. */
gboolean cg_units_parse (const CgMetric *metric, const char *text, gint64 *value, GError **error);

/* As cg_units_parse(), but only 0 may lack its unit. */
gboolean cg_units_parse_time (const char *text, gint64 *nanoseconds, GError **error);
