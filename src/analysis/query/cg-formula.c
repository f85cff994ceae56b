/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "analysis/query/cg-formula.h"

#include "base/cg-text.h"

#define SEPARATORS " \t+-*"

static const char *
skip_blanks (const char *at)
{
  return at + strspn (at, " \t");
}

/* Names may hold signs and digits ("cpu-clock"), so the longest known one decides. */
static guint
match_metric (const CgMetrics *metrics, const char *at, gsize *length)
{
  guint found = CG_NONE;

  *length = 0;
  for (guint i = 0; i < metrics->list.len; i++)
    {
      const char *name = metrics->list.data[i].name;

      if (strlen (name) > *length && g_str_has_prefix (at, name)
          && strchr (SEPARATORS, at[strlen (name)]) != NULL)
        {
          found = i;
          *length = strlen (name);
        }
    }
  return found;
}

/* Returns FALSE if a weight overflows 64 bits. */
static gboolean
add_terms (const CgTerm *term, gint64 factor, gint64 *weights)
{
  for (gint64 weight; term->weight != 0; term++)
    if (__builtin_mul_overflow (factor, term->weight, &weight)
        || __builtin_add_overflow (weights[term->real], weight, &weights[term->real]))
      return FALSE;
  return TRUE;
}

static gboolean
fail_at (const char *formula, const char *at, const char *cause, GError **error)
{
  return cg_fail (error, CG_ERROR_USAGE, _ ("Formula “%s”, character %ld: %s"), formula,
                  g_utf8_strlen (formula, at - formula) + 1, cause);
}

gboolean
cg_formula_parse (const CgMetrics *metrics, const char *formula, gboolean is_strict,
                  gint64 *weights, GError **error)
{
  const char *at = skip_blanks (formula);

  memset (weights, 0, metrics->n_real * sizeof *weights);
  for (gboolean is_first = TRUE; is_first || *at != '\0'; is_first = FALSE)
    {
      gint64 sign = *at == '-' ? -1 : 1;
      guint64 factor = 1;
      gsize length;
      guint metric;

      if (*at == '+' || *at == '-')
        at = skip_blanks (at + 1);
      else if (!is_first)
        return fail_at (formula, at, _ ("expected + or -; a factor goes before its metric"), error);

      if (g_ascii_isdigit (*at) && match_metric (metrics, at, &length) == CG_NONE)
        {
          if (!cg_scan_decimal (&at, &factor) || factor > G_MAXINT64)
            return fail_at (formula, at, _ ("the factor is too large"), error);
          if (*at == '.' || *at == ',')
            return fail_at (formula, at, _ ("a factor must be a whole number"), error);
          at = skip_blanks (at);
          at = skip_blanks (at + (*at == '*'));
        }

      metric = match_metric (metrics, at, &length);
      if (metric == CG_NONE)
        length = strcspn (at, SEPARATORS);
      if (length == 0)
        return fail_at (formula, at, _ ("expected the name of a metric"), error);
      if (metric == CG_NONE && is_strict)
        {
          g_autofree char *name = g_strndup (at, length);
          g_autofree char *cause = g_strdup_printf (_ ("there is no metric “%s”"), name);

          return fail_at (formula, at, cause, error);
        }

      if (metric != CG_NONE
          && !add_terms (cg_metrics_get_terms (metrics, metric), sign * (gint64) factor, weights))
        return fail_at (formula, at, _ ("the factor is too large"), error);
      at = skip_blanks (at + length);
    }
  return TRUE;
}
