/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The summary's cards, each of which shows the total of one metric, and two helpers for showing a
 * change, which the summary's rows use too. Only the main loop may call these functions. */
#pragma once

#include "app/state/cg-models.h"

#include <gtk/gtk.h>

/* Replaces the children of @cards. The index of each card is that of its metric. The document must
 * have an aggregate. */
void cg_summary_cards_fill (GtkFlowBox *cards, const CgModels *models);
void cg_summary_cards_mark (GtkFlowBox *cards, guint chosen_metric);

/* Returns the difference with its sign, or a word for none. The caller frees the text. */
char *cg_change_format (const CgMetric *metric, gint64 before, gint64 after, CgStyle style);

/* Returns both values and the change in percent, or one value if they are equal. The caller frees
 * the text. */
char *cg_change_describe_sides (const CgMetric *metric, gint64 before, gint64 after,
                                const CgJudgement *judgement, CgStyle style);
