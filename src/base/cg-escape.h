/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps text from a profile plain text wherever it is written. Each function appends. */
#pragma once

#include "base/cg-base.h"

/* In quotes, or null. */
void cg_escape_json (GString *out, const char *text);

/* In quotes where it needs them. Text that a spreadsheet would run as a formula gets a leading '.
 */
void cg_escape_csv (GString *out, const char *text);

/* For terminals and single lines: control characters become visible stand-ins. */
void cg_escape_controls (GString *out, const char *text);

/* For the content or an attribute of an XML element. */
void cg_escape_xml (GString *out, const char *text);

/* For a Markdown paragraph or table cell. */
void cg_escape_markdown (GString *out, const char *text);

/* As cg_escape_controls(), into a new string. */
char *cg_escape_controls_dup (const char *text);

/* Faster than printf, and the same in every locale. */
void cg_append_number (GString *out, gint64 number);
