/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A sentence about a function, whose name is bold. The name is shortened as far as that keeps the
 * sentence on one line. Where too little of it would be left, the sentence wraps instead. */
#pragma once

#include <gtk/gtk.h>

#define CG_TYPE_SENTENCE_LABEL (cg_sentence_label_get_type ())
G_DECLARE_FINAL_TYPE (CgSentenceLabel, cg_sentence_label, CG, SENTENCE_LABEL, GtkWidget)

/* @name is a short name that occurs in @sentence. Neither is markup. */
GtkWidget *cg_sentence_label_new (const char *sentence, const char *name);

/* The whole sentence, and the sentence as it is shown at the present width. */
const char *cg_sentence_label_get_sentence (CgSentenceLabel *label);
const char *cg_sentence_label_get_shown (CgSentenceLabel *label);
