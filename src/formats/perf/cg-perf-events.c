/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "formats/perf/cg-perf-events.h"

/* Modifiers and terms follow an event's name: "cpu-clock:u", "cpu-clock/freq=99/". */
static gboolean
has_name (const char *event, const char *name)
{
  return cg_text_equal ((CgText){ event, strcspn (event, ":/") }, name);
}

guint
cg_perf_events_get_metric (CgBuilder *builder, CgText event, gboolean has_period)
{
  gsize n_known = builder->profile->metrics.len;
  CgMetric declaration = { cg_builder_keep (builder, event.data, event.length) };
  guint metric;

  /* Without periods, an event's metric only counts its samples. */
  if (!has_period)
    return cg_builder_metric (builder, &declaration);

  if (has_name (declaration.name, "cpu-clock") || has_name (declaration.name, "task-clock"))
    {
      declaration.description = _ ("Processor time, estimated from samples.");
      declaration.unit = CG_UNIT_NANOSECONDS;
      declaration.role = CG_ROLE_CPU_TIME;
    }
  else if (has_name (declaration.name, "offcpu-time"))
    {
      declaration.description = _ ("Time that threads spent waiting.");
      declaration.unit = CG_UNIT_NANOSECONDS;
      declaration.role = CG_ROLE_WAITING_TIME;
    }
  else
    declaration.description = _ ("How often the event occurred, estimated from samples.");
  metric = cg_builder_metric (builder, &declaration);

  /* The kernel varies the period, so that samples are not all of one weight. */
  if (metric == n_known && builder->profile->default_metric == 0)
    cg_builder_set_default_metric (builder, metric);
  return metric;
}

/* The "cycles/P" of "cpu_core/cycles/P". NULL for an event that is not of one kind of core. */
static const char *
skip_core_kind (const char *event)
{
  const char *slash = strchr (event, '/');

  return g_str_has_prefix (event, "cpu_") && slash != NULL && slash[1] != '\0' ? slash + 1 : NULL;
}

/* From the plainest name of a sum to the one that is always its own. */
typedef enum
{
  BARE,           /* cycles */
  WITH_MODIFIERS, /* cycles:u */
  WHOLE,          /* the event as it is spelt, with an asterisk for the kind of core */
} Spelling;

/* Modifiers stand inside the slashes, as in "cycles:ppp/", or after them, as in "cycles/u". */
static char *
spell_sum (const char *event, Spelling spelling)
{
  int name_length = strcspn (event, ":,/");
  const char *slash = event + strcspn (event, "/");
  const char *colon = memchr (event, ':', slash - event);
  CgText inner = cg_text_between (colon != NULL ? colon + 1 : slash, slash);
  const char *outer = slash + (*slash == '/');

  /* A raw event, such as "event=0x3c,umask=0/", has no name. */
  if (spelling == WHOLE || name_length == 0 || memchr (event, '=', name_length) != NULL)
    return g_strconcat ("cpu_*/", event, NULL);
  if (spelling == BARE || (inner.length == 0 && *outer == '\0'))
    return g_strndup (event, name_length);
  return g_strdup_printf ("%.*s:%.*s%s", name_length, event, CG_TEXT_ARGS (inner), outer);
}

/* Whether one of the first @n_events metrics, or the sum of another event, would have @name too. */
static gboolean
is_name_taken (const CgProfile *profile, guint n_events, const char *event, const char *name,
               Spelling spelling)
{
  for (guint i = 0; i < n_events; i++)
    {
      const char *other = skip_core_kind (profile->metrics.data[i].name);
      g_autofree char *other_name = NULL;

      if (other != NULL && !g_str_equal (other, event))
        other_name = spell_sum (other, spelling);
      if (g_str_equal (profile->metrics.data[i].name, name) || g_strcmp0 (other_name, name) == 0)
        return TRUE;
    }
  return FALSE;
}

static char *
name_sum (const CgProfile *profile, guint n_events, const char *event)
{
  for (Spelling spelling = BARE; spelling < WHOLE; spelling++)
    {
      g_autofree char *name = spell_sum (event, spelling);

      if (!is_name_taken (profile, n_events, event, name, spelling))
        return g_steal_pointer (&name);
    }
  return spell_sum (event, WHOLE);
}

void
cg_perf_events_sum_core_kinds (CgBuilder *builder)
{
  const CgProfile *profile = builder->profile;
  guint n_events = profile->metrics.len;

  for (guint part = 0; part < n_events && !cg_builder_has_passed_limit (builder); part++)
    {
      const char *event = skip_core_kind (profile->metrics.data[part].name);
      g_autofree char *name = event != NULL ? name_sum (profile, n_events, event) : NULL;
      guint sum;

      if (name == NULL)
        continue;
      sum = cg_builder_metric (
          builder,
          &(CgMetric){
              name,
              .description = _ (
                  "How often the event occurred on all kinds of core, estimated from samples.") });
      cg_builder_add_metric_to (builder, sum, part);
      if (profile->default_metric == part)
        cg_builder_set_default_metric (builder, sum);
    }
}
