/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A function and its figure, each with a smaller line beneath. It draws the four texts itself,
 * since styling and measuring seven widgets for each row would take most of a page's time. It is
 * mute, so its row must have an accessible label. Only the main thread may use it. */
#pragma once

#include <gtk/gtk.h>

#define CG_TYPE_RANK_LABEL (cg_rank_label_get_type ())
G_DECLARE_FINAL_TYPE (CgRankLabel, cg_rank_label, CG, RANK_LABEL, GtkWidget)

typedef enum
{
  CG_RANK_TEXT_NAME,
  CG_RANK_TEXT_ORIGIN, /* beneath the name */
  CG_RANK_TEXT_FIGURE,
  CG_RANK_TEXT_DETAIL, /* beneath the figure */
  CG_N_RANK_TEXTS,
} CgRankText;

/* Copies @texts. The two that stand beneath may be empty. */
GtkWidget *cg_rank_label_new (const char *const texts[CG_N_RANK_TEXTS]);

/* Shows the figure as a change from @before to @after: in bold, and in the colour of its sign. */
void cg_rank_label_set_change (CgRankLabel *label, gint64 before, gint64 after);

const char *cg_rank_label_get_text (CgRankLabel *label, CgRankText text);
