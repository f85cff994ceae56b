/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Helpers for small widgets that are made from data. Their texts are shown as excerpts, and never
 * read as markup. New widgets have a floating reference. Only the main loop may call these
 * functions. */
#pragma once

#include <adwaita.h>

typedef enum
{
  CG_LABEL_PLAIN = 0,
  CG_LABEL_SHRINKS = 1 << 0, /* is ellipsized if space is short, and else expands */
  CG_LABEL_WRAPS = 1 << 1,
  CG_LABEL_NUMBER = 1 << 2,  /* figures, at the end of their space */
  CG_LABEL_FIGURES = 1 << 3, /* read from left to right in every language */
} CgLabelFlags;

/* @classes are CSS classes with blanks between them, or NULL. */
GtkWidget *cg_label_new (const char *text, const char *classes, CgLabelFlags flags);

/* As cg_label_new(), but frees @text. */
GtkWidget *cg_label_take (char *text, const char *classes, CgLabelFlags flags);

/* A label that wraps, and keeps the line breaks of what the user has written. */
GtkWidget *cg_note_label_new (const char *text);

void cg_label_set_excerpt (GtkLabel *label, const char *text);

/* For a label that wraps a function's name. Its lines break after a scope or an opening bracket
 * rather than within a word, and get no hyphens. */
void cg_label_set_wrapped_name (GtkLabel *label, const char *name);

/* A box of these children; the list ends with NULL. */
GtkWidget *cg_box_new (GtkOrientation orientation, int spacing, ...) G_GNUC_NULL_TERMINATED;

/* Empties a box, a list box, a flow box or a grid. */
void cg_widget_remove_children (gpointer container);

/* Removes the children that are not on screen. */
void cg_stack_remove_hidden (GtkStack *stack);

void cg_widget_set_class (gpointer widget, const char *class, gboolean is_set);

/* A row of a list that only says @text, in a label with these style classes. */
GtkWidget *cg_note_row_new (const char *text, const char *classes);

/* Sets what a screen reader says for the widget. */
void cg_widget_set_label (gpointer widget, const char *label);

/* A drop-down and a split button give the focus to a toggle button within them,
 * which GTK leaves without a name. This sets what a screen reader says for that. */
void cg_widget_name_inner_control (gpointer widget, const char *label);

/* Sets both the tooltip and the accessible label, as an icon button needs. */
void cg_widget_set_tip (gpointer widget, const char *tip);

/* Sets the tooltip of a widget that has just been made. For a visible widget, GTK would ask the X
 * server where the pointer is, and wait for the answer. */
void cg_widget_set_first_tooltip (GtkWidget *widget, const char *tip);

/* Returns a floating row for a list of functions. A screen reader says @label. */
GtkWidget *cg_rank_row_new (GtkWidget *content, const char *label, const char *tip);
