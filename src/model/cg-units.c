/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-units.h"

#include "base/cg-text.h"

#include <langinfo.h>
#include <math.h>

#define MINUS "−"

const CgMetric cg_count_metric = { .name = "count", .unit = CG_UNIT_COUNT, .scale = 1 };
const CgMetric cg_bytes_metric = { .name = "bytes", .unit = CG_UNIT_BYTES, .scale = 1 };
const CgMetric cg_time_metric = { .name = "time", .unit = CG_UNIT_NANOSECONDS, .scale = 1 };

static gboolean groups_digits;

void
cg_units_group_digits_always (void)
{
  groups_digits = *nl_langinfo (THOUSEP) == '\0';
}

/* A narrow space is the one separator that no language takes for a decimal mark. */
static char *
format_integer (guint64 value, const char *unit)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%'" G_GUINT64_FORMAT, value);
  for (gssize at = (gssize) text->len - 3; groups_digits && value >= 10000 && at > 0; at -= 3)
    g_string_insert (text, at, "\u202f");
  if (unit != NULL)
    g_string_append_printf (text, "\u00a0%s", unit);
  return g_string_free (text, FALSE);
}

static const char *
get_sign (double value, CgStyle style)
{
  return value < 0 ? MINUS : value > 0 && (style & CG_STYLE_SIGNED) ? "+" : "";
}

static char *
format_three_digits (double value, const char *const *units)
{
  guint step = 0;

  for (; value >= 999.5 && units[step + 1] != NULL; step++)
    value /= 1000;
  return g_strdup_printf ("%'.*f%s%s",
                          step == 0 || value >= 99.95 ? 0
                          : value >= 9.995            ? 1
                                                      : 2,
                          value, units[step][0] != '\0' ? "\u00a0" : "", units[step]);
}

static char *
format_count (guint64 value, CgStyle style)
{
  if (!(style & CG_STYLE_COMPACT) || value < 100000)
    return format_integer (value, NULL);
  return format_three_digits (value,
                              (const char *const[]){ "", C_ ("thousand", "k"), C_ ("million", "M"),
                                                     C_ ("thousand million", "G"),
                                                     C_ ("million million", "T"), NULL });
}

/* Each is a thousand times the one before. */
#define TIME_UNITS                                                                                 \
  {                                                                                                \
    C_ ("unit", "ns"), C_ ("unit", "µs"), C_ ("unit", "ms"), C_ ("unit", "s"), NULL                \
  }

static char *
format_time (guint64 nanoseconds, CgStyle style)
{
  const char *const units[] = TIME_UNITS;

  return style & CG_STYLE_EXACT ? format_integer (nanoseconds, units[0])
                                : format_three_digits (nanoseconds, units);
}

static char *
format_magnitude (const CgMetric *metric, guint64 value, CgStyle style)
{
  guint64 scaled;

  if (metric->unit == CG_UNIT_COUNT || __builtin_mul_overflow (value, metric->scale, &scaled))
    return format_count (value, style);
  if (metric->unit == CG_UNIT_NANOSECONDS)
    return format_time (scaled, style);
  if ((style & CG_STYLE_EXACT) || scaled < (style & CG_STYLE_BINARY ? 1024 : 1000))
    return format_integer (scaled, C_ ("bytes", "B"));
  return g_format_size_full (scaled, style & CG_STYLE_BINARY ? G_FORMAT_SIZE_IEC_UNITS
                                                             : G_FORMAT_SIZE_DEFAULT);
}

char *
cg_units_format (const CgMetric *metric, gint64 value, CgStyle style)
{
  g_autofree char *magnitude = format_magnitude (metric, cg_magnitude (value), style);

  return g_strconcat (get_sign (value, style), magnitude, NULL);
}

char *
cg_units_format_real (const CgMetric *metric, double value, CgStyle style)
{
  CgMetric unscaled = { .unit = metric->unit, .scale = 1 };

  if (metric->unit == CG_UNIT_COUNT && fabs (value) < 100)
    return g_strdup_printf ("%s%.1f", get_sign (value, style), fabs (value));
  return cg_units_format (&unscaled, llround (CLAMP (value * metric->scale, -9e18, 9e18)), style);
}

char *
cg_units_format_mark (const CgMetric *clock, double value, double step, double until)
{
  const char *const units[] = TIME_UNITS;
  int unit = CLAMP ((int) (log10 (MAX (until, 1)) / 3), 0, 3);

  if (clock->unit != CG_UNIT_NANOSECONDS)
    return cg_units_format (clock, value, CG_STYLE_COMPACT);
  return g_strdup_printf ("%'.*f\u00a0%s", MAX (0, 3 * unit - (int) floor (log10 (step) + 1e-9)),
                          value / pow (1000, unit), units[unit]);
}

