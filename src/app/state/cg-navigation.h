/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the user is in a document: page, metric, selection, query and zoom, with their history. It
 * asks the document for the results of its query. Only the main loop may use it.
 *
 * The navigation owns what its getters return. Every move replaces the view state, so a pointer to
 * that, to its query or to its selection is valid only until the next move.
 *
 * Signal: "changed" (CgChanges). When the document changes, the navigation adapts before any view
 * is told. Properties: "can-go-back" and "can-go-forward". */
#pragma once

#include "analysis/code/cg-details.h"
#include "analysis/rows/cg-row-sum.h"
#include "app/state/cg-document.h"
#include "app/state/cg-view-state.h"

#define CG_TYPE_NAVIGATION (cg_navigation_get_type ())
G_DECLARE_FINAL_TYPE (CgNavigation, cg_navigation, CG, NAVIGATION, GObject)

/* Call this before anything else connects to @document, so that the navigation's handler runs
 * first. It keeps a reference to @document. */
CgNavigation *cg_navigation_new (CgDocument *document);

/* Has the document open other files. With @keeps_view_state, page, selection and filters stay. */
void cg_navigation_open (CgNavigation *self, const CgSources *sources, gboolean keeps_view_state);

/* Keeps the view state as it is for the first files, in place of the one that they were left in. */
void cg_navigation_pin_view (CgNavigation *self);

/* The view state in a form that can be saved. The caller owns it. */
GVariant *cg_navigation_pack_view (const CgNavigation *self);

/* Reads the open files again, or after a failure those that failed. */
void cg_navigation_reload (CgNavigation *self);

/* Reads the open files again, with timed calls told apart by their detail or not. */
void cg_navigation_set_by_detail (CgNavigation *self, gboolean is_by_detail);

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

/* Returns the details of the selected function. They are NULL if nothing is selected, and while a
 * job works them out. */
const CgDetails *cg_navigation_get_details (const CgNavigation *self);

/* The sum of the rows that are selected in the table on screen, or NULL unless there are several.
 * The table sets it, and the navigation takes it over. */
const CgRowSum *cg_navigation_get_sum (const CgNavigation *self);
void cg_navigation_set_sum (CgNavigation *self, CgRowSum *sum);

/* Returns a copy of the view state, which the caller owns. To move, change the copy and hand it to
 * one of the next two functions. */
CgViewState *cg_navigation_edit (const CgNavigation *self);

/* Moves to @view_state, and takes ownership of it. If it differs from the current one, that goes
 * into the history. */
void cg_navigation_go (CgNavigation *self, CgViewState *view_state);

/* As cg_navigation_go(), but leaves the history alone. It is for small steps, such as that of an
 * arrow key. */
void cg_navigation_shift (CgNavigation *self, CgViewState *view_state);

/* Selects a function, without a step in the history. @path may be NULL. */
void cg_navigation_select (CgNavigation *self, CgFunctionId function, const CgIds *path,
                           CgDirection direction);

/* Selects a function and shows its callers and callees. */
void cg_navigation_visit (CgNavigation *self, CgFunctionId function);

/* Goes to @page, unless that has nothing to show. */
void cg_navigation_show (CgNavigation *self, CgPage page);

/* Sets the time range of both sides, and undoes the flame chart's zoom. Where a profile is compared
 * with itself, only the side that is being explored changes. */
void cg_navigation_set_range (CgNavigation *self, CgRange range);

/* Goes back or forward, if it can. */
void cg_navigation_travel (CgNavigation *self, gboolean is_forward);
