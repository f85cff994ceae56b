/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the user is in a document: page, metric, selection, query and zoom, with their history. It
 * asks the document for the results of its query. Only the main loop may use it, and all that its
 * getters return is only lent.
 *
 * Signal: "changed" (CgChanges). When the document changes, the navigation has adapted before any
 * view hears of that. Properties: "can-go-back" and "can-go-forward". */
#pragma once

#include "analysis/code/cg-details.h"
#include "app/state/cg-document.h"
#include "app/state/cg-view-state.h"

#define CG_TYPE_NAVIGATION (cg_navigation_get_type ())
G_DECLARE_FINAL_TYPE (CgNavigation, cg_navigation, CG, NAVIGATION, GObject)

/* Make it before anything else connects to @document. */
CgNavigation *cg_navigation_new (CgDocument *document);

/* Has the document open other files. With @keeps_view_state, page, selection and filters stay. */
void cg_navigation_open (CgNavigation *self, const CgSources *sources, gboolean keeps_view_state);

/* Reads the open files again, or after a failure those that failed. */
void cg_navigation_reload (CgNavigation *self);

const CgViewState *cg_navigation_get_view_state (const CgNavigation *self);
CgPage cg_navigation_get_page (const CgNavigation *self);
const CgQuery *cg_navigation_get_query (const CgNavigation *self);
const CgSelection *cg_navigation_get_selection (const CgNavigation *self);

/* The range of the side that is being explored. */
CgRange cg_navigation_get_range (const CgNavigation *self);

/* These three need the document to have an aggregate. */

/* The index of the chosen metric among the aggregate's. */
guint cg_navigation_get_metric (const CgNavigation *self);
const CgMetric *cg_navigation_describe_metric (const CgNavigation *self);

/* Whether a page has something to show. */
gboolean cg_navigation_has_page (const CgNavigation *self, CgPage page);

/* All that is said about the selection. It is NULL without one, and while a job works it out. */
const CgDetails *cg_navigation_get_details (const CgNavigation *self);

/* To move, take a copy of the view state, change it, and hand it to one of the next two functions.
 */
CgViewState *cg_navigation_edit (const CgNavigation *self);

/* Takes @view_state. Back returns from there. */
void cg_navigation_go (CgNavigation *self, CgViewState *view_state);

/* The same for a step that is too small for the history, such as an arrow key. */
void cg_navigation_shift (CgNavigation *self, CgViewState *view_state);

/* Selects a function, without a step in the history. @path may be NULL. */
void cg_navigation_select (CgNavigation *self, CgFunctionId function, const CgIds *path,
                           CgDirection direction);

/* Selects a function and shows its callers and callees. */
void cg_navigation_visit (CgNavigation *self, CgFunctionId function);

/* Does nothing for a page that has nothing to show. */
void cg_navigation_show (CgNavigation *self, CgPage page);
void cg_navigation_set_range (CgNavigation *self, CgRange range);

/* Goes back or forward, if it can. */
void cg_navigation_travel (CgNavigation *self, gboolean is_forward);
