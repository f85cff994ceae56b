/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-metrics.h"

#include "analysis/query/cg-formula.h"
#include "base/cg-text.h"
#include "model/cg-metric-join.h"

guint
cg_metrics_find (const CgMetrics *metrics, const char *name)
{
  for (guint i = 0; i < metrics->list.len; i++)
    if (g_str_equal (metrics->list.data[i].name, name))
      return i;
  return CG_NONE;
}

guint
cg_metrics_find_role (const CgMetrics *metrics, CgMetricRole role)
{
  for (guint i = 0; i < metrics->n_real; i++)
    if (metrics->list.data[i].role == role)
      return i;
  return CG_NONE;
}

guint
cg_metrics_choose (const CgMetrics *metrics, const char *name, GError **error)
{
  guint metric = name != NULL ? cg_metrics_find (metrics, name) : metrics->preferred;
  g_autoptr (GString) names = g_string_new (NULL);

  if (metric != CG_NONE)
    return metric;
  for (guint i = 0; i < metrics->list.len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", metrics->list.data[i].name);
  cg_fail (error, CG_ERROR_USAGE, _ ("There is no metric “%s”; the profile has %s"), name,
           names->str);
  return CG_NONE;
}

static gint64
find_common_divisor (gint64 a, gint64 b)
{
  while (b != 0)
    {
      gint64 rest = a % b;

      a = b;
      b = rest;
    }
  return a;
}

/* A formula has a unit if all its terms have the same one. It then counts in the coarsest scale
 * that loses nothing, so that milliseconds and nanoseconds add up rightly. */
static void
choose_unit (const CgMetrics *metrics, const gint64 *weights, CgMetric *metric)
{
  gboolean has_unit = TRUE;
  gint64 product;

  metric->scale = 0;
  for (guint i = 0; i < metrics->n_real; i++)
    {
      const CgMetric *term = &metrics->list.data[i];

      if (weights[i] == 0)
        continue;
      has_unit &= (metric->scale == 0 || term->unit == metric->unit)
                  && !__builtin_mul_overflow (weights[i], term->scale, &product);
      metric->unit = term->unit;
      metric->scale = find_common_divisor (term->scale, metric->scale);
    }
  if (!has_unit || metric->scale == 0)
    {
      metric->unit = CG_UNIT_COUNT;
      metric->scale = 1;
    }
}

/* Adds a derived metric, or replaces the derived one of its name. */
static void
add_derived (CgMetrics *metrics, CgMetric metric, const gint64 *weights)
{
  guint index = cg_metrics_find (metrics, metric.name);
  gsize first_term = metrics->terms.len;

  choose_unit (metrics, weights, &metric);
  for (guint i = 0; i < metrics->n_real; i++)
    {
      gint64 factor = metric.unit != CG_UNIT_COUNT ? metrics->list.data[i].scale / metric.scale : 1;

      if (weights[i] != 0)
        cg_vec_push (&metrics->terms, (CgTerm){ i, weights[i] * factor });
    }

  cg_vec_push (&metrics->terms, (CgTerm){ 0 });
  if (index == CG_NONE)
    {
      index = metrics->list.len;
      cg_vec_push (&metrics->list, metric);
      cg_vec_push (&metrics->first_terms, 0);
    }
  metrics->list.data[index] = metric;
  metrics->first_terms.data[index] = first_term;
}

static void
add_real (CgMetrics *metrics, const CgProfile *after, const CgProfile *before)
{
  for (guint i = 0; i < after->metrics.len; i++)
    {
      CgMetric metric = after->metrics.data[i];

      if (metric.formula != NULL
          || (before != NULL && cg_metric_join (&metric, before) != CG_JOIN_SHARED))
        continue;
      if (i == after->default_metric)
        metrics->preferred = metrics->list.len;
      cg_vec_push (&metrics->list, metric);
    }
  /* A profile without a single sample may name no metric, and every view needs one. */
  if (metrics->list.len == 0)
    cg_vec_push (&metrics->list, cg_metric_get_standard (CG_ROLE_SAMPLE_COUNT));
  metrics->n_real = metrics->list.len;
  for (guint i = 0; i < metrics->n_real; i++)
    {
      cg_vec_push (&metrics->first_terms, metrics->terms.len);
      cg_vec_push (&metrics->terms, (CgTerm){ i, 1 });
      cg_vec_push (&metrics->terms, (CgTerm){ 0 });
    }
}

static void
retitle (CgMetrics *metrics, CgMetricRole role, const char *title, const char *description)
{
  guint metric = cg_metrics_find_role (metrics, role);

  if (metric == CG_NONE)
    return;
  metrics->list.data[metric].title = title;
  metrics->list.data[metric].description = description;
}

/* Over a range, a heap's levels are changes from where the range begins. */
static void
retitle_for_query (CgMetrics *metrics, const CgQuery *query, CgSide side, const CgProfile *profile)
{
  if (query->snapshots[side] != CG_NONE && profile->snapshots.len > 0)
    retitle (metrics, CG_ROLE_PEAK_BYTES, _ ("In Use"),
             _ ("Memory in use at the chosen snapshot."));
  if (cg_range_is_whole (query->ranges[side]))
    return;
  retitle (metrics, CG_ROLE_PEAK_BYTES, _ ("Peak Growth"),
           _ ("How far the heap rose above its size at the start of the range."));
  if (query->counts_held)
    {
      retitle (metrics, CG_ROLE_LEAKED_BYTES, _ ("Still Held"),
               _ ("Memory that was certainly allocated in the range and is held at its end."));
      retitle (metrics, CG_ROLE_LEAKED_COUNT, _ ("Blocks Still Held"),
               _ ("Blocks that were certainly allocated in the range and are held at its end."));
      return;
    }
  retitle (metrics, CG_ROLE_LEAKED_BYTES, _ ("Net Change"),
           _ ("Memory allocated less memory freed within the range."));
  retitle (metrics, CG_ROLE_LEAKED_COUNT, _ ("Net Allocations"),
           _ ("Blocks allocated less blocks freed within the range."));
}

static guint
count_terms (const CgMetrics *metrics, const gint64 *weights)
{
  guint n = 0;

  for (guint i = 0; i < metrics->n_real; i++)
    n += weights[i] != 0;
  return n;
}

/* An unknown name in a file's own formula counts as 0. That makes the metric too small, so it
 * gives a warning. */
static void
add_formula_of_file (CgMetrics *metrics, const CgMetric *metric, gint64 *weights)
{
  g_autoptr (GError) error = NULL;

  if (!cg_formula_parse (metrics, metric->formula, TRUE, weights, &error))
    {
      if (!cg_formula_parse (metrics, metric->formula, FALSE, weights, NULL))
        return;
      g_ptr_array_add (metrics->warnings,
                       g_strdup_printf (_ ("Unknown terms count as 0 in the metric “%s”. %s"),
                                        metric->name, error->message));
    }
  add_derived (metrics, *metric, weights);
}

static gboolean
add_definition (CgMetrics *metrics, const char *definition, gint64 *weights, GError **error)
{
  const char *sign = strchr (definition, '=');
  CgText name = cg_text_strip (cg_text_between (definition, sign != NULL ? sign : definition));
  CgText formula = cg_text_strip (cg_text_of (sign != NULL ? sign + 1 : ""));
  CgMetric metric = { 0 };

  if (name.length == 0)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("“%s” needs a name and a formula, as in L1m=I1mr+D1mr"), definition);
  metric.name = g_string_chunk_insert_len (metrics->texts, name.data, name.length);
  metric.formula = g_string_chunk_insert_len (metrics->texts, formula.data, formula.length);
  if (cg_metrics_find (metrics, metric.name) < metrics->n_real)
    return cg_fail (error, CG_ERROR_USAGE,
                    _ ("The profile measures “%s” itself; choose another name"), metric.name);
  if (!cg_formula_parse (metrics, metric.formula, TRUE, weights, error))
    return FALSE;
  add_derived (metrics, metric, weights);
  return TRUE;
}

