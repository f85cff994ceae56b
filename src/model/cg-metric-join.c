/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "model/cg-metric-join.h"

static const CgMetric *
find_recorded (const CgProfile *profile, const char *name)
{
  guint index = cg_profile_find_metric (profile, name);

  return index != CG_NONE && profile->metrics.data[index].formula == NULL
             ? &profile->metrics.data[index]
             : NULL;
}

CgJoin
cg_metric_join (const CgMetric *metric, const CgProfile *other)
{
  const CgMetric *namesake = find_recorded (other, metric->name);

  if (metric->formula != NULL || namesake == NULL)
    return CG_JOIN_MISSING;
  return namesake->unit == metric->unit ? CG_JOIN_SHARED : CG_JOIN_OTHER_UNIT;
}

gboolean
cg_metric_join_check (const CgProfile *first, const CgProfile *second, GError **error)
{
  const char *first_path = first->paths->pdata[0];
  const char *second_path = second->paths->pdata[0];
  const char *unconvertible = NULL;
  g_autofree char *first_list = NULL;
  g_autofree char *second_list = NULL;

  for (guint i = 0; i < first->metrics.len; i++)
    {
      CgJoin join = cg_metric_join (&first->metrics.data[i], second);

      if (join == CG_JOIN_SHARED)
        return TRUE;
      if (join == CG_JOIN_OTHER_UNIT)
        unconvertible = first->metrics.data[i].name;
    }
  if (unconvertible != NULL)
    return cg_fail (error, CG_ERROR_FAILED,
                    _ ("%s and %s measure “%s” in units that do not convert"), first_path,
                    second_path, unconvertible);

  first_list = cg_profile_list_metrics (first);
  second_list = cg_profile_list_metrics (second);
  return cg_fail (error, CG_ERROR_FAILED,
                  _ ("The profiles have no metric in common: %s has %s, and %s has %s"), first_path,
                  first_list, second_path, second_list);
}

/* The greatest common divisor of the two scales, or the metric's own if it is not shared. */
static gint64
find_common_scale (const CgMetric *metric, const CgProfile *other)
{
  gint64 scale = metric->scale;
  gint64 divisor = cg_metric_join (metric, other) == CG_JOIN_SHARED
                       ? find_recorded (other, metric->name)->scale
                       : 0;

  while (divisor != 0)
    {
      gint64 rest = scale % divisor;

      scale = divisor;
      divisor = rest;
    }
  return scale;
}

/* Heaps and timed calls count in single bytes and nanoseconds, so they never need converting. */
void
cg_metric_join_convert (CgProfile *profile, const CgProfile *other)
{
  for (guint i = 0; i < profile->metrics.len; i++)
    {
      CgMetric *metric = &profile->metrics.data[i];
      gint64 factor = metric->scale / find_common_scale (metric, other);

      if (factor == 1)
        continue;
      metric->scale /= factor;
      cg_costs_multiply (&profile->stack_costs, i, factor);
      cg_costs_multiply (&profile->sample_costs, i, factor);
      cg_costs_multiply (&profile->line_costs.values, i, factor);
    }
}

CgProfile *
cg_metric_join_dup_converted (CgProfile *profile, const CgProfile *other, GError **error)
{
  g_autoptr (CgProfile) converted = NULL;
  gboolean differs = FALSE;

  for (guint i = 0; i < profile->metrics.len; i++)
    differs |=
        find_common_scale (&profile->metrics.data[i], other) != profile->metrics.data[i].scale;
  if (!differs)
    return cg_profile_ref (profile);

  converted = cg_profile_new_with_own_costs (profile);
  cg_metric_join_convert (converted, other);
  if (cg_profile_has_overflowed (converted))
    {
      cg_fail (error, CG_ERROR_FAILED,
               _ ("%s: in the unit of the other profile, a cost does not fit into 64 bits"),
               (const char *) profile->paths->pdata[0]);
      return NULL;
    }
  return g_steal_pointer (&converted);
}
