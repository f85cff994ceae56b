/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps a text buffer in step with the entries of an annotation that are not folded away. Only the
 * main loop may use it. */
#pragma once

#include "app/state/cg-document.h"
#include "app/views/code/cg-cost-gutter.h"

typedef struct
{
  CgShownCode code;
  GtkTextBuffer *buffer; /* The text view owns it. */
  CgDocument *document;  /* for the names of functions */
} CgCodeBuffer;

/* The name of the tag on the lines that belong with the other pane's cursor. */
#define CG_LINKED_TAG "linked"

void cg_code_buffer_init (CgCodeBuffer *self, GtkTextBuffer *buffer);
void cg_code_buffer_clear (CgCodeBuffer *self);

/* Takes @annotation, which may be NULL. All headings start folded. */
void cg_code_buffer_set (CgCodeBuffer *self, CgAnnotation *annotation, CgDocument *document);

/* Takes another @annotation of the code that is shown, and keeps the folds as they are. Changes
 * each of @lines to where its entry is now. */
void cg_code_buffer_renew (CgCodeBuffer *self, CgAnnotation *annotation, guint *lines,
                           guint n_lines);

/* Folds or unfolds the entry on a line. */
void cg_code_buffer_toggle (CgCodeBuffer *self, guint line);

/* Unfolds whatever hides an entry, and returns its line. */
guint cg_code_buffer_reveal (CgCodeBuffer *self, guint32 entry);
