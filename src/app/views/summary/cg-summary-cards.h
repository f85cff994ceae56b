/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The summary's totals, a card for each metric; and the way that they put a change, which its rows
 * share. */
#pragma once

#include "app/state/cg-models.h"

#include <gtk/gtk.h>

/* Replaces the children of @cards. The index of each is its metric. */
void cg_summary_cards_fill (GtkFlowBox *cards, const CgModels *models);
void cg_summary_cards_mark (GtkFlowBox *cards, guint chosen_metric);

/* The difference, with its sign and in its colour. */
GtkWidget *cg_change_label_new (const CgMetric *metric, gint64 before, gint64 after, CgStyle style,
                                const char *classes);

/* Both values, and the change in percent. */
char *cg_change_describe_sides (const CgMetric *metric, gint64 before, gint64 after, CgStyle style);
