/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a pprof profile says about itself: its sample types, their units, and the facts. */

#include "formats/common/cg-reader-names.h"
#include "formats/pprof/cg-pprof-private.h"
#include "model/cg-units.h"

#define MAX_COMMENTS 100

typedef struct
{
  const char *spellings[5]; /* ends with NULL */
  CgUnit unit;
  gint64 factor;
} Unit;

static const Unit units[] = {
  { { "nanosecond", "ns" }, CG_UNIT_NANOSECONDS, 1 },
  /* Unicode has both a Greek letter mu and a micro sign. */
  { { "microsecond", "us", "\u03bcs", "\u00b5s" }, CG_UNIT_NANOSECONDS, 1000 },
  { { "millisecond", "ms" }, CG_UNIT_NANOSECONDS, 1000000 },
  { { "second", "sec", "s" }, CG_UNIT_NANOSECONDS, 1000000000 },
  { { "hour", "hr" }, CG_UNIT_NANOSECONDS, 3600 * (gint64) 1000000000 },
  { { "byte", "b" }, CG_UNIT_BYTES, 1 },
  { { "kilobyte", "kbyte", "kb" }, CG_UNIT_BYTES, 1 << 10 },
  { { "megabyte", "mbyte", "mb" }, CG_UNIT_BYTES, 1 << 20 },
  { { "gigabyte", "gbyte", "gb" }, CG_UNIT_BYTES, 1 << 30 },
  { { "terabyte", "tbyte", "tb" }, CG_UNIT_BYTES, (gint64) 1 << 40 },
  { { "petabyte", "pbyte", "pb" }, CG_UNIT_BYTES, (gint64) 1 << 50 },
};

static gboolean
is_spelling_of (const char *text, const char *word)
{
  gsize length = strlen (word);

  return g_ascii_strncasecmp (text, word, length) == 0
         && (text[length] == '\0' || g_ascii_strcasecmp (text + length, "s") == 0);
}

static Unit
find_unit (const char *text)
{
  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    for (const char *const *spelling = units[i].spellings; *spelling != NULL; spelling++)
      if (is_spelling_of (text, *spelling))
        return units[i];
  return (Unit){ .unit = CG_UNIT_COUNT, .factor = 1 };
}

void
cg_pprof_add_metrics (CgPprof *self, CgNumbers *factors)
{
  const CgProfile *profile = self->builder->profile;
  CgStringId wanted = cg_pprof_string (self, self->numbers[CG_PPROF_DEFAULT_TYPE]);
  gboolean has_default = FALSE;

  if (self->sample_types.len == 0)
    cg_pprof_fail (self, _ ("the profile names no sample type"));

  for (guint i = 0; i < self->sample_types.len && cg_pprof_may_continue (self, 0); i++)
    {
      CgPprofValueType type = self->sample_types.data[i];
      Unit unit = find_unit (cg_pprof_text (self, type.unit));
      g_autoptr (GString) name = g_string_new (cg_pprof_text (self, type.type));
      CgMetric declaration = { .unit = unit.unit };

      /* Types may share a name, or have none, and still must not be added together. */
      if (name->len == 0)
        g_string_assign (name, "value");
      while (cg_profile_find_metric (profile, name->str) != CG_NONE)
        g_string_append_printf (name, "_%u", i + 1);
      declaration.name = name->str;
      cg_reader_describe_pprof_metric (&declaration);
      if (cg_builder_metric (self->builder, &declaration) != i)
        {
          cg_pprof_fail (self, _ ("there are more metrics than the limit of %d"), CG_MAX_METRICS);
          return;
        }
      cg_vec_push (factors, unit.factor);

      if (!has_default)
        cg_builder_set_default_metric (self->builder, i);
      has_default |= wanted != CG_NO_STRING && wanted == cg_pprof_string (self, type.type);
    }
}

static char *
format_period (CgPprof *self)
{
  Unit unit = find_unit (cg_pprof_text (self, self->period_type.unit));
  gint64 period = self->numbers[CG_PPROF_PERIOD];

  if (period <= 0 || __builtin_mul_overflow (period, unit.factor, &period))
    return NULL;
  if (unit.unit != CG_UNIT_COUNT)
    return cg_units_format (&(CgMetric){ .unit = unit.unit, .scale = 1 }, period, CG_STYLE_PLAIN);
  return g_strchomp (g_strdup_printf ("%" G_GINT64_FORMAT " %s", period,
                                      cg_pprof_text (self, self->period_type.type)));
}

void
cg_pprof_add_facts (CgPprof *self)
{
  gint64 time = self->numbers[CG_PPROF_TIME], duration = self->numbers[CG_PPROF_DURATION];
  g_autoptr (GDateTime) date =
      time > 0 ? g_date_time_new_from_unix_local (time / 1000000000) : NULL;
  g_autofree char *date_text = date != NULL ? g_date_time_format (date, "%c") : NULL;
  g_autofree char *duration_text =
      duration > 0 ? cg_units_format (&cg_time_metric, duration, CG_STYLE_PLAIN) : NULL;
  g_autofree char *period_text = format_period (self);

  cg_builder_note_date (self->builder, time / 1000, TRUE);
  cg_builder_set_ending (self->builder, CG_ENDING_NONE);
  /* The format puts the main program's mapping first. */
  if (self->mappings.len > 0)
    cg_builder_add_fact (self->builder, _ ("Program"),
                         cg_pprof_text (self, self->mappings.data[0].path));
  cg_builder_add_fact (self->builder, _ ("Recorded on"), date_text);
  cg_builder_add_fact (self->builder, _ ("Duration"), duration_text);
  cg_builder_add_fact (self->builder, _ ("Sampling period"), period_text);
  cg_builder_add_fact (self->builder, _ ("Documentation"),
                       cg_pprof_text (self, self->numbers[CG_PPROF_DOC_URL]));
  for (gsize i = 0; i < MIN (self->comments.len, MAX_COMMENTS); i++)
    cg_builder_add_fact (self->builder, _ ("Comment"),
                         cg_pprof_text (self, self->comments.data[i]));
  if (self->comments.len > MAX_COMMENTS)
    cg_reader_warn (self->reader, _ ("only the first %d comments are shown"), MAX_COMMENTS);
}
