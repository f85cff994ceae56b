/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a window has open: its files, their latest results, and the progress of a load. It does not
 * know the user's page or selection. Only the main loop may use it. The document owns what its
 * getters return, which stays valid until its next change.
 *
 * Signals: "changed" (CgChanges), "message" (a short text for the user), "refresh-failed", and
 * "query-refused", which says that a new query failed and the aggregate's query is still in force.
 * Property: "title". */
#pragma once

#include "analysis/profile-set/cg-names.h"
#include "analysis/rows/cg-row-set.h"
#include "analysis/source/cg-code-search.h"
#include "app/state/cg-changes.h"
#include "jobs/cg-pipeline.h"
#include "model/cg-units.h"

typedef enum
{
  CG_STATUS_EMPTY,
  CG_STATUS_LOADING,
  CG_STATUS_READY,
  CG_STATUS_FAILED,
} CgStatus;

#define CG_TYPE_DOCUMENT (cg_document_get_type ())
G_DECLARE_FINAL_TYPE (CgDocument, cg_document, CG, DOCUMENT, GObject)

CgDocument *cg_document_new (void);

/* Loading */

/* Takes ownership of @pipeline, and cancels any load before it. The open files stay until its first
 * result arrives. */
void cg_document_load (CgDocument *self, CgPipeline *pipeline);

/* Reads the newer side again because its file has grown, and shows nothing of that until the
 * results arrive. If it fails, only "refresh-failed" is emitted. No other pipeline may be running.
 */
void cg_document_refresh (CgDocument *self, const CgQuery *query);

/* Whether the open profile set has come of that, and so continues the one before it. */
gboolean cg_document_has_grown (const CgDocument *self);

/* Whether what is open is the profile set of @aggregate, or has grown from it. A view then keeps
 * the user's place. @aggregate may be NULL. */
gboolean cg_document_continues (const CgDocument *self, const CgAggregate *aggregate);

/* The sources that are open, or after a failure those that failed. */
const CgSources *cg_document_get_latest_sources (const CgDocument *self);

/* Ends a load, and goes back to what was open before. */
void cg_document_cancel (CgDocument *self);

/* Asks for the results of another query, without reading the files again. */
void cg_document_set_query (CgDocument *self, const CgQuery *query);

gboolean cg_document_can_reload (const CgDocument *self);

/* Whether both sides can be read in another way, from the profiler's own files. A base that is an
 * earlier version of the same file cannot, since it exists only in memory. */
gboolean cg_document_can_read_all_again (const CgDocument *self);

/* Returns the sources for a reload: those that are open, or after a failure those that failed. The
 * profile of each side that must be read again is NULL. The result borrows from the document, so do
 * not clear it. Call this only if cg_document_can_reload(). */
CgSources cg_document_plan_reload (const CgDocument *self);

CgStatus cg_document_get_status (const CgDocument *self);

/* Returns NULL unless results are on their way. */
CgPipeline *cg_document_get_pipeline (const CgDocument *self);

/* After a failed load, these return its message, and the path of the file if the cause was that it
 * is empty. Otherwise the path is NULL. */
const char *cg_document_get_error (const CgDocument *self);
const char *cg_document_get_empty_path (const CgDocument *self);

/* If a load has failed because its files may be runs or parts, this hands over their sources, once.
 */
gboolean cg_document_take_question (CgDocument *self, CgSources *sources);

/* Results. They are NULL or empty until something has been read. */

const CgSources *cg_document_get_sources (const CgDocument *self);
CgProfileSet *cg_document_get_profile_set (const CgDocument *self);
CgAggregate *cg_document_get_aggregate (const CgDocument *self);

/* Returns NULL until the job of @stage has ended. */
CgRowSet *cg_document_get_rows (const CgDocument *self, CgStage stage);

/* Whether @aggregate belongs to the open profile set, so that its function ids are valid there.
 * @aggregate may be NULL, or the result of an earlier query or load. */
gboolean cg_document_is_about (const CgDocument *self, const CgAggregate *aggregate);

/* Returns the first side's total without any filter. The document must have an aggregate. The total
 * is 0 while a job works it out, and CG_CHANGE_STATUS announces when that is done. */
gint64 cg_document_get_whole_total (const CgDocument *self, guint metric);

/* Where to look for the source files and binaries of what is open. The caller clears it. */
CgCodeSearch cg_document_dup_code_search (const CgDocument *self);

/* Presentation */

/* The name of a function of @aggregate, which may be older than the document's, as the user wants
 * it shown and on one line. The caller frees it. */
char *cg_document_dup_name (CgDocument *document, const CgAggregate *aggregate,
                            CgFunctionId function);

/* Telling all namesakes apart takes long in a large profile, so it starts only when a name is asked
 * for, or with this. CG_CHANGE_LOOKS follows when it is done. */
void cg_document_prepare_names (CgDocument *document);

/* For a view that has told its own few functions apart. */
char *cg_document_dup_name_among (const CgDocument *document, const CgNames *names,
                                  const CgAggregate *aggregate, CgFunctionId function);

/* How the user wants amounts shown. */
CgStyle cg_document_get_style (const CgDocument *self);

/* Has all views draw anew, as after a change of colours. */
void cg_document_restyle (CgDocument *self);

/* Emits "message". */
void cg_document_tell (CgDocument *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