char *
cg_units_format_percent (gint64 part, gint64 whole, CgStyle style)
{
  double percent;
  g_autofree char *number = NULL;

  if (whole == 0)
    return g_strdup ("");
  percent = 100.0 * part / cg_magnitude (whole);
  if (part != 0 && fabs (percent) < 0.05)
    number = *get_sign (percent, style) != '\0' ? g_strdup ("≈0") : g_strdup_printf ("<%.1f", 0.1);
  else
    number = g_strdup_printf ("%s%'.*f", get_sign (percent, style), fabs (percent) < 999.95,
                              fabs (percent));
  /* Translators: a percentage; %s is the number. */
  return g_strdup_printf (C_ ("percentage", "%s%%"), number);
}

static const struct
{
  const char *suffix;
  CgUnit unit;
  int power;
  gint64 factor;
} suffixes[] = {
  { "ns", CG_UNIT_NANOSECONDS, 0, 1 },   { "us", CG_UNIT_NANOSECONDS, 3, 1 },
  { "µs", CG_UNIT_NANOSECONDS, 3, 1 },   { "ms", CG_UNIT_NANOSECONDS, 6, 1 },
  { "s", CG_UNIT_NANOSECONDS, 9, 1 },    { "min", CG_UNIT_NANOSECONDS, 9, 60 },
  { "h", CG_UNIT_NANOSECONDS, 9, 3600 }, { "B", CG_UNIT_BYTES, 0, 1 },
  { "kB", CG_UNIT_BYTES, 3, 1 },         { "MB", CG_UNIT_BYTES, 6, 1 },
  { "GB", CG_UNIT_BYTES, 9, 1 },         { "KiB", CG_UNIT_BYTES, 0, 1 << 10 },
  { "MiB", CG_UNIT_BYTES, 0, 1 << 20 },  { "GiB", CG_UNIT_BYTES, 0, 1 << 30 },
  { "k", CG_UNIT_COUNT, 3, 1 },          { "M", CG_UNIT_COUNT, 6, 1 },
  { "G", CG_UNIT_COUNT, 9, 1 },
};

static gboolean
refuse (const CgMetric *metric, const char *text, GError **error)
{
  if (metric->unit == CG_UNIT_NANOSECONDS)
    return cg_fail (error, CG_ERROR_USAGE, _ ("“%s” is not a time such as 1.5s or 200ms"), text);
  if (metric->unit == CG_UNIT_BYTES)
    return cg_fail (error, CG_ERROR_USAGE, _ ("“%s” is not a size such as 512B, 2MB or 1.5GiB"),
                    text);
  return cg_fail (error, CG_ERROR_USAGE, _ ("“%s” is not a count such as 500 or 1.5M"), text);
}

gboolean
cg_units_parse (const CgMetric *metric, const char *text, gint64 *value, GError **error)
{
  const int fraction_digits = 9;
  CgText all = cg_text_strip (cg_text_of (text));
  CgText number = { all.data, MIN (strspn (all.data, "0123456789."), all.length) };
  CgText suffix = cg_text_strip (cg_text_between (all.data + number.length, all.data + all.length));
  gboolean was_rounded;

  /* As cg_units_format() writes it, so that a figure can be pasted. */
  if (cg_text_has_prefix (suffix, "\u00a0") && suffix.length > strlen ("\u00a0"))
    suffix = cg_text_between (suffix.data + strlen ("\u00a0"), all.data + all.length);
  if (suffix.length == 0)
    return (cg_text_to_scaled (number, 0, value, &was_rounded) && !was_rounded)
           || refuse (metric, text, error);

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    {
      /* A factor that is no power of ten needs the fraction kept until it has been applied. */
      gboolean keeps_fraction = suffixes[i].power == 0 && suffixes[i].factor > 1;
      __int128 product;
      gint64 scaled;

      if (suffixes[i].unit != metric->unit || strlen (suffixes[i].suffix) != suffix.length
          || g_ascii_strncasecmp (suffixes[i].suffix, suffix.data, suffix.length) != 0
          || !cg_text_to_scaled (number, keeps_fraction ? fraction_digits : suffixes[i].power,
                                 &scaled, NULL))
        continue;
      product = (__int128) scaled * suffixes[i].factor / (keeps_fraction ? 1000000000 : 1)
                / metric->scale;
      if (product <= G_MAXINT64)
        {
          *value = product;
          return TRUE;
        }
    }
  return refuse (metric, text, error);
}

gboolean
cg_units_parse_time (const char *text, gint64 *nanoseconds, GError **error)
{
  if (!cg_units_parse (&cg_time_metric, text, nanoseconds, error))
    return FALSE;
  return *nanoseconds == 0 || text[strspn (text, "0123456789. \t\n\v\f\r")] != '\0'
         || refuse (&cg_time_metric, text, error);
}
