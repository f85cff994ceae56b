/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The metrics of an aggregate. The real ones, which all its profiles have, come first. The
 * derived ones follow, and each is a weighted sum of real ones. A CgMetrics is frozen once it is
 * made, so any thread may read it, and it owns the terms that it returns. */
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
  CgIds first_terms; /* where each metric's terms start */
  GStringChunk *texts;
  GPtrArray *warnings; /* about the formulas of the profile */
} CgMetrics;

/* Lists the real metrics, and adds the profile's formulas, the presets that its events allow,
 * and the query's formulas. Fails if one of the query's formulas is bad. @before may be NULL.
 * The profiles must outlive @metrics, which the caller clears even if this fails. */
gboolean cg_metrics_init (CgMetrics *metrics, const CgProfile *after, const CgProfile *before,
                          const CgQuery *query, GError **error);
void cg_metrics_clear (CgMetrics *metrics);

/* The metric's index, or CG_NONE. */
guint cg_metrics_find (const CgMetrics *metrics, const char *name);

/* The index of the first real metric that has this role, or CG_NONE. */
guint cg_metrics_find_role (const CgMetrics *metrics, CgMetricRole role);

/* As cg_metrics_find(), but an unknown name also sets an error that lists the metrics. If @name
 * is NULL it returns the preferred metric. */
guint cg_metrics_choose (const CgMetrics *metrics, const char *name, GError **error);

/* Returns a metric's terms, which end with one whose weight is 0. The only term of a real metric
 * is the metric itself. */
static inline const CgTerm *
cg_metrics_get_terms (const CgMetrics *metrics, guint metric)
{
  return metrics->terms.data + metrics->first_terms.data[metric];
}

/* Works out a cost in any metric from costs in the real ones. For each term, the expression
 * @cost is evaluated with a variable called @name set to the term's real metric. The sum wraps
 * around on overflow, so an aggregate checks beforehand that all its sums fit. */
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
