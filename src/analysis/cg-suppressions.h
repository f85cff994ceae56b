/* Leak suppressions, in LeakSanitizer's syntax. */
#pragma once

#include "analysis/cg-query.h"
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

/* Zeroes the suppressed stacks of @leaked, and adds each rule that applies to @report. FALSE if
 * what they remove does not fit into 64 bits. */
gboolean cg_suppressions_apply (const CgProfile *profile, const CgHeap *heap, const CgQuery *query,
                                gint64 *leaked, GArray *report, GPtrArray *warnings);
