/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The user's notes on what a document has open. They are stored as soon as they change. Only the
 * main loop may use it. Signal: "changed" (CgChanges). */
#pragma once

#include "app/state/cg-document.h"
#include "model/cg-notes.h"

#define CG_TYPE_NOTEBOOK (cg_notebook_get_type ())
G_DECLARE_FINAL_TYPE (CgNotebook, cg_notebook, CG, NOTEBOOK, GObject)

/* It keeps a reference to @document. */
CgNotebook *cg_notebook_new (CgDocument *document);

/* Of CgNote. The notebook owns them, until its next change. */
const GPtrArray *cg_notebook_get_notes (const CgNotebook *self);

/* The note on a function of the open profile set, or NULL. */
const CgNote *cg_notebook_find (const CgNotebook *self, CgFunctionId function);

/* As cg_notes_set(). */
void cg_notebook_set (CgNotebook *self, const CgNote *note);

/* Stores the notes on functions for @path too, which is a new recording of the same program. */
void cg_notebook_hand_on (CgNotebook *self, const char *path);