gboolean
cg_metrics_init (CgMetrics *metrics, const CgProfile *after, const CgProfile *before,
                 const CgQuery *query, GError **error)
{
  g_autofree gint64 *weights = NULL;

  *metrics = (CgMetrics){ .texts = g_string_chunk_new (256),
                          .warnings = g_ptr_array_new_with_free_func (g_free) };
  add_real (metrics, after, before);
  if (before != NULL && query->side == CG_BEFORE)
    retitle_for_query (metrics, query, CG_BEFORE, before);
  else
    retitle_for_query (metrics, query, CG_AFTER, after);

  weights = g_new (gint64, metrics->n_real);
  for (guint i = 0; i < after->metrics.len; i++)
    if (after->metrics.data[i].formula != NULL)
      add_formula_of_file (metrics, &after->metrics.data[i], weights);

  for (const CgMetricPreset *preset = after->presets; preset != NULL && preset->name != NULL;
       preset++)
    if (cg_metrics_find (metrics, preset->name) == CG_NONE
        && cg_formula_parse (metrics, preset->needs, TRUE, weights, NULL)
        && cg_formula_parse (metrics, preset->formula, FALSE, weights, NULL)
        && count_terms (metrics, weights) > 1)
      add_derived (metrics,
                   (CgMetric){ .name = preset->name,
                               .title = _ (preset->title),
                               .formula = preset->formula },
                   weights);

  for (guint i = 0; i < query->formulas->len; i++)
    if (!add_definition (metrics, query->formulas->pdata[i], weights, error))
      return FALSE;
  return TRUE;
}

void
cg_metrics_clear (CgMetrics *metrics)
{
  cg_vec_clear (&metrics->list);
  cg_vec_clear (&metrics->terms);
  cg_vec_clear (&metrics->first_terms);
  g_clear_pointer (&metrics->warnings, g_ptr_array_unref);
  g_clear_pointer (&metrics->texts, g_string_chunk_free);
}
