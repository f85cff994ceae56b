/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Leak suppressions, in LeakSanitizer's syntax. Any thread may call these. The arrays that they
 * append to own what is appended. */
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

/* Whether @pattern occurs in @text. In a pattern, "*" matches anything, "^" anchors the start
 * and "$" the end. */
gboolean cg_suppression_matches (const char *pattern, const char *text);

/* Appends the patterns in the text of a suppression file. If some lines are not rules, it
 * appends one warning that starts with @name. */
void cg_suppressions_parse (CgText text, const char *name, GPtrArray *patterns,
                            GPtrArray *warnings);
/* As cg_suppressions_parse(), for a file. Fails if it cannot be read, or if its lines end with a
 * lone carriage return. */
gboolean cg_suppressions_read (const char *path, GPtrArray *patterns, GPtrArray *warnings,
                               GError **error);

/* Returns an empty array of CgSuppression, which the caller unrefs. */
GArray *cg_suppressions_new_report (void);
GArray *cg_suppressions_copy_report (const GArray *report);

/* Returns the bytes that all rules of a report removed. @report may be NULL. */
gint64 cg_suppressions_sum_bytes (const GArray *report);

/* Whether suppressions act on a metric. */
static inline gboolean
cg_suppressions_act_on (const CgMetric *metric)
{
  return metric->role == CG_ROLE_LEAKED_BYTES || metric->role == CG_ROLE_LEAKED_COUNT;
}

/* Applies the rules of a query to the stacks of one profile. One thread uses it. */
typedef struct _CgSuppressor CgSuppressor;

/* @embedded holds the lines of the recording's own suppression file, and may be NULL. The rules
 * are added to @report, which must outlive the suppressor, as must @profile. The caller frees
 * the suppressor. */
CgSuppressor *cg_suppressor_new (const CgProfile *profile, const CgQuery *query,
                                 const GPtrArray *embedded, GArray *report, GPtrArray *warnings);
void cg_suppressor_free (CgSuppressor *suppressor);

/* Zeroes the suppressed stacks among @costs, and counts their bytes in the report. FALSE if those
 * do not fit into 64 bits. */
gboolean cg_suppressor_apply (CgSuppressor *suppressor, const CgMetric *metric, CgNumbers costs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CgSuppressor, cg_suppressor_free)
