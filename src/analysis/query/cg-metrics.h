/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The metrics of a result: first the real ones, which all its profiles have, then the derived ones,
 * each a weighted sum of the real. */
#pragma once

#include "analysis/query/cg-query.h"

/* How much of one real metric goes into a metric. */
typedef struct
{
  guint real;
  gint64 weight;
} CgTerm;

typedef struct
{
  CG_VEC (CgMetric) list;
  guint n_real;
  guint preferred;
  CG_VEC (CgTerm) terms;
  CgIds first_terms; /* of each metric */
  GStringChunk *texts;
  GPtrArray *warnings; /* about the formulas of the profile */
} CgMetrics;

/* @before may be NULL. Adds the profile's formulas, the presets that its events allow, and the
 * query's. Fails, pointing at the cause, if one of the last is bad. The profiles must outlive it.
 */
gboolean cg_metrics_init (CgMetrics *metrics, const CgProfile *after, const CgProfile *before,
                          const CgQuery *query, GError **error);
void cg_metrics_clear (CgMetrics *metrics);

/* The metric's index, or CG_NONE. */
guint cg_metrics_find (const CgMetrics *metrics, const char *name);

/* The index of the first real metric that has this role, or CG_NONE. */
guint cg_metrics_find_role (const CgMetrics *metrics, CgMetricRole role);

/* As cg_metrics_find(), with an error that lists the metrics. NULL names the preferred one. */
guint cg_metrics_choose (const CgMetrics *metrics, const char *name, GError **error);

/* They end with a weight of 0. A real metric is its own only term. */
static inline const CgTerm *
cg_metrics_get_terms (const CgMetrics *metrics, guint metric)
{
  return metrics->terms.data + metrics->first_terms.data[metric];
}

/* The sum over a metric's terms of @cost, an expression in which @name is the term's real metric.
 * It wraps around, so an aggregate checks beforehand that all its sums fit. */
#define cg_metrics_weigh(metrics, metric, name, cost)                                              \
  ({                                                                                               \
    guint64 sum_ = 0;                                                                              \
    for (const CgTerm *term_ = cg_metrics_get_terms (metrics, metric); term_->weight != 0;         \
         term_++)                                                                                  \
      {                                                                                            \
        guint name = term_->real;                                                                  \
        sum_ += (guint64) term_->weight * (guint64) (cost);                                        \
      }                                                                                            \
    sum_;                                                                                          \
  })

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CgMetrics, cg_metrics_clear)
