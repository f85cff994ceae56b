/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Escapes text from a profile, so that no terminal, spreadsheet or parser takes it for a
 * command. Any thread may call these. They append to the caller's @out, and replace bytes that
 * are not UTF-8. @text may be NULL only where a function says so. */
#pragma once

#include "base/cg-base.h"

/* Writes a JSON string with its quotes, or null if @text is NULL. */
void cg_escape_json (GString *out, const char *text);

/* Writes one CSV field, in quotes if it needs them, or nothing if @text is NULL. Text that a
 * spreadsheet would run as a formula gets a leading apostrophe. */
void cg_escape_csv (GString *out, const char *text);

/* For terminals and single lines: control characters become visible stand-ins. */
void cg_escape_controls (GString *out, const char *text);

/* For the content or an attribute of an XML element. */
void cg_escape_xml (GString *out, const char *text);

/* For a Markdown paragraph or table cell. */
void cg_escape_markdown (GString *out, const char *text);

/* As cg_escape_controls(), but returns a new string that the caller frees. */
char *cg_escape_controls_dup (const char *text);

/* Appends @number in decimal. This is faster than printf(), and the same in every locale. */
void cg_append_number (GString *out, gint64 number);
