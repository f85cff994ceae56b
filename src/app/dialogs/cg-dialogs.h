/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The dialogs of a window. Each goes with its parent. */
#pragma once

#include "app/widgets/cg-view.h"

void cg_formula_dialog_show (GtkWindow *parent);
void cg_range_dialog_show (GtkWindow *parent);
void cg_suppressions_dialog_show (GtkWindow *parent);
void cg_preferences_show (GtkWindow *parent);
void cg_shortcuts_show (GtkWindow *parent);
void cg_help_show (GtkWindow *parent);
void cg_about_show (GtkWindow *parent);

/* Offers the table or drawing that shows in @page, and the whole profile. */
void cg_export_dialog_show (GtkWindow *parent, GtkWidget *page);

/* Builds dialogs/NAME.ui, whose window is "dialog", over @parent. The dialog keeps its objects, and
 * cg_dialog_get() finds them by id. */
GtkWindow *cg_dialog_new (GtkWindow *parent, const char *name);
gpointer cg_dialog_get (gpointer dialog, const char *id);

static inline CgModels *
cg_dialog_get_models (gpointer dialog)
{
  return cg_view_get_models (gtk_window_get_transient_for (dialog));
}

/* Shows why the dialog's input will not do, in its label "trouble", and disables its response
 * "apply"; or with NULL, the reverse. */
void cg_dialog_set_trouble (gpointer dialog, const GError *error);

/* Gives a message dialog Cancel, and the response "apply". */
void cg_dialog_add_responses (gpointer dialog, const char *apply_label);

/* The lines of a text view that are not blank, trimmed. */
GStrv cg_dialog_get_lines (GtkTextView *view);
