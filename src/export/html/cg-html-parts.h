/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The parts of the report, and what they share. All text goes through the first two functions,
 * which escape it and cut it short, so no profile can add markup or make the file large. */
#pragma once

#include "analysis/findings/cg-summary.h"
#include "export/html/cg-html-report.h"

/* @text may be NULL. */
void cg_html_put_text (GString *out, const char *text);

/* Writes an element that holds only text, and frees that. @tag may have attributes. */
void cg_html_take_element (GString *out, const char *tag, char *text);

/* A fraction with a point, whatever the locale. */
void cg_html_put_number (GString *out, double number, int n_decimals);

/* cg-html-drawings.c. Each writes its section, unless there is nothing to draw. */
void cg_html_write_timeline (const CgHtmlReport *report);
void cg_html_write_flame_graph (const CgHtmlReport *report, CgRowSet *top_down);

/* cg-html-code.c: the heaviest stack of a function, and the source round its costly lines. */
void cg_html_write_code (const CgHtmlReport *report, CgRowSet *functions, CgRowSet *top_down,
                         CgFunctionId function, guint metric);
