/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Leak suppressions, in LeakSanitizer's syntax. */
#pragma once

#include "analysis/query/cg-query.h"
#include "base/cg-text.h"

typedef enum
{
  CG_SUPPRESSION_USER,
  CG_SUPPRESSION_EMBEDDED,
  CG_SUPPRESSION_BUILTIN,
} CgSuppressionOrigin;

/* A rule, and what it removed. A stack counts for the first rule that matches it. */
typedef struct
{
  char *pattern;
  CgSuppressionOrigin origin;
  gint64 bytes;
} CgSuppression;

gboolean cg_suppression_matches (const char *pattern, const char *text);

/* Appends the patterns of a suppression file's text. Lines that are no rule give one warning,
 * headed by @name. */
void cg_suppressions_parse (CgText text, const char *name, GPtrArray *patterns,
                            GPtrArray *warnings);
gboolean cg_suppressions_read (const char *path, GPtrArray *patterns, GPtrArray *warnings,
                               GError **error);

/* An empty array of CgSuppression. */
GArray *cg_suppressions_new_report (void);

/* All that the rules of a report removed. @report may be NULL. */
gint64 cg_suppressions_sum_bytes (const GArray *report);

/* Whether suppressions act on a metric. */
static inline gboolean
cg_suppressions_act_on (const CgMetric *metric)
{
  return metric->role == CG_ROLE_LEAKED_BYTES || metric->role == CG_ROLE_LEAKED_COUNT;
}

/* Applies the rules of a query to the stacks of one profile. One thread uses it. */
typedef struct _CgSuppressor CgSuppressor;

/* @embedded holds the lines of the recording's own suppression file, and may be NULL. The rules are
 * added to @report, which must outlive the suppressor, as must @profile. */
CgSuppressor *cg_suppressor_new (const CgProfile *profile, const CgQuery *query,
                                 const GPtrArray *embedded, GArray *report, GPtrArray *warnings);
void cg_suppressor_free (CgSuppressor *suppressor);

/* Zeroes the suppressed stacks among @costs, and counts their bytes in the report. FALSE if those
 * do not fit into 64 bits. */
gboolean cg_suppressor_apply (CgSuppressor *suppressor, const CgMetric *metric, CgNumbers costs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSuppressor, cg_suppressor_free)
