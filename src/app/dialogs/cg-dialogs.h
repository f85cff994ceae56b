/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The dialogs of a window. Each is destroyed with its parent, which must be a CgWindow. The
 * dialogs for formulas, ranges, blocks, notes and files to write need an open profile. Only the
 * main loop may call these functions. */
#pragma once

#include "app/widgets/cg-view.h"

void cg_formula_dialog_show (GtkWindow *parent);
void cg_range_dialog_show (GtkWindow *parent);
void cg_blocks_dialog_show (GtkWindow *parent);
void cg_suppressions_dialog_show (GtkWindow *parent);
void cg_preferences_show (GtkWindow *parent);
void cg_shortcuts_show (GtkWindow *parent);
void cg_help_show (GtkWindow *parent);
void cg_about_show (GtkWindow *parent);

/* These two say what goes into a file for others, and then write it. */
void cg_save_dialog_show (GtkWindow *parent);
void cg_report_dialog_show (GtkWindow *parent);

/* For the selected function or range, and for a note that exists. */
void cg_note_dialog_show (GtkWindow *parent);
void cg_note_dialog_edit (GtkWindow *parent, const CgNote *note);

/* Offers the table or drawing that shows in @page, and the whole profile. */
void cg_export_dialog_show (GtkWindow *parent, GtkWidget *page);

/* Builds dialogs/NAME.ui, whose window must have the id "dialog", over @parent. GTK owns the
 * window. cg_dialog_get() returns one of its widgets by id without adding a reference, or NULL. */
GtkWindow *cg_dialog_new (GtkWindow *parent, const char *name);
gpointer cg_dialog_get (gpointer dialog, const char *id);

static inline CgModels *
cg_dialog_get_models (gpointer dialog)
{
  return cg_view_get_models (gtk_window_get_transient_for (dialog));
}

/* Shows @error in the dialog's label "trouble", and disables its response "apply". With NULL, it
 * hides the label and enables the response. */
void cg_dialog_set_trouble (gpointer dialog, const GError *error);

/* For a dialog that is a plain window. */
void cg_dialog_close_on_escape (GtkWindow *dialog);

/* Adds the responses Cancel and "apply" to a message dialog. */
void cg_dialog_add_responses (gpointer dialog, const char *apply_label);

/* Returns the lines of a text view that are not blank, trimmed. The caller frees them. */
GStrv cg_dialog_get_lines (GtkTextView *view);
