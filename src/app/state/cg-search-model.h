/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the user searches for in a document, and what was found. A job renews the result whenever
 * the text or the document's aggregate changes. Only the main loop may use it.
 *
 * Signal: "changed" (CgChanges). */
#pragma once

#include "analysis/rows/cg-search.h"
#include "app/state/cg-document.h"

#define CG_TYPE_SEARCH_MODEL (cg_search_model_get_type ())
G_DECLARE_FINAL_TYPE (CgSearchModel, cg_search_model, CG, SEARCH_MODEL, GObject)

/* Call this before any view connects to @document, so that a stale result is gone before a view can
 * ask for it. It keeps a reference to @document. */
CgSearchModel *cg_search_model_new (CgDocument *document);

/* An empty @text ends the search. */
void cg_search_model_set_text (CgSearchModel *self, const char *text, gboolean is_regex);

/* Returns NULL unless there is a result for the document's aggregate. The model owns the result. */
CgSearch *cg_search_model_get_result (const CgSearchModel *self);

/* Whether the text was meant as a regular expression, but is not a valid one. */
gboolean cg_search_model_is_invalid (const CgSearchModel *self);
