/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The answers of the command line, as text, JSON, CSV or Markdown. One thread writes a report.
 * Errors of writing are left in the report's CgOutput. */
#pragma once

#include "analysis/findings/cg-findings.h"
#include "analysis/findings/cg-gate.h"
#include "report/cg-listing.h"

typedef enum
{
  CG_REPORT_TEXT,
  CG_REPORT_JSON,
  CG_REPORT_CSV,
  CG_REPORT_MARKDOWN, /* only for the gate */
} CgReportFormat;

/* What a report is about, and where it goes. It borrows all that it points to. */
typedef struct
{
  CgAggregate *aggregate;
  guint metric; /* the one that text shows */
  CgReportFormat format;
  gboolean shows_full_names;
  GPtrArray *warnings; /* for the formats that carry them */
  CgOutput *output;
} CgReport;

/* Writes the profile's format, command, totals, threads and warnings. */
void cg_report_write_info (const CgReport *report);

/* Writes at most @limit findings, or with 0 all. */
void cg_report_write_findings (const CgReport *report, const CgFindings *findings, gsize limit);

/* Writes a table or a tree as text for people. */
void cg_report_write_text_listing (const CgReport *report, const CgListing *listing);

/* A sentence on the rows that a cut-off left out. The caller frees it. */
char *cg_report_describe_cut_off (const CgReport *report, const CgLeftOut *left_out);

/* For text and Markdown: lists the files of sides that have several, after the outcome if that is
 * wanted. */
void cg_report_write_runs (const CgReport *report, gboolean with_outcome);

/* Writes the verdict of the gate, with the causes of each failure. */
void cg_report_write_gate (const CgReport *report, const CgGate *gate);

/* Returns a sentence on the suppressed leaks of a comparison, or NULL if there are none. The
 * caller frees it. A CSV report has no room for it, so its caller must show it elsewhere. */
char *cg_report_describe_suppressed (const CgAggregate *aggregate);
