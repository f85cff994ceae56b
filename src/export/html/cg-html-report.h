/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The report that is handed to a colleague: one HTML file with no script, and nothing from
 * elsewhere. Any thread may call this. It reads source files. */
#pragma once

#include "analysis/aggregate/cg-aggregate.h"
#include "analysis/source/cg-code-search.h"

/* Each part of the report has a share of this, and leaves out detail to stay within it. */
#define CG_HTML_MAX_SIZE 2000000

typedef struct
{
  CgAggregate *aggregate;
  guint metric;
  const CgCodeSearch *search; /* NULL leaves source out */
  GVariant *notes;            /* may be NULL */
  GCancellable *cancellable;
  GString *out;
} CgHtmlReport;

void cg_html_report_write (const CgHtmlReport *report);
