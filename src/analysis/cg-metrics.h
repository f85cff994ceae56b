/* The metrics of a result: first the real ones, which all its profiles have, then the derived ones,
 * each a weighted sum of the real. */
#pragma once

#include "analysis/cg-query.h"

typedef struct
{
  CG_VEC (CgMetric) list;
  guint n_real;
  guint preferred;
  CgNumbers weights; /* n_real for each derived metric */
  GStringChunk *texts;
} CgMetrics;

/* @before may be NULL. Adds the profile's formulas, the presets that its events allow, and the
 * query's. Fails, pointing at the cause, if one of the last is bad. The profiles must outlive it.
 */
gboolean cg_metrics_init (CgMetrics *metrics, const CgProfile *after, const CgProfile *before,
                          const CgQuery *query, GError **error);
void cg_metrics_clear (CgMetrics *metrics);

/* The metric's index, or CG_NONE. */
guint cg_metrics_find (const CgMetrics *metrics, const char *name);

/* As cg_metrics_find(), with an error that lists the metrics. NULL names the preferred one. */
guint cg_metrics_choose (const CgMetrics *metrics, const char *name, GError **error);

/* How much of the real metric @real goes into @metric. */
static inline gint64
cg_metrics_get_weight (const CgMetrics *metrics, guint metric, guint real)
{
  if (metric < metrics->n_real)
    return metric == real;
  return metrics->weights.data[(metric - metrics->n_real) * metrics->n_real + real];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgMetrics, cg_metrics_clear)
